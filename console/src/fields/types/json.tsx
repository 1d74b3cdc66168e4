import { Code } from "@mantine/core";
import { useState } from "react";
import { parseJson } from "@/api";
import { CodeEditor } from "@/code/CodeEditor";
import { JsonView } from "@/ui/JsonView";
import { Composite } from "../Composite";
import { type FieldType, type InputProps, nameOf } from "../field";
import { useHold } from "../hold";

function Input({ value, onChange, framing }: InputProps<unknown>) {
  const [typed, setTyped] = useState<string>();
  const [mistake, setMistake] = useState<string>();
  useHold(Boolean(mistake) && `${nameOf(framing)} is not valid JSON.`);
  function change(text: string) {
    setTyped(text);
    try {
      onChange(text.trim() === "" ? null : parseJson(text));
      setMistake(undefined);
    } catch (error) {
      setMistake((error as SyntaxError).message);
    }
  }
  const error = mistake ?? framing.error;
  return (
    <Composite framing={{ ...framing, error }}>
      <CodeEditor
        label={nameOf(framing)}
        language="json"
        invalid={Boolean(error)}
        value={typed ?? (value === null ? "" : JSON.stringify(value, null, 2))}
        onChange={change}
      />
    </Composite>
  );
}

export const json: FieldType<unknown> = {
  wide: true,
  Input,
  Display: ({ value, compact }) => (compact ? <Code>{JSON.stringify(value).slice(0, 300)}</Code> : <JsonView value={value} />),
};
