import { Box, Button, FileButton, Group, Stack, Switch, Text } from "@mantine/core";
import { Paperclip, Trash2, Upload } from "lucide-react";
import { type DragEvent, useState } from "react";
import { refresh, useLive, usePages } from "@/api";
import { useSession } from "@/auth/session";
import { EmptyState } from "@/ui/EmptyState";
import { Loaded } from "@/ui/Loading";
import { useUpload } from "@/ui/useUpload";
import { useUrlState } from "@/ui/useUrlState";
import { FileRow } from "./FileRow";
import { More } from "./More";
import { type OwnerProps, ownerQuery, useMay } from "./owner";
import classes from "./resource.module.css";

/** The attachments of a record, a board item or a task. Files can be dropped on it. */
export function Files({ owner, readOnly }: OwnerProps) {
  const mayAttach = useMay({ owner, readOnly })("Attach");
  const ownRoles = useSession().me.RoleIds ?? [];
  const [deleted, setDeleted] = useUrlState("deletedFiles", false);
  const [internal, setInternal] = useState(false);
  const [over, setOver] = useState(false);
  const list = usePages("attachments.list", { ...ownerQuery(owner), Deleted: deleted || undefined });
  useLive({ types: ["attachment"], id: owner.Id }, ["attachments.list"]);
  const { send, status } = useUpload({ ...ownerQuery(owner), Roles: internal ? ownRoles : undefined });

  function add(files: File[]) {
    if (deleted) setDeleted(false);
    for (const file of files) void send(file).then(() => refresh(["attachments.list", "activity"]));
  }
  function drag(event: DragEvent) {
    if (!mayAttach || !event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    setOver(event.type === "dragover");
    if (event.type === "drop") add([...event.dataTransfer.files]);
  }

  return (
    <Stack gap="xs" className={classes.drop} data-over={over || undefined} onDragOver={drag} onDragLeave={drag} onDrop={drag}>
      {mayAttach && (
        <Group gap="sm">
          <FileButton multiple onChange={add} inputProps={{ "aria-label": "Files to upload", value: "" }}>
            {(props) => (
              <Button {...props} variant="default" size="xs" leftSection={<Upload size={14} />}>
                Upload
              </Button>
            )}
          </FileButton>
          {ownRoles.length > 0 && (
            <Switch size="xs" label="Only for my roles" checked={internal} onChange={(event) => setInternal(event.currentTarget.checked)} />
          )}
          <Box flex={1} />
          <Button variant="subtle" color="gray" size="xs" px={6} onClick={() => setDeleted(!deleted)}>
            {deleted ? "Back to the files" : "Deleted files"}
          </Button>
        </Group>
      )}
      {status}
      <Loaded query={list}>
        {() =>
          list.items.length > 0 ? (
            <ul aria-label={deleted ? "Deleted files" : "Files"} className={classes.list}>
              {list.items.map((file) => (
                <FileRow key={file.Id} file={file} mayChange={mayAttach} />
              ))}
            </ul>
          ) : deleted ? (
            <EmptyState icon={Trash2} title="No deleted files">
              A deleted file can be restored from here for 30 days.
            </EmptyState>
          ) : mayAttach ? (
            <EmptyState icon={Paperclip} title="No files yet">
              Upload some, or drop them here.
            </EmptyState>
          ) : (
            <Text c="dimmed">No files.</Text>
          )
        }
      </Loaded>
      <More list={list} />
    </Stack>
  );
}
