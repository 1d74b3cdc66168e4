import { Switch } from "@mantine/core";
import type { Result } from "@/api";
import { useFormat } from "@/auth/session";
import { labelOf } from "@/format/labels";
import type { Binding } from "../editor/binding";
import { ChecksControl, Columns, NumberControl, SwitchControl } from "../editor/controls";
import { keyFrom, NameAndKey } from "../editor/NameAndKey";
import { Summary } from "../editor/Row";
import { Rows } from "../editor/Rows";
import { Section } from "../editor/Section";

export type TaskType = Result<"task-definitions.get">;
type Reason = NonNullable<TaskType["Reasons"]>[number];

/** How a task can end, and why it can be interrupted. */
export function Outcomes({ type: { at, value } }: { type: Binding<TaskType> }) {
  const { Outcomes: outcomes = [], Reasons: reasons = [], Postponement } = value;
  const format = useFormat();
  const blank = (stem: string, among: Reason[]) => ({
    Key: keyFrom(
      "",
      stem,
      among.map(({ Key }) => Key),
    ),
  });
  const summary = (choice: Reason) => (
    <Summary title={labelOf(choice)} code={choice.Key}>
      {choice.For?.join(", ") ?? (choice.NeedsComment && "Needs a comment")}
    </Summary>
  );
  const inputs = (choice: Binding<Reason>, stem: string, among: Reason[]) => (
    <>
      <Columns>
        <NameAndKey name={choice.at("DisplayName")} keyed={choice.at("Key")} stem={stem} among={among} />
      </Columns>
      {stem === "reason" && (
        <ChecksControl required label="A reason to" choices={["Pause", "Block", "Postpone", "Cancel"]} bind={choice.at("For")} />
      )}
      <SwitchControl label="Needs a comment" bind={choice.at("NeedsComment")} />
    </>
  );
  return (
    <>
      <Section title="Outcomes" description="If there are any, one is chosen to complete a task.">
        <Rows<Reason> bind={at("Outcomes")} noun="outcome" ordered nameOf={labelOf} blank={blank("outcome", outcomes)} summary={summary}>
          {(one) => inputs(one, "outcome", outcomes)}
        </Rows>
      </Section>
      <Section title="Reasons" description="If there are any for it, one is chosen to pause, block, postpone or cancel a task.">
        <Rows<Reason> bind={at("Reasons")} noun="reason" ordered nameOf={labelOf} blank={blank("reason", reasons)} summary={summary}>
          {(one) => inputs(one, "reason", reasons)}
        </Rows>
      </Section>
      <Section title="Postponement">
        <Switch
          label="A task can be postponed"
          error={at("Postponement").error}
          checked={Boolean(Postponement)}
          onChange={(event) => at("Postponement").set(event.currentTarget.checked ? { Seconds: 86_400, Attempts: 1 } : undefined)}
        />
        {Postponement && (
          <Columns>
            <NumberControl
              required
              label="By this many seconds"
              description={`That is ${format.duration((Postponement.Seconds || 0) * 1000)}.`}
              bind={at("Postponement").at("Seconds")}
            />
            <NumberControl required label="At most this often" bind={at("Postponement").at("Attempts")} />
          </Columns>
        )}
      </Section>
    </>
  );
}
