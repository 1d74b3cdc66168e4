import { Button, Group, Modal, Select, Stack, Text, TextInput } from "@mantine/core";
import { call, type Item, usePages, useWrite } from "@/api";
import { useSession } from "@/auth/session";
import { confirm } from "@/ui/confirm";
import { Moment } from "@/ui/Moment";
import { PageSection } from "@/ui/Page";
import { PagedTable } from "@/ui/PagedTable";
import { useUrlState } from "@/ui/useUrlState";
import { CopyBlock } from "../parts/Code";
import { FormDialog } from "../parts/FormDialog";
import { useDraft } from "../parts/useDraft";
import type { User } from "./UsersTable";

export function ApiKeys({ user: { Id: id } }: { user: User }) {
  const { isAdmin } = useSession();
  const [issuing, setIssuing] = useUrlState<boolean>("new", false);
  const revoke = ({ Id: token, Name }: Item<"apiKeys.list">) =>
    confirm({
      title: `Revoke ${Name}?`,
      message: "The next request with this key fails.",
      action: "Revoke",
      danger: true,
      run: () => call("apiKeys.revoke", { id, token }),
    });
  return (
    <PageSection
      title="API keys"
      description="A program sends one as its bearer token."
      actions={
        isAdmin && (
          <Button variant="default" onClick={() => setIssuing(true)}>
            New API key
          </Button>
        )
      }
    >
      <PagedTable
        label="API keys"
        list={usePages("apiKeys.list", { id })}
        rowKey={(key) => key.Id}
        empty={<Text c="dimmed">It has no key yet, so it cannot call anything.</Text>}
        columns={[
          { title: "Name", cell: (key) => key.Name },
          { title: "Issued", cell: (key) => <Moment at={key.CreatedAt} />, wideOnly: true },
          { title: "Expires", cell: (key) => <Moment at={key.ExpiresAt} exact /> },
          {
            title: "Actions",
            untitled: true,
            align: "right",
            cell: (key) => (
              <Button size="compact-xs" variant="default" onClick={() => void revoke(key)}>
                Revoke
              </Button>
            ),
          },
        ]}
      />
      {isAdmin && issuing && <IssueKey id={id} onClose={() => setIssuing(false)} />}
    </PageSection>
  );
}

const lifetimes = Object.entries({ 7: "A week", 30: "30 days", 90: "90 days", 365: "A year", 1095: "Three years" }).map(
  ([value, label]) => ({ value, label }),
);

/** The end of the day that is so many days ahead. A second press then sends the same request, and cannot issue a second key. */
const inDays = (days: number) => new Date((Math.ceil(Date.now() / 86_400_000) + days) * 86_400_000).toISOString();

function IssueKey({ id, onClose }: { id: string; onClose: () => void }) {
  const draft = useDraft({ Name: "", days: "365" });
  const issue = useWrite("apiKeys.issue", { form: draft });
  if (issue.data) {
    const { Name, Key } = issue.data;
    return (
      <Modal
        opened
        title={`The key ${Name}`}
        size="lg"
        closeOnClickOutside={false}
        closeOnEscape={false}
        withCloseButton={false}
        onClose={onClose}
      >
        <Stack gap="sm">
          <Text>
            {Key
              ? "Copy it now. It is shown only this once."
              : "The key was issued, but its answer was lost on the way. Revoke it, and issue another."}
          </Text>
          {Key && <CopyBlock name="the key" text={Key} />}
          <Group justify="end">
            <Button onClick={onClose}>Done</Button>
          </Group>
        </Stack>
      </Modal>
    );
  }
  const { Name, days } = draft.values;
  return (
    <FormDialog
      title="New API key"
      action="Issue key"
      draft={draft}
      write={issue}
      onClose={onClose}
      onSubmit={() => issue.mutate({ id, body: { Name, ExpiresAt: inDays(Number(days)) } })}
    >
      <TextInput
        data-autofocus
        label="Name"
        required
        description="Say where it is used, so that you know later which one to revoke."
        {...draft.input("Name")}
      />
      <Select label="Lasts" data={lifetimes} allowDeselect={false} value={days} onChange={(chosen) => draft.set("days", chosen ?? days)} />
    </FormDialog>
  );
}
