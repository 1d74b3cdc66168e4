import { Box, Button, Stack, Text, TextInput } from "@mantine/core";
import { useParams } from "react-router";
import { call, type Item, useRead, useWrite } from "@/api";
import { useSession } from "@/auth/session";
import { paths } from "@/paths";
import { PrincipalPicker } from "@/people/PrincipalPicker";
import { Loaded } from "@/ui/Loading";
import { Page, PageSection } from "@/ui/Page";
import { DraftForm } from "../parts/DraftForm";
import { useDraft } from "../parts/useDraft";
import { managesUsers } from "../rights";
import { DeleteNamed } from "./DeleteNamed";
import { NotesInput } from "./NotesInput";
import { nameOf, UsersTable } from "./UsersTable";

export default function GroupPage() {
  const { key: id = "" } = useParams();
  const session = useSession();
  const manages = managesUsers(session) && (session.isAdmin || Boolean(session.me.GroupIds?.includes(id)));
  const read = useRead("groups.get", { id });
  return (
    <Page
      title={read.data?.Name ?? "Group"}
      width="narrow"
      crumbs={[{ label: "Groups", to: paths.operate.groups() }]}
      actions={manages && read.data && <DeleteNamed noun="group" named={read.data} />}
    >
      <Loaded query={read}>
        {(group) => (
          <Stack gap={36}>
            <GroupForm group={group} readOnly={!manages} />
            <Members id={id} manages={manages} />
          </Stack>
        )}
      </Loaded>
    </Page>
  );
}

function GroupForm({
  group: { Id: id = "", Name, RowVersion = "", ExtendedData = {} },
  readOnly,
}: {
  group: Item<"groups.list">;
  readOnly: boolean;
}) {
  const draft = useDraft({ Name, ExtendedData: Object.entries(ExtendedData) });
  const save = () =>
    call("groups.update", {
      id,
      body: { RowVersion, Name: draft.values.Name, ExtendedData: Object.fromEntries(draft.values.ExtendedData) },
    });
  return (
    <DraftForm draft={draft} save={save} readOnly={readOnly}>
      <Stack gap="sm">
        <TextInput label="Name" required maw={380} description={`Its id is ${id}.`} {...draft.input("Name")} />
        <NotesInput {...draft.input("ExtendedData")} />
      </Stack>
    </DraftForm>
  );
}

function Members({ id, manages }: { id: string; manages: boolean }) {
  const add = useWrite("groups.addMember");
  const remove = useWrite("groups.removeMember");
  return (
    <PageSection
      title="Members"
      actions={
        manages && (
          <Box w={220}>
            <PrincipalPicker
              kind="users"
              aria-label="Add a member"
              placeholder="Add a member"
              onChange={(user) => user && add.mutate({ id, user })}
            />
          </Box>
        )
      }
    >
      <UsersTable
        filter={{ GroupId: id }}
        empty={<Text c="dimmed">Nobody is in this group yet.</Text>}
        last={[
          {
            title: "Actions",
            untitled: true,
            align: "right",
            cell: (user) =>
              manages && (
                <Button
                  size="compact-xs"
                  variant="default"
                  aria-label={`Remove ${nameOf(user)}`}
                  onClick={() => remove.mutate({ id, user: user.Id })}
                >
                  Remove
                </Button>
              ),
          },
        ]}
      />
    </PageSection>
  );
}
