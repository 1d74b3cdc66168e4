import { Menu } from "@mantine/core";
import { List } from "lucide-react";
import { Link } from "react-router";
import { call, type Definition, useRead } from "@/api";
import { useSession } from "@/auth/session";
import { labelOf } from "@/format/labels";
import { paths } from "@/paths";
import type { Binding } from "../editor/binding";
import { choicesOf, Columns, SelectControl, SwitchControl, TextControl } from "../editor/controls";
import { Editor } from "../editor/Editor";
import { Vocabulary } from "../editor/ExpressionControl";
import type { Kind, Tab } from "../editor/kind";
import { NameAndKey } from "../editor/NameAndKey";
import { Section } from "../editor/Section";
import { AccessList, recordActions } from "../schema/AccessList";
import { FieldList } from "../schema/FieldList";
import { ChangeList, RuleList, StatementList } from "../schema/logic";
import { IndexList, SearchTargets, UniqueList } from "../schema/lookup";
import { followField, withStoredMentions } from "../schema/mentions";
import { referencesTo, vocabularyOf } from "../schema/names";
import { LayoutEditor } from "./LayoutEditor";

const kind: Kind<Definition> = {
  noun: "record type",
  plural: "Record types",
  pathOf: paths.build.definitions,
  keyOf: ({ Key }) => Key,
  titleOf: labelOf,
  blank: { Key: "" },
  create: (body) => call("definitions.create", { body }),
  replace: (key, body, AllowRemoval) => call("definitions.replace", { key, body, AllowRemoval }),
  preview: (key, body) => call("definitions.preview", { key, body }),
  prepare: withStoredMentions,
  remove: {
    consequence: "All its records go with it. For 30 days you can restore both, under Removed.",
    run: (key) => call("definitions.remove", { key, AllowRemoval: true, body: {} }),
  },
};

export default function DefinitionPage() {
  const list = useRead("definitions.list", {});
  const { may } = useSession();
  return (
    <Editor
      kind={kind}
      list={list}
      tabs={(definition, stored) => {
        const all = list.data?.Items ?? [];
        const words = vocabularyOf(definition.value, "record", all);
        return tabsOf(
          definition,
          stored,
          all.map(({ Key }) => Key),
        ).map((tab) => ({ ...tab, content: <Vocabulary value={words}>{tab.content}</Vocabulary> }));
      }}
      menu={({ Key }) =>
        may("View", Key) && (
          <Menu.Item component={Link} to={paths.records(Key)} leftSection={<List />}>
            Open its records
          </Menu.Item>
        )
      }
    />
  );
}

function tabsOf(definition: Binding<Definition>, stored: Definition | undefined, taken: string[]): Tab<Definition>[] {
  const { at } = definition;
  const { Key, Fields: fields, Rules = [], Changes = [], Access } = definition.value;
  const own = stored?.Key ?? Key;
  const follow = (from: string, to: string | undefined) => definition.update((old) => followField(old, from, to));
  // The host follows the rename of a saved definition by itself.
  const retarget = (from: string, to: string) =>
    !stored &&
    at("Fields").update((all) => all?.map((field) => (field.Target === from && !taken.includes(from) ? { ...field, Target: to } : field)));
  return [
    {
      id: "fields",
      label: "Fields",
      count: fields?.length,
      content: (
        <>
          <Columns of={3}>
            <NameAndKey name={at("DisplayName")} keyed={at("Key")} onRename={retarget} />
            <TextControl label="Number prefix" placeholder="Such as O-" bind={at("NumberPrefix")} />
          </Columns>
          <Section title="Fields" description="Every record also has a number, and says who made and changed it, and when.">
            <FieldList bind={at("Fields")} scope={{ follow, own }} />
          </Section>
        </>
      ),
    },
    {
      id: "rules",
      label: "Rules",
      count: Rules.length + Changes.length,
      members: ["Rules", "Changes", "Statements"],
      content: (
        <>
          <RuleList bind={at("Rules")} fields={fields} />
          <ChangeList bind={at("Changes")} fields={fields} />
          <StatementList bind={at("Statements")} />
        </>
      ),
    },
    {
      id: "access",
      label: "Access",
      count: Access?.length,
      members: ["Access"],
      content: <AccessList bind={at("Access")} actions={recordActions} sources={choicesOf(referencesTo(fields))} subject="record" />,
    },
    { id: "form", label: "Form", members: ["Layout"], content: <LayoutEditor bind={at("Layout")} fields={fields ?? []} /> },
    {
      id: "indexes",
      label: "Search and indexes",
      members: ["Search", "Indexes", "Uniques"],
      content: (
        <>
          <SearchTargets bind={at("Search")} fields={fields} />
          <IndexList bind={at("Indexes")} fields={fields} />
          <UniqueList bind={at("Uniques")} fields={fields} />
        </>
      ),
    },
    {
      id: "display",
      label: "Display",
      members: ["DisplayField", "DisplayTemplate", "Parent", "ManualOrder", "Tags"],
      content: <Display definition={definition} own={own} />,
    },
  ];
}

function Display({ definition: { at, value }, own }: { definition: Binding<Definition>; own: string }) {
  const nameable = value.Fields?.filter(({ Type }) =>
    ["String", "Text", "Integer", "Decimal", "Date", "Time", "DateTime", "Select"].includes(Type),
  );
  const example = `{Number} {${nameable?.[0]?.Key ?? "title"}}`;
  return (
    <>
      <Section title="What a record is called" description="In lists, links and pickers. With neither of these, it goes by its number.">
        <Columns>
          <SelectControl
            label="By a field"
            disabled={Boolean(value.DisplayTemplate) && !value.DisplayField}
            choices={choicesOf(nameable)}
            bind={at("DisplayField")}
          />
          <TextControl
            code
            label="Or by a template"
            placeholder={example}
            disabled={Boolean(value.DisplayField) && !value.DisplayTemplate}
            bind={at("DisplayTemplate")}
          />
        </Columns>
      </Section>
      <Section title="How records are arranged">
        <Columns>
          <SelectControl
            label="As a tree, under"
            placeholder="No tree"
            description="A reference to this same record type."
            choices={choicesOf(referencesTo(value.Fields, own))}
            bind={at("Parent")}
          />
        </Columns>
        <SwitchControl label="Manual order" description="People can drag records into an order of their own." bind={at("ManualOrder")} />
        <SwitchControl label="Tags" description="Records take tags, by which lists can be filtered." bind={at("Tags")} />
      </Section>
    </>
  );
}
