import { createContext, use } from "react";
import { CodeEditor } from "@/code/CodeEditor";
import { Composite } from "@/fields/Composite";
import { type ControlProps, framingOf } from "./controls";

/** The names that the expressions below can use. */
export const Vocabulary = createContext<string[]>([]);

export function ExpressionControl(props: ControlProps<string>) {
  const { bind, label, placeholder, required } = props;
  return (
    <Composite framing={framingOf(props)}>
      <CodeEditor
        label={label}
        language="expression"
        placeholder={placeholder}
        completions={use(Vocabulary)}
        invalid={Boolean(bind.error)}
        value={bind.value ?? ""}
        onChange={(text) => bind.set(text || (required ? "" : undefined))}
      />
    </Composite>
  );
}
