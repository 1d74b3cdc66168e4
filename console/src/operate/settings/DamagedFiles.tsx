import { Button } from "@mantine/core";
import { notify, usePages, useWrite } from "@/api";
import { useFormat } from "@/auth/session";
import { PageSection } from "@/ui/Page";
import { PagedTable } from "@/ui/PagedTable";

/** Shown only while there are some. */
export function DamagedFiles() {
  const format = useFormat();
  const files = usePages("attachments.damaged", {});
  const verify = useWrite("attachments.verify", {
    onSuccess: ({ Name, State }) => notify(`${Name} is ${State === "Damaged" ? "still damaged" : "whole again"}.`),
  });
  if (files.items.length === 0 && !files.error) return null;
  return (
    <PageSection
      title="Damaged files"
      description="These are no longer delivered. Restore their parts from a backup, and then verify them."
    >
      <PagedTable
        label="Damaged files"
        list={files}
        rowKey={(file) => file.Id}
        columns={[
          { title: "Name", cell: (file) => file.Name },
          { title: "Size", cell: (file) => format.bytes(file.Size) },
          {
            title: "Actions",
            untitled: true,
            align: "right",
            cell: ({ Id: id }) => (
              <Button
                size="compact-xs"
                variant="default"
                loading={verify.isPending && verify.variables.id === id}
                onClick={() => verify.mutate({ id })}
              >
                Verify
              </Button>
            ),
          },
        ]}
      />
    </PageSection>
  );
}
