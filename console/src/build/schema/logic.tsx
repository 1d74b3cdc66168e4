// The lists of a document that hold expressions.
import type { DeclaredField, Definition } from "@/api";
import type { Binding } from "../editor/binding";
import { Columns, SelectControl, TextControl } from "../editor/controls";
import { ExpressionControl } from "../editor/ExpressionControl";
import { Summary } from "../editor/Row";
import { Rows } from "../editor/Rows";
import { Section } from "../editor/Section";
import { fieldChoices } from "./names";

type ListProps<K extends keyof Definition> = { bind: Binding<Definition[K]>; fields: DeclaredField[] | undefined };

export function RuleList({ bind, fields }: ListProps<"Rules">) {
  return (
    <Section title="Rules" description="Each refuses a save unless its condition holds, however the save is made.">
      <Rows
        bind={bind}
        noun="rule"
        ordered
        blank={{ Code: "", Check: "", Message: "" }}
        summary={(rule) => <Summary title={rule.Message || "New rule"} code={rule.Check} />}
      >
        {(rule) => (
          <>
            <TextControl required label="Message" placeholder="The amount cannot be negative." bind={rule.at("Message")} />
            <ExpressionControl
              required
              label="Must hold"
              placeholder="record.amount == null || record.amount >= 0"
              bind={rule.at("Check")}
            />
            <Columns>
              <TextControl
                required
                code
                label="Code"
                placeholder="order.negative"
                description="Programs know the refusal by it."
                bind={rule.at("Code")}
              />
              <SelectControl label="Shown at" placeholder="The whole record" choices={fieldChoices(fields)} bind={rule.at("Field")} />
            </Columns>
          </>
        )}
      </Rows>
    </Section>
  );
}

export function ChangeList({ bind, fields }: ListProps<"Changes">) {
  return (
    <Section title="Declared changes" description="Each sets a field on a save, in this order, until someone writes another value there.">
      <Rows
        bind={bind}
        noun="change"
        ordered
        blank={{ Field: "", Value: "" }}
        summary={({ Field, Value, When }) => (
          <Summary title={Field ? `Set ${Field}` : "New change"} code={When ? `${Value} when ${When}` : Value} />
        )}
      >
        {(change) => (
          <>
            <SelectControl required label="Field" choices={fieldChoices(fields)} bind={change.at("Field")} />
            <ExpressionControl required label="Value" placeholder="record.customer.name" bind={change.at("Value")} />
            <ExpressionControl label="When" placeholder="On every save" bind={change.at("When")} />
          </>
        )}
      </Rows>
    </Section>
  );
}

export function StatementList({ bind }: { bind: Binding<Definition["Statements"]> }) {
  return (
    <Section title="Named conditions" description="Other expressions and filters use one as statement.key.">
      <Rows
        bind={bind}
        noun="condition"
        blank={{ Key: "", Check: "" }}
        summary={({ Key, Check }) => <Summary title={Key || "New condition"} code={Check} />}
      >
        {(statement) => (
          <>
            <TextControl required code label="Key" bind={statement.at("Key")} />
            <ExpressionControl required label="Holds when" bind={statement.at("Check")} />
          </>
        )}
      </Rows>
    </Section>
  );
}
