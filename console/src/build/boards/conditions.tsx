// The lists of a board that hold expressions.
import { humanize } from "@/format/labels";
import type { Binding } from "../editor/binding";
import { choicesOf, Columns, labelled, SelectControl, TextControl } from "../editor/controls";
import { ExpressionControl } from "../editor/ExpressionControl";
import { Summary } from "../editor/Row";
import { Rows } from "../editor/Rows";
import { Section } from "../editor/Section";
import { type Board, type Constraint, transitionName } from "./board";

const moments = { Entry: "On entering", Exit: "On leaving", Transition: "On taking", Invariant: "While in" };

export function ConstraintList({ board }: { board: Binding<Board> }) {
  const { Statuses, Transitions = [], Targets = [] } = board.value;
  const summary = ({ Message, Code, On, Status, Transition }: Constraint) => (
    <Summary title={Message || Code || "New constraint"}>
      {moments[On]}{" "}
      {Status ?? Transition ?? (On === "Transition" ? "any transition" : On === "Invariant" ? "any open status" : "any status")}
    </Summary>
  );
  return (
    <Section
      title="Constraints"
      description="Each refuses a change unless its condition holds. They bind administrators, imports and functions too."
    >
      <Rows<Constraint>
        bind={board.at("Constraints")}
        noun="constraint"
        ordered
        blank={{ Code: "", On: "Entry", Check: "" }}
        summary={summary}
      >
        {({ at, value, update }) => (
          <>
            <TextControl label="Message" placeholder="It needs an assignee." bind={at("Message")} />
            <Columns>
              <SelectControl<Constraint["On"]>
                required
                label="Checked"
                description={value.On === "Invariant" && "On entry, and on every later save of the item or its record."}
                choices={labelled(moments)}
                bind={{
                  ...at("On"),
                  set: (On = "Entry") => update((old) => ({ ...old, On, [On === "Transition" ? "Status" : "Transition"]: undefined })),
                }}
              />
              {value.On === "Transition" ? (
                <SelectControl
                  label="Transition"
                  placeholder="Any"
                  choices={Transitions.map((one) => ({ value: one.Key ?? "", label: transitionName(one) }))}
                  bind={at("Transition")}
                />
              ) : (
                <SelectControl label="Status" placeholder="Any" choices={choicesOf(Statuses)} bind={at("Status")} />
              )}
            </Columns>
            <ExpressionControl required label="Must hold" description="The item is item, and its record is record." bind={at("Check")} />
            <Columns>
              <TextControl
                required
                code
                label="Code"
                placeholder="support.unassigned"
                description="Programs know the refusal by it."
                bind={at("Code")}
              />
              {(Targets.length > 1 || value.Target) && (
                <SelectControl label="Only for records of" placeholder="Any type" choices={Targets} bind={at("Target")} />
              )}
            </Columns>
          </>
        )}
      </Rows>
    </Section>
  );
}

export function AdmissionList({ board }: { board: Binding<Board> }) {
  const { Statuses = [], Targets = [], Admit = [] } = board.value;
  if (Targets.length === 0 && Admit.length === 0) return null;
  return (
    <Section title="Admitting new records" description="A new record gets an item by the first entry that fits it.">
      <Rows
        bind={board.at("Admit")}
        noun="admission"
        ordered
        blank={{}}
        empty="People add the items themselves."
        summary={({ Target, When }) => <Summary title={Target ? humanize(Target) : "Any record"} code={When} />}
      >
        {({ at }) => (
          <>
            <Columns>
              <SelectControl label="Records of" placeholder="Any type" choices={Targets} bind={at("Target")} />
              <SelectControl
                label="Start in"
                placeholder="The first initial status"
                choices={choicesOf(Statuses.filter(({ Kind }) => Kind === "Initial"))}
                bind={at("Status")}
              />
            </Columns>
            <ExpressionControl label="When" placeholder="Always" bind={at("When")} />
          </>
        )}
      </Rows>
    </Section>
  );
}
