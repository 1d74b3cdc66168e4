import { Stack, Text, TextInput } from "@mantine/core";
import { useParams } from "react-router";
import { call, type Item, notify, useRead } from "@/api";
import { useSession } from "@/auth/session";
import { labelOf } from "@/format/labels";
import { paths } from "@/paths";
import { Loaded } from "@/ui/Loading";
import { Page, PageSection } from "@/ui/Page";
import { RowsTable } from "@/ui/PagedTable";
import { StatusBadge } from "@/ui/StatusBadge";
import { Condition } from "../access/Condition";
import { DraftForm } from "../parts/DraftForm";
import { useDraft } from "../parts/useDraft";
import { managesRoles, viewsUsers } from "../rights";
import { builtInRoles, holdsEverything } from "./builtIn";
import { DeleteNamed } from "./DeleteNamed";
import { NotesInput } from "./NotesInput";
import { PermissionsInput } from "./PermissionsInput";
import { UsersTable } from "./UsersTable";

export default function RolePage() {
  const { key: id = "" } = useParams();
  const session = useSession();
  const read = useRead("roles.get", { id });
  const builtIn = builtInRoles.has(id);
  return (
    <Page
      title={read.data?.Name ?? "Role"}
      width="narrow"
      crumbs={[{ label: "Roles", to: paths.operate.roles() }]}
      badge={builtIn && <StatusBadge>Built in</StatusBadge>}
      actions={managesRoles(session) && !builtIn && read.data && <DeleteNamed noun="role" named={read.data} />}
    >
      <Loaded query={read}>
        {(role) => (
          <Stack gap={36}>
            <RoleForm role={role} readOnly={!managesRoles(session)} />
            {session.isConfigurator && !holdsEverything(id) && <RecordAccess id={id} />}
            {viewsUsers(session) && id !== "everyone" && (
              <PageSection title="Held by" description="A role is given on a user's page.">
                <UsersTable filter={{ RoleId: id }} last={[]} empty={<Text c="dimmed">Nobody holds it yet.</Text>} />
              </PageSection>
            )}
          </Stack>
        )}
      </Loaded>
    </Page>
  );
}

function RoleForm({ role, readOnly }: { role: Item<"roles.list">; readOnly: boolean }) {
  const { Id: id = "", Name, Permissions = [], ExtendedData = {} } = role;
  const draft = useDraft({ Name, Permissions: Permissions.toSorted(), ExtendedData: Object.entries(ExtendedData) });
  async function save() {
    const { Name: name, ExtendedData: notes, Permissions: permissions } = draft.changes;
    const named =
      name === undefined && !notes
        ? role
        : await call("roles.update", {
            id,
            body: { RowVersion: role.RowVersion ?? "", Name: name, ExtendedData: notes && Object.fromEntries(notes) },
          });
    if (!permissions) return;
    try {
      await call("permissions.replace", { id, body: { RowVersion: named.RowVersion ?? "", Permissions: permissions } });
    } catch (error) {
      if (named !== role) notify("The name and notes are saved, but the permissions are not.");
      throw error;
    }
  }
  const builtIn = builtInRoles.get(id);
  return (
    <DraftForm draft={draft} save={save} readOnly={readOnly}>
      <Stack gap="sm">
        <TextInput
          label="Name"
          required
          maw={380}
          disabled={Boolean(builtIn)}
          description={builtIn ? `${builtIn}.` : `Its id is ${id}.`}
          {...draft.input("Name")}
        />
        {!builtIn && <NotesInput {...draft.input("ExtendedData")} />}
      </Stack>
      <PageSection
        title="Permissions"
        description={
          holdsEverything(id)
            ? "It holds every permission."
            : "What its holders may call. The Go project adds to this list with sdk.Permission."
        }
      >
        {!holdsEverything(id) && <PermissionsInput stored={Permissions} {...draft.input("Permissions")} />}
      </PageSection>
    </DraftForm>
  );
}

function RecordAccess({ id }: { id: string }) {
  const definitions = useRead("definitions.list", {});
  return (
    <PageSection title="Access to records" description="What the statements of the definitions allow this role.">
      <Loaded query={definitions}>
        {({ Items }) => (
          <RowsTable
            label="Access to records"
            rows={Items.flatMap((definition) =>
              (definition.Access ?? []).map((statement, place) => ({ definition, statement, place })),
            ).filter(({ statement }) => statement.Role === id)}
            rowKey={({ definition, place }) => `${definition.Key} ${place}`}
            rowLink={({ definition }) => paths.build.definitions(definition.Key)}
            empty={<Text c="dimmed">No definition names it.</Text>}
            columns={[
              { title: "Definition", cell: ({ definition }) => labelOf(definition) },
              { title: "Allows", cell: ({ statement }) => statement.Allow?.join(", ") },
              { title: "On", cell: ({ statement }) => <Condition statement={statement} /> },
            ]}
          />
        )}
      </Loaded>
    </PageSection>
  );
}
