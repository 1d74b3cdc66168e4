import { humanize } from "@/format/labels";
import type { Binding } from "../editor/binding";
import { ChecksControl, ManyControl, RolesControl } from "../editor/controls";
import { Summary } from "../editor/Row";
import { Rows } from "../editor/Rows";
import { Section } from "../editor/Section";
import type { TaskType } from "./Outcomes";

type Grant = NonNullable<TaskType["Grants"]>[number];

const parties = ["Creator", "Owner", "Responsible", "Performer", "Dispatcher", "Pool", "Worker", "Reporter"] as const;
const actions = `Create View Comment Attach Start Stop Pause Resume ReturnToIdle Postpone Complete HandOff EditWorkingData Block
  ReturnFromPostponement Resolve Cancel AssignResponsible AssignOwner EditDetails ChangeDueDate ChangePriority ChangeContext
  EditInputData Transfer ChangeRank`.split(/\s+/);

export function Grants({ type: { at } }: { type: Binding<TaskType> }) {
  const summary = ({ Allow = [], To = [], Roles = [] }: Grant) => (
    <Summary title={Allow.map(humanize).join(", ") || "New grant"} code={[...To, ...Roles].join(", ")} />
  );
  return (
    <Section
      title="Grants"
      description="An action that any grant names loses its default, and is then only for those whom the grants name."
    >
      <Rows<Grant> bind={at("Grants")} noun="grant" blank={{}} summary={summary} empty="Every action has its default.">
        {(grant) => (
          <>
            <ManyControl required label="Actions" choices={actions} bind={grant.at("Allow")} />
            <ChecksControl label="For the task's" choices={parties} bind={grant.at("To")} />
            <RolesControl label="And for these roles" bind={grant.at("Roles")} />
          </>
        )}
      </Rows>
      <RolesControl label="Administrators" description="These roles have every action." bind={at("Administrators")} />
    </Section>
  );
}
