import { Accordion, Group, Stack, Text } from "@mantine/core";
import { Check, X } from "lucide-react";
import type { Result } from "@/api";
import { RecordLink } from "@/fields/RecordLink";
import { humanize } from "@/format/labels";
import { paths } from "@/paths";
import { PrincipalName } from "@/people/PrincipalName";
import { PageSection } from "@/ui/Page";
import { RowsTable } from "@/ui/PagedTable";
import { StatusBadge } from "@/ui/StatusBadge";
import { Facts } from "../parts/Facts";
import { TextLink } from "../parts/TextLink";
import { Names } from "../people/UsersTable";
import { Condition } from "./Condition";

type Explained = Result<"records.explain">;

export function Explanation({
  entity,
  id,
  explanation: { RoleIds, GroupIds, Actions = [], Fields = [] },
}: {
  entity: string;
  id: string;
  explanation: Explained;
}) {
  return (
    <>
      <Facts
        of={{
          Roles: <Names kind="roles" ids={RoleIds} most={20} />,
          Groups: GroupIds?.length ? <Names kind="groups" ids={GroupIds} most={20} /> : "None",
          Record: <RecordLink entity={entity} id={id} />,
        }}
      />
      <PageSection title="Actions" actions={<TextLink to={paths.build.definitions(entity)}>Open the definition</TextLink>}>
        <Accordion
          multiple
          variant="contained"
          defaultValue={["View"]}
          styles={{ label: { paddingBlock: 8 }, item: { background: "none" } }}
        >
          {Actions.map((verdict) => (
            <Accordion.Item key={verdict.Action} value={verdict.Action}>
              <Accordion.Control>
                <Group component="span" gap="xs" wrap="nowrap">
                  <Text span fw={500} w={100} flex="none">
                    {humanize(verdict.Action)}
                  </Text>
                  <StatusBadge tone={verdict.Allowed ? "good" : "bad"}>{verdict.Allowed ? "Allowed" : "Refused"}</StatusBadge>
                  <Text span c="dimmed" truncate visibleFrom="sm">
                    {verdict.Reason}
                  </Text>
                </Group>
              </Accordion.Control>
              <Accordion.Panel>
                <Grounds verdict={verdict} />
              </Accordion.Panel>
            </Accordion.Item>
          ))}
        </Accordion>
      </PageSection>
      <PageSection title="Fields">
        <RowsTable
          label="Restricted fields"
          rows={Fields}
          rowKey={(field) => field.Field}
          empty={<Text c="dimmed">No field is hidden from them, or closed to their edits.</Text>}
          columns={[
            { title: "Field", cell: (field) => field.Field },
            {
              title: "Is",
              cell: (field) => <StatusBadge tone={field.Visible ? "warning" : "bad"}>{field.Visible ? "Read-only" : "Hidden"}</StatusBadge>,
            },
            { title: "Because", cell: (field) => field.Reason },
          ]}
        />
      </PageSection>
    </>
  );
}

function Grounds({ verdict: { Reason, Statements = [], Denials = [] } }: { verdict: NonNullable<Explained["Actions"]>[number] }) {
  return (
    <Stack gap="xs">
      <Text hiddenFrom={Statements.length > 0 ? "sm" : undefined}>{Reason}</Text>
      {Statements.map((statement) => (
        <Group key={statement.Place} gap="xs" wrap="nowrap" align="start">
          {statement.Applies ? (
            <Check aria-label="Applies" color="var(--mantine-color-teal-6)" />
          ) : (
            <X aria-label="Does not apply" color="var(--mantine-color-dimmed)" />
          )}
          <div>
            <Text lh="16px">
              <b>
                <PrincipalName kind="roles" id={statement.Role} />
              </b>
              , on <Condition statement={statement} />
            </Text>
            <Text c="dimmed">{statement.Reason}</Text>
          </div>
        </Group>
      ))}
      {Denials.map(({ Code, Message }) => (
        <Text key={Code + Message} c="var(--mantine-color-error)">
          An invariant denies it: {Message}
        </Text>
      ))}
    </Stack>
  );
}
