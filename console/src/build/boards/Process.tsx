import { Input } from "@mantine/core";
import { labelOf } from "@/format/labels";
import { confirm } from "@/ui/confirm";
import { StatusBadge } from "@/ui/StatusBadge";
import type { Binding } from "../editor/binding";
import { choicesOf, Columns, NumberControl, RolesControl, SelectControl } from "../editor/controls";
import { keyFrom, NameAndKey } from "../editor/NameAndKey";
import { Summary } from "../editor/Row";
import { Rows } from "../editor/Rows";
import { Section } from "../editor/Section";
import { anyOpen, type Board, followStatus, followTransition, type Status, statusName, type Transition, transitionName } from "./board";

const kinds = {
  Initial: { tone: "neutral", label: "Items start here" },
  Active: { tone: "active", label: "Open" },
  Terminal: { tone: "good", label: "Closed" },
} as const;

/** Asks before a removal takes other things with it. */
async function removeWith(board: Binding<Board>, name: string, change: (board: Board) => Board) {
  const count = ({ Transitions = [], Constraints = [] }: Board) => Transitions.length + Constraints.length;
  const message = "The transitions and constraints that name it go too.";
  if (
    count(change(board.value)) < count(board.value) &&
    !(await confirm({ title: `Remove ${name}?`, message, action: "Remove", danger: true }))
  )
    return false;
  board.update(change);
  return true;
}

export function StatusList({ board }: { board: Binding<Board> }) {
  const { Statuses = [], Fields = [] } = board.value;
  const responsibilities = Fields.filter(({ Type }) => Type === "Responsibility");
  const summary = ({ Kind = "Active", Limit, ...status }: Status) => (
    <Summary title={labelOf(status)} code={status.Key}>
      {Limit ? `Up to ${Limit}` : null}
      <StatusBadge tone={kinds[Kind].tone}>{kinds[Kind].label}</StatusBadge>
    </Summary>
  );
  return (
    <Section title="Statuses" description="The board's columns, in this order.">
      <Rows<Status>
        bind={board.at("Statuses")}
        noun="status"
        ordered
        nameOf={labelOf}
        summary={summary}
        blank={{
          Key: keyFrom(
            "",
            "status",
            Statuses.map(({ Key }) => Key),
          ),
        }}
        onRemove={(status) => removeWith(board, labelOf(status), (old) => followStatus(old, status.Key))}
      >
        {({ at, value }) => (
          <Columns>
            <NameAndKey
              name={at("DisplayName")}
              keyed={at("Key")}
              stem="status"
              among={Statuses}
              note="It cannot change while items are here."
              onRename={(from, to) => board.update((old) => followStatus(old, from, to))}
            />
            <SelectControl
              label="Kind"
              usual="Active"
              choices={(["Initial", "Active", "Terminal"] as const).map((kind) => ({
                value: kind,
                label: `${kind}: ${kinds[kind].label.toLowerCase()}`,
              }))}
              bind={at("Kind")}
            />
            {(value.Kind !== "Terminal" || Boolean(value.Limit)) && (
              <NumberControl label="Most items" placeholder="No limit" bind={at("Limit")} />
            )}
            {responsibilities.length > 0 && (
              <SelectControl label="Who answers for an item here" choices={choicesOf(responsibilities)} bind={at("Responsibility")} />
            )}
          </Columns>
        )}
      </Rows>
    </Section>
  );
}

export function TransitionList({ board }: { board: Binding<Board> }) {
  const { Statuses = [], Transitions = [], Relations = [] } = board.value;
  const statuses = choicesOf(Statuses);
  const blank = {
    Key: keyFrom(
      "",
      "move",
      Transitions.map(({ Key = "" }) => Key),
    ),
    From: anyOpen,
    To: Statuses.at(-1)?.Key ?? "",
  };
  const summary = (transition: Transition) => (
    <Summary title={transitionName(transition)}>
      {statusName(board.value, transition.From)} → {statusName(board.value, transition.To)}
    </Summary>
  );
  return (
    <Section title="Transitions" description="The only moves that an item can make between statuses.">
      <Rows<Transition>
        bind={board.at("Transitions")}
        noun="transition"
        ordered
        nameOf={transitionName}
        summary={summary}
        blank={blank}
        onRemove={(transition) => removeWith(board, transitionName(transition), (old) => followTransition(old, transition.Key ?? ""))}
      >
        {({ at, value }) => (
          <>
            <Columns>
              <NameAndKey
                name={at("DisplayName")}
                keyed={at("Key")}
                stem="move"
                among={Transitions}
                onRename={(from, to) => board.update((old) => followTransition(old, from, to))}
              />
              <SelectControl
                required
                label="From"
                choices={[{ value: anyOpen, label: statusName(board.value, anyOpen) }, ...statuses]}
                bind={at("From")}
              />
              <SelectControl required label="To" choices={statuses} bind={at("To")} />
            </Columns>
            <RolesControl label="Only for" placeholder="Anyone who may update the item" bind={at("Roles")} />
            {(Relations.length > 0 || Boolean(value.Links?.length)) && (
              <Input.Wrapper label="Links that an item needs for it" labelElement="div">
                <Rows bind={at("Links")} noun="needed link" blank={{ Relation: Relations[0] ?? "" }}>
                  {(link) => (
                    <Columns of={3}>
                      <SelectControl required label="Relation" choices={Relations} bind={{ ...link.at("Relation"), error: link.error }} />
                      <SelectControl label="Direction" usual="Outgoing" choices={["Outgoing", "Incoming"]} bind={link.at("Direction")} />
                      <NumberControl label="At least" placeholder="1" bind={link.at("Count")} />
                    </Columns>
                  )}
                </Rows>
              </Input.Wrapper>
            )}
          </>
        )}
      </Rows>
    </Section>
  );
}
