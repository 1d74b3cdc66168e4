import { ActionIcon, Anchor, Button, Group, Menu, Modal, Stack, Text, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { Download, Ellipsis, FileText, Pencil, Trash2 } from "lucide-react";
import { useState } from "react";
import { type Attachment, useWrite } from "@/api";
import { useFormat, useSession } from "@/auth/session";
import { PrincipalName } from "@/people/PrincipalName";
import { PrincipalsPicker } from "@/people/PrincipalPicker";
import { ErrorAlert } from "@/ui/ErrorAlert";
import { Moment } from "@/ui/Moment";
import { Picture } from "@/ui/Picture";
import { StatusBadge } from "@/ui/StatusBadge";
import { Audience } from "./Audience";
import { saveFile } from "./FileLink";
import classes from "./resource.module.css";

export function FileRow({ file, mayChange }: { file: Attachment; mayChange: boolean }) {
  const format = useFormat();
  const [open, setOpen] = useState<"preview" | "edit">();
  const close = () => setOpen(undefined);
  const versioned = { id: file.Id, body: { RowVersion: file.RowVersion } };
  const remove = useWrite("attachments.delete", { done: `${file.Name} is deleted. It can be restored for 30 days.` });
  const restore = useWrite("attachments.restore", { done: `${file.Name} is restored.` });
  const isPicture = Boolean(file.Width) && !file.DeletedAt;

  return (
    <li className={classes.file}>
      <span className={classes.thumbnail}>{isPicture ? <Picture id={file.Id} alt="" size={64} /> : <FileText size={18} />}</span>
      <Stack gap={0} flex={1} miw={0}>
        <Group gap="0 8px">
          {file.DeletedAt ? (
            <Text fw={500} truncate>
              {file.Name}
            </Text>
          ) : (
            <Anchor
              component="button"
              type="button"
              c="inherit"
              fw={500}
              truncate
              onClick={() => (isPicture ? setOpen("preview") : saveFile(file))}
            >
              {file.Name}
            </Anchor>
          )}
          <Audience roles={file.Roles} />
          {file.State === "Damaged" && <StatusBadge tone="bad">Damaged</StatusBadge>}
        </Group>
        <Text size="xs" c="dimmed" truncate>
          {format.bytes(file.Size)} · <PrincipalName kind="users" id={file.CreatedBy ?? "system"} /> · {file.DeletedAt && "deleted "}
          <Moment at={file.DeletedAt ?? file.CreatedAt} />
        </Text>
      </Stack>
      {file.DeletedAt ? (
        mayChange && (
          <Button variant="default" size="xs" loading={restore.isPending} onClick={() => restore.mutate(versioned)}>
            Restore
          </Button>
        )
      ) : (
        <Group gap={0} wrap="nowrap">
          <ActionIcon aria-label={`Download ${file.Name}`} onClick={() => saveFile(file)}>
            <Download />
          </ActionIcon>
          {mayChange && (
            <Menu>
              <Menu.Target>
                <ActionIcon aria-label={`Actions for ${file.Name}`}>
                  <Ellipsis />
                </ActionIcon>
              </Menu.Target>
              <Menu.Dropdown>
                <Menu.Item leftSection={<Pencil />} onClick={() => setOpen("edit")}>
                  Rename or restrict
                </Menu.Item>
                <Menu.Item leftSection={<Trash2 />} color="red" onClick={() => remove.mutate(versioned)}>
                  Delete
                </Menu.Item>
              </Menu.Dropdown>
            </Menu>
          )}
        </Group>
      )}
      {open === "preview" && (
        <Modal opened title={file.Name} size="auto" onClose={close}>
          <Picture id={file.Id} alt={file.Name} style={{ display: "block", maxWidth: "100%", maxHeight: "65vh", margin: "auto" }} />
        </Modal>
      )}
      {open === "edit" && <FileDialog file={file} onClose={close} />}
    </li>
  );
}

function FileDialog({ file, onClose }: { file: Attachment; onClose: () => void }) {
  const hasRoles = Boolean(useSession().me.RoleIds?.length);
  // A change that someone makes meanwhile is refused, and never undone unseen.
  const [{ RowVersion }] = useState(file);
  const [Name, setName] = useInputState(file.Name);
  const [Roles, setRoles] = useState(file.Roles ?? []);
  const save = useWrite("attachments.update", { inline: true, onSuccess: onClose });
  return (
    <Modal opened title="Edit the file" onClose={onClose}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          event.stopPropagation();
          save.mutate({ id: file.Id, body: { RowVersion, Name, Roles } });
        }}
      >
        <Stack>
          <TextInput data-autofocus required label="Name" value={Name} onChange={setName} />
          {hasRoles && (
            <PrincipalsPicker
              kind="roles"
              label="Visible to"
              placeholder="Everyone who sees this page"
              description="With roles, only their holders and administrators see it."
              value={Roles}
              onChange={setRoles}
            />
          )}
          <ErrorAlert error={save.error} />
          <Group justify="end" gap="xs">
            <Button variant="default" onClick={onClose}>
              Cancel
            </Button>
            <Button type="submit" loading={save.isPending}>
              Save
            </Button>
          </Group>
        </Stack>
      </form>
    </Modal>
  );
}
