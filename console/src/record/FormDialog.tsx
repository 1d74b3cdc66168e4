import { Button, Group, Modal, Stack } from "@mantine/core";
import type { ReactNode } from "react";
import type { Values } from "@/api";
import { ValuesForm, type ValuesFormState } from "@/fields";
import { confirm } from "@/ui/confirm";
import { focusFirst } from "./focus";

interface FormDialogProps {
  title: string;
  /** The verb on the button. */
  action: string;
  form: ValuesFormState;
  size?: number;
  onSave: (changed: Values) => unknown;
  onClose: () => void;
  before?: ReactNode;
}

/** A form in a dialog, which asks before it drops what was typed. */
export function FormDialog({ title, action, form, size = 520, onSave, onClose, before }: FormDialogProps) {
  async function close() {
    if (form.saving) return;
    if (!form.dirty || (await confirm({ title: "Discard your changes?", action: "Discard changes", danger: true }))) onClose();
  }
  return (
    <Modal opened title={title} size={size} onClose={() => void close()} closeOnEscape={!form.dirty}>
      <form ref={focusFirst} onSubmit={form.onSubmit(onSave)} noValidate>
        <Stack>
          {before}
          <ValuesForm form={form} layout={[{ Columns: 1, Fields: form.fields.map(({ Key }) => Key) }]} />
          <Group justify="end" gap="xs">
            <Button variant="default" onClick={() => (form.saving ? undefined : onClose())}>
              Cancel
            </Button>
            <Button type="submit" loading={form.saving}>
              {action}
            </Button>
          </Group>
        </Stack>
      </form>
    </Modal>
  );
}
