import { call, type Result, useRead } from "@/api";
import { labelOf } from "@/format/labels";
import { paths } from "@/paths";
import { Columns } from "../editor/controls";
import { Editor } from "../editor/Editor";
import { Vocabulary } from "../editor/ExpressionControl";
import type { Kind } from "../editor/kind";
import { NameAndKey } from "../editor/NameAndKey";
import { Section } from "../editor/Section";
import { FieldList } from "../schema/FieldList";
import { ChangeList, RuleList, StatementList } from "../schema/logic";
import { UniqueList } from "../schema/lookup";
import { followField, withStoredMentions } from "../schema/mentions";
import { useDefinitions, vocabularyOf } from "../schema/names";

const kind: Kind<Result<"task-forms.get">> = {
  noun: "task form",
  plural: "Task forms",
  pathOf: paths.build.forms,
  keyOf: ({ Key }) => Key,
  titleOf: labelOf,
  blank: { Key: "" },
  create: (body) => call("task-forms.create", { body }),
  replace: (key, body, AllowRemoval) => call("task-forms.replace", { key, body, AllowRemoval }),
  preview: (key, body) => call("task-forms.preview", { key, body }),
  prepare: withStoredMentions,
  remove: {
    consequence: "What has been filled in goes with it.",
    run: (key) => call("task-forms.remove", { key, AllowRemoval: true, body: {} }),
  },
};

export default function TaskFormPage() {
  const all = useDefinitions();
  return (
    <Editor
      kind={kind}
      list={useRead("task-forms.list", {})}
      tabs={({ at, value, update }) => {
        const words = vocabularyOf(value, "record", all);
        return [
          {
            id: "fields",
            label: "Fields",
            count: value.Fields?.length,
            content: (
              <Vocabulary value={words}>
                <Columns>
                  <NameAndKey name={at("DisplayName")} keyed={at("Key")} />
                </Columns>
                <Section title="Fields">
                  <FieldList
                    bind={at("Fields")}
                    scope={{
                      barred: ["File", "Responsibility", "InverseReference"],
                      follow: (from, to) => update((old) => followField(old, from, to)),
                    }}
                  />
                </Section>
              </Vocabulary>
            ),
          },
          {
            id: "rules",
            label: "Rules",
            members: ["Rules", "Changes", "Statements", "Uniques"],
            content: (
              <Vocabulary value={words}>
                <RuleList bind={at("Rules")} fields={value.Fields} />
                <ChangeList bind={at("Changes")} fields={value.Fields} />
                <StatementList bind={at("Statements")} />
                <UniqueList bind={at("Uniques")} fields={value.Fields} />
              </Vocabulary>
            ),
          },
        ];
      }}
    />
  );
}
