import type { Action, Definition } from "@/api";
import { humanize } from "@/format/labels";
import { PrincipalName } from "@/people/PrincipalName";
import { PrincipalPicker } from "@/people/PrincipalPicker";
import type { Binding } from "../editor/binding";
import { ChecksControl, type Choices, Columns, SelectControl } from "../editor/controls";
import { ExpressionControl } from "../editor/ExpressionControl";
import { Summary } from "../editor/Row";
import { Rows } from "../editor/Rows";
import { Section } from "../editor/Section";

type Statement = NonNullable<Definition["Access"]>[number];

export const recordActions: Action[] = [
  "View",
  "Create",
  "Update",
  "Archive",
  "Restore",
  "Delete",
  "Merge",
  "ViewHistory",
  "Export",
  "Comment",
  "Attach",
  "Tag",
  "Assign",
];

interface AccessListProps {
  bind: Binding<Definition["Access"]>;
  actions: Action[];
  /** What access can be inherited from. */
  sources: Choices;
  /** What expressions call the thing. */
  subject: string;
}

function StatementSummary({ statement: { Role, Allow = [], Where, Inherit } }: { statement: Statement }) {
  const verbs = Allow.map((action) => humanize(action).toLowerCase()).join(", ");
  const title = Role ? (
    <>
      <PrincipalName kind="roles" id={Role} /> <span style={{ fontWeight: 400 }}>may {verbs || "do nothing"}</span>
    </>
  ) : (
    "New statement"
  );
  return (
    <Summary title={title} code={Where}>
      {Inherit ? `Inherited from ${Inherit}` : Where && "Conditional"}
    </Summary>
  );
}

export function AccessList({ bind, actions, sources, subject }: AccessListProps) {
  return (
    <Section title="Access" description="Owners and administrators may do anything. Anyone else needs one statement that applies to them.">
      <Rows<Statement>
        bind={bind}
        noun="statement"
        blank={{ Role: "", Allow: ["View"] }}
        empty="Only owners and administrators have access."
        summary={(statement) => <StatementSummary statement={statement} />}
      >
        {(statement) => (
          <>
            <PrincipalPicker
              kind="roles"
              label="Role"
              withAsterisk
              error={statement.at("Role").error}
              value={statement.value.Role}
              onChange={(id) => statement.at("Role").set(id ?? "")}
            />
            <ChecksControl
              required
              label="May"
              choices={actions}
              description="All but Create need View too."
              bind={statement.at("Allow")}
            />
            <ExpressionControl
              label="Only where"
              placeholder={`Every ${subject}`}
              description={`Such as ${subject}.CreatedBy == user.Id.`}
              bind={statement.at("Where")}
            />
            {(sources.length > 0 || statement.value.Inherit) && (
              <Columns>
                <SelectControl<string>
                  label="Only with access to"
                  description="It then applies to those who may do the same there."
                  choices={sources}
                  bind={{
                    ...statement.at("Inherit"),
                    set: (Inherit) => statement.update((old) => ({ ...old, Inherit, As: Inherit ? old.As : undefined })),
                  }}
                />
                {statement.value.Inherit && (
                  <SelectControl
                    label="The action needed there"
                    placeholder="The same"
                    choices={recordActions.filter((action) => action !== "Create")}
                    bind={statement.at("As")}
                  />
                )}
              </Columns>
            )}
          </>
        )}
      </Rows>
    </Section>
  );
}
