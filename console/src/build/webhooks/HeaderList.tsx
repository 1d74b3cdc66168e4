import { useState } from "react";
import { sameJson } from "@/api";
import { useHold } from "@/fields/hold";
import { bind, type Binding } from "../editor/binding";
import { Columns, TextControl } from "../editor/controls";
import { Rows } from "../editor/Rows";

interface Header {
  name: string;
  text: string;
}

const objectOf = (rows: Header[]) => Object.fromEntries(rows.map(({ name, text }) => [name, text]));

/** Edits headers as rows, of which two may share a name while one is typed. */
export function HeaderList({ headers }: { headers: Binding<Record<string, string> | undefined> }) {
  const [typed, setTyped] = useState<Header[]>([]);
  const given = headers.value ?? {};
  const rows = sameJson(objectOf(typed), given) ? typed : Object.entries(given).map(([name, text]) => ({ name, text }));
  useHold(rows.length > Object.keys(given).length && "Two headers have the same name.");
  const list = bind<Header[] | undefined>(rows, (change) => {
    const next = change(rows) ?? [];
    setTyped(next);
    headers.set(objectOf(next));
  });
  return (
    <Rows bind={list} noun="header" blank={{ name: "", text: "" }}>
      {({ at, value }) => (
        <Columns>
          <TextControl required code label="Header" bind={at("name")} />
          <TextControl required code label="Value" bind={{ ...at("text"), error: headers.at(value.name).error }} />
        </Columns>
      )}
    </Rows>
  );
}
