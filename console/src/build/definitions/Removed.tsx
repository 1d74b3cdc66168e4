import { Button, Group, Modal, Stack, Text, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { Undo2 } from "lucide-react";
import { useState } from "react";
import { type Item, useRead, useWrite } from "@/api";
import { EmptyState } from "@/ui/EmptyState";
import { ErrorAlert } from "@/ui/ErrorAlert";
import { Loaded } from "@/ui/Loading";
import { Moment } from "@/ui/Moment";
import { RowsTable } from "@/ui/PagedTable";

type Entry = Item<"removed.list">;

const nameOf = ({ Definition, Field }: Entry) => (Field ? `${Definition}.${Field}` : Definition);

/** The fields and definitions whose values are still kept. */
export function Removed() {
  const [chosen, choose] = useState<Entry>();
  const restorer = (entry: Entry) => (
    <Button variant="default" size="xs" aria-label={`Restore ${nameOf(entry)}`} onClick={() => choose(entry)}>
      Restore
    </Button>
  );
  return (
    <>
      <Loaded query={useRead("removed.list", {})}>
        {({ Items }) => (
          <RowsTable
            label="Removed"
            rows={Items}
            rowKey={({ Id }) => Id}
            columns={[
              { title: "Name", cell: nameOf },
              { title: "Was", wideOnly: true, cell: ({ Field }) => (Field ? "A field" : "A whole type, with its records") },
              { title: "Removed", wideOnly: true, cell: ({ RemovedAt }) => <Moment at={RemovedAt} /> },
              { title: "Kept until", cell: ({ KeptUntil }) => <Moment exact at={KeptUntil} /> },
              { title: "Actions", untitled: true, align: "right", cell: restorer },
            ]}
            empty={
              <EmptyState icon={Undo2} title="Nothing has been removed">
                A removed field or record type waits here for 30 days, with its values.
              </EmptyState>
            }
          />
        )}
      </Loaded>
      {chosen && <RestoreDialog entry={chosen} onClose={() => choose(undefined)} />}
    </>
  );
}

function RestoreDialog({ entry, onClose }: { entry: Entry; onClose: () => void }) {
  const [key, setKey] = useInputState("");
  const restore = useWrite("removed.restore", { inline: true, done: `${nameOf(entry)} is restored.`, onSuccess: onClose });
  return (
    <Modal opened title={`Restore ${nameOf(entry)}`} onClose={onClose}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          restore.mutate({ id: entry.Id, body: { Key: key.trim() || undefined } });
        }}
      >
        <Stack>
          <Text>
            {entry.Field
              ? "It comes back with its values, as an optional field without its expressions."
              : "It comes back with all its fields and records."}
          </Text>
          <TextInput
            data-autofocus
            label="Under another key"
            description="Needed only if its own has been taken since."
            value={key}
            onChange={setKey}
          />
          <ErrorAlert error={restore.error} />
          <Group justify="end" gap="xs">
            <Button variant="default" onClick={onClose}>
              Cancel
            </Button>
            <Button type="submit" loading={restore.isPending}>
              Restore
            </Button>
          </Group>
        </Stack>
      </form>
    </Modal>
  );
}
