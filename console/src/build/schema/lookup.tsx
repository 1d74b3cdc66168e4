// The members of a document by which its records are found.
import type { DeclaredField, Definition } from "@/api";
import type { Binding } from "../editor/binding";
import { ManyControl, WordsControl } from "../editor/controls";
import { Rows } from "../editor/Rows";
import { Section } from "../editor/Section";
import { orderedPaths, searchablePaths, useDefinitions } from "./names";

type Props<K extends keyof Definition> = { bind: Binding<Definition[K]>; fields: DeclaredField[] | undefined; also?: string[] };

export function SearchTargets({ bind, fields, also = [] }: Props<"Search">) {
  return (
    <Section title="Search" description="The texts in which a search looks. A path such as customer.name follows a reference.">
      <WordsControl
        label="Search in"
        placeholder="Choose fields"
        suggestions={[...also, ...searchablePaths(fields, useDefinitions())]}
        bind={bind}
      />
    </Section>
  );
}

export function IndexList({ bind, fields, also = [] }: Props<"Indexes">) {
  const paths = [...orderedPaths(fields), ...also];
  const choices = [
    ...paths.map((path) => ({ value: path, label: path })),
    ...paths.map((path) => ({ value: `-${path}`, label: `${path}, descending` })),
  ];
  return (
    <Section
      title="Indexes"
      description="An index speeds up filters on its first fields, and a sort by the rest. Ids, numbers and references have one already."
    >
      <Rows bind={bind} noun="index" blank={{ Fields: [] }}>
        {(index) => <ManyControl label="Fields, in order" choices={choices} bind={index.at("Fields")} />}
      </Rows>
    </Section>
  );
}

export function UniqueList({ bind, fields }: Props<"Uniques">) {
  const choices = orderedPaths(fields).map((path) => ({ value: path, label: path }));
  return (
    <Section title="Unique together" description="No two active records may share all the values of a set.">
      <Rows bind={bind} noun="unique set" blank={{ Fields: [] }}>
        {(set) => <ManyControl label="Fields of the set" choices={choices} bind={set.at("Fields")} />}
      </Rows>
    </Section>
  );
}
