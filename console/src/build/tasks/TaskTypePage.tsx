import { call, useRead } from "@/api";
import { labelOf } from "@/format/labels";
import { paths } from "@/paths";
import { MarkdownEditor } from "@/ui/MarkdownEditor";
import type { Binding } from "../editor/binding";
import { ChecksControl, choicesOf, Columns, labelled, ManyControl, SelectControl, SwitchControl, TextControl } from "../editor/controls";
import { Editor } from "../editor/Editor";
import type { Kind } from "../editor/kind";
import { NameAndKey } from "../editor/NameAndKey";
import { Section } from "../editor/Section";
import { useDefinitions } from "../schema/names";
import { Grants } from "./Grants";
import { Outcomes, type TaskType } from "./Outcomes";
import { Pool } from "./Pool";

const kind: Kind<TaskType> = {
  noun: "task type",
  plural: "Task types",
  pathOf: paths.build.tasks,
  keyOf: ({ Key }) => Key,
  titleOf: labelOf,
  blank: { Key: "" },
  create: (body) => call("task-definitions.create", { body }),
  replace: (key, body) => call("task-definitions.put", { key, body }),
  remove: {
    consequence: "A type that has tasks cannot be deleted. Make it inactive instead.",
    run: (key) => call("task-definitions.delete", { key }),
  },
};

const needs = labelled({ Optional: "Optional", Required: "Required", None: "Not asked for" });

export default function TaskTypePage() {
  return (
    <Editor
      kind={kind}
      list={useRead("task-definitions.list", {})}
      tabs={(type, stored) => [
        { id: "task", label: "Task", content: <Content type={type} saved={Boolean(stored)} /> },
        {
          id: "outcomes",
          label: "Outcomes and reasons",
          members: ["Outcomes", "Reasons", "Postponement"],
          content: <Outcomes type={type} />,
        },
        {
          id: "access",
          label: "Access",
          members: ["Grants", "Administrators", "Workers", "Profiles"],
          content: (
            <>
              <Grants type={type} />
              <Section title="Who can be responsible" description="If this names nobody, any worker can.">
                <Pool workers={type.at("Workers")} profiles={type.at("Profiles")} />
              </Section>
            </>
          ),
        },
      ]}
    />
  );
}

function Content({ type: { at, value, update }, saved }: { type: Binding<TaskType>; saved: boolean }) {
  const forms = choicesOf(useRead("task-forms.list", {}).data?.Items);
  const setMode = (Mode: TaskType["Mode"]) =>
    update((old) => ({ ...old, Mode, Responsible: Mode === "Queue" ? old.Responsible : undefined }));
  return (
    <>
      <Columns>
        <NameAndKey name={at("DisplayName")} keyed={at("Key")} locked={saved} />
        <SelectControl
          label="Given to"
          usual="Direct"
          description="It cannot change once there are tasks."
          choices={labelled({ Direct: "A worker", Queue: "A queue" })}
          bind={{ ...at("Mode"), set: setMode }}
        />
        <TextControl label="Number prefix" bind={at("NumberPrefix")} />
      </Columns>
      <Section title="What a task has">
        <Columns>
          <SelectControl label="A subject" usual="Optional" choices={needs} bind={at("Subject")} />
          <SelectControl label="A due date" usual="Optional" choices={needs} bind={at("DueAt")} />
          <SelectControl label="A record that it is about" usual="Optional" choices={needs} bind={at("Context")} />
          <ManyControl label="Of these types" choices={choicesOf(useDefinitions())} bind={at("Contexts")} />
          {value.Mode === "Queue" && (
            <SelectControl label="A responsible worker" usual="Optional" choices={needs} bind={at("Responsible")} />
          )}
        </Columns>
      </Section>
      <Section title="Forms" description="They are made under Task types, Forms.">
        <Columns>
          <SelectControl label="Input" description="What the work needs." choices={forms} bind={at("Input")} />
          <SelectControl label="Working" description="What comes of it." choices={forms} bind={at("Working")} />
        </Columns>
        {(value.Working || Boolean(value.WorkingStates?.length)) && (
          <ChecksControl
            label="Working can be edited only while"
            description="With none chosen, until the task is finished."
            choices={["Idle", "InProgress", "Paused", "Blocked", "Postponed"]}
            bind={at("WorkingStates")}
          />
        )}
      </Section>
      <MarkdownEditor
        label="Instructions"
        error={at("Instructions").error}
        value={value.Instructions ?? ""}
        onChange={(text) => at("Instructions").set(text || undefined)}
      />
      <SwitchControl label="Inactive" description="No new tasks can be made." bind={at("Inactive")} />
    </>
  );
}
