import { call, type Result, useRead } from "@/api";
import { labelOf } from "@/format/labels";
import { paths } from "@/paths";
import type { Binding } from "../editor/binding";
import { choicesOf, Columns, labelled, ManyControl, NumberControl, RolesControl, SelectControl, WordsControl } from "../editor/controls";
import { Editor } from "../editor/Editor";
import { type Kind, onePage } from "../editor/kind";
import { NameAndKey } from "../editor/NameAndKey";
import { Section } from "../editor/Section";
import { Pool, useWorkerChoices } from "./Pool";

type Queue = Result<"task-queues.get">;

const kind: Kind<Queue> = {
  noun: "queue",
  plural: "Queues",
  pathOf: paths.build.queues,
  keyOf: ({ Key }) => Key,
  titleOf: labelOf,
  blank: { Key: "" },
  create: (body) => call("task-queues.create", { body }),
  replace: (key, body) => call("task-queues.put", { key, body }),
  remove: { consequence: "Only a queue without tasks can be deleted.", run: (key) => call("task-queues.delete", { key }) },
};

export default function QueuePage() {
  return (
    <Editor
      kind={kind}
      list={useRead("task-queues.list", {})}
      tabs={(queue, stored) => onePage(<Settings queue={queue} saved={Boolean(stored)} />)}
    />
  );
}

function Settings({ queue: { at }, saved }: { queue: Binding<Queue>; saved: boolean }) {
  const queued = useRead("task-definitions.list", {}).data?.Items.filter(({ Mode }) => Mode === "Queue");
  return (
    <>
      <Columns>
        <NameAndKey name={at("DisplayName")} keyed={at("Key")} locked={saved} />
        <ManyControl
          label="Takes tasks of"
          description="Task types that are given to a queue."
          choices={choicesOf(queued)}
          bind={at("Definitions")}
        />
        <SelectControl
          label="State"
          usual="Active"
          choices={labelled({ Active: "Active", Draining: "Draining: no new tasks", Inactive: "Inactive" })}
          bind={at("State")}
        />
      </Columns>
      <Section title="Pool" description="Who can take its work.">
        <Pool workers={at("Workers")} profiles={at("Profiles")} />
      </Section>
      <Section title="Dispatchers" description="Who gives its work out, and sees the workload.">
        <Columns>
          <RolesControl label="Everyone with a role" bind={at("DispatcherRoles")} />
          <WordsControl
            label="And these workers or users, by id"
            suggestions={useWorkerChoices().map(({ value }) => value)}
            bind={at("Dispatchers")}
          />
        </Columns>
      </Section>
      <Section title="How work is taken">
        <Columns>
          <SelectControl
            label="Order"
            usual="Entry"
            choices={labelled({
              Entry: "As they came in",
              Priority: "By priority",
              DueAt: "The earliest due first",
              Manual: "As dispatchers rank them",
            })}
            bind={at("Order")}
          />
          <SelectControl
            label="A worker may take"
            usual="Any"
            choices={labelled({ Any: "Any waiting task", First: "Only the first", Last: "Only the last" })}
            bind={at("Acquisition")}
          />
          <SelectControl
            label="Automatic assignment"
            usual="None"
            choices={labelled({ None: "None", RoundRobin: "To each worker in turn", LeastLoaded: "To the least loaded" })}
            bind={at("Assignment")}
          />
          <SelectControl
            label="Giving work back"
            usual="NotAllowed"
            choices={labelled({ NotAllowed: "Not allowed", AllowedWithReason: "Allowed, with a reason" })}
            bind={at("Return")}
          />
          <NumberControl label="Most postponed by one worker" placeholder="No limit" bind={at("MaxPostponed")} />
        </Columns>
      </Section>
    </>
  );
}
