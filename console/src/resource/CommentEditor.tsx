import { Box, Button, CloseButton, FileButton, Group, Pill, Stack, Switch } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { Paperclip } from "lucide-react";
import { type KeyboardEvent, useEffect, useRef, useState } from "react";
import { refresh } from "@/api";
import { useSession } from "@/auth/session";
import { PrincipalName } from "@/people/PrincipalName";
import { PrincipalsPicker } from "@/people/PrincipalPicker";
import { ErrorAlert } from "@/ui/ErrorAlert";
import { MarkdownEditor } from "@/ui/MarkdownEditor";
import { useUpload } from "@/ui/useUpload";
import type { Draft, SetDraft } from "./draft";
import { FileLink } from "./FileLink";
import { Mentioning } from "./Mentioning";
import { type Owner, ownerQuery } from "./owner";
import classes from "./resource.module.css";

export interface Setting {
  owner: Owner;
  /** Who has written here so far. */
  people: string[];
  mayAttach: boolean;
}

interface CommentEditorProps {
  label: string;
  action: string;
  setting: Setting;
  draft: Draft;
  onChange: SetDraft;
  onSave: () => Promise<unknown>;
  onCancel?: () => void;
}

/** Writes or edits a comment. It is no form element, so that it can stand inside one. */
export function CommentEditor({ label, action, setting, draft, onChange, onSave, onCancel }: CommentEditorProps) {
  const { me } = useSession();
  const ownRoles = me.RoleIds ?? [];
  const placement = setting.mayAttach ? { ...ownerQuery(setting.owner), Roles: draft.roles } : undefined;
  const { send, status, busy } = useUpload(placement);
  const [addingPicture, setAddingPicture] = useState(false);
  const save = useMutation({ mutationFn: onSave, onSuccess: () => refresh(["comments", "attachments", "activity"]) });
  const set = (change: Partial<Draft>) => onChange((was) => ({ ...was, ...change }));
  const forNobody = draft.roles?.length === 0;
  const ready = (draft.text.trim() !== "" || draft.files.length > 0) && !forNobody && !busy && !addingPicture && !save.isPending;

  const frame = useRef<HTMLDivElement>(null);
  const wantsFocus = onCancel ? "editing" : draft.quote?.Id;
  useEffect(() => {
    if (wantsFocus) frame.current?.querySelector("textarea")?.focus();
  }, [wantsFocus]);

  async function attach(files: File[]) {
    for (const file of files) {
      const uploaded = await send(file);
      if (uploaded) onChange((was) => ({ ...was, files: [...was.files, uploaded] }));
    }
  }
  const mention = (UserId: string, text: string) =>
    onChange((was) => ({ ...was, text, relations: [...was.relations.filter((other) => other.UserId !== UserId), { UserId }] }));
  function saveByKey(event: KeyboardEvent) {
    if (event.key !== "Enter" || !(event.metaKey || event.ctrlKey)) return;
    event.preventDefault();
    event.stopPropagation();
    if (ready) save.mutate();
  }

  return (
    <Stack ref={frame} gap={6} onKeyDown={saveByKey}>
      {draft.quote && (
        <Group wrap="nowrap" justify="space-between">
          <blockquote className={classes.quote}>
            <PrincipalName kind="users" id={draft.quote.CreatedBy} />: {draft.quote.Excerpt}
          </blockquote>
          <CloseButton size="sm" aria-label="Remove the quote" onClick={() => set({ quote: undefined })} />
        </Group>
      )}
      <Mentioning people={setting.people} onMention={mention}>
        <MarkdownEditor
          aria-label={label}
          placeholder={draft.roles ? "Write an internal note…" : "Write a comment. Type @ to mention someone."}
          value={draft.text}
          onChange={(text) => set({ text })}
          pictures={placement}
          onUploading={setAddingPicture}
        />
      </Mentioning>
      {draft.relations.some(({ UserId }) => UserId) && (
        <Group gap={6}>
          {draft.relations.map(
            (relation) =>
              relation.UserId && (
                <Pill
                  key={relation.UserId}
                  withRemoveButton
                  removeButtonProps={{ "aria-label": "Remove the mention", "aria-hidden": false, tabIndex: 0 }}
                  onRemove={() => set({ relations: draft.relations.filter((other) => other !== relation) })}
                >
                  @<PrincipalName kind="users" id={relation.UserId} />
                </Pill>
              ),
          )}
        </Group>
      )}
      {draft.files.map((file) => (
        <Group key={file.Id} gap="xs" wrap="nowrap">
          <FileLink file={file} />
          <CloseButton
            size="sm"
            aria-label={`Remove ${file.Name}`}
            onClick={() => set({ files: draft.files.filter((other) => other !== file) })}
          />
        </Group>
      ))}
      {status}
      {draft.roles && (
        <PrincipalsPicker
          kind="roles"
          label="Visible to"
          description="Administrators see it too."
          error={forNobody && "Choose at least one role."}
          value={draft.roles}
          onChange={(roles) => set({ roles })}
        />
      )}
      <ErrorAlert error={save.error} />
      <Group gap="xs">
        {placement && (
          <FileButton multiple onChange={(files) => void attach(files)} inputProps={{ "aria-label": "Files of the comment" }}>
            {(props) => (
              <Button {...props} variant="subtle" color="gray" size="xs" px={6} leftSection={<Paperclip size={14} />}>
                Attach
              </Button>
            )}
          </FileButton>
        )}
        {ownRoles.length > 0 && (
          <Switch
            size="xs"
            label="Internal note"
            checked={Boolean(draft.roles)}
            onChange={({ currentTarget }) => set({ roles: currentTarget.checked ? ownRoles : undefined })}
          />
        )}
        <Box flex={1} />
        {onCancel && (
          <Button variant="default" size="xs" onClick={onCancel}>
            Cancel
          </Button>
        )}
        <Button size="xs" disabled={!ready && !save.isPending} loading={save.isPending} onClick={() => save.mutate()}>
          {action}
        </Button>
      </Group>
    </Stack>
  );
}
