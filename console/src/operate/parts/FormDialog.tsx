import { Button, Group, Modal, Stack } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { confirm } from "@/ui/confirm";
import { ErrorAlert } from "@/ui/ErrorAlert";
import { Guard } from "./Guard";

interface FormDialogProps {
  title: string;
  /** The verb on the button. */
  action: string;
  danger?: boolean;
  size?: "md" | "lg";
  draft: { dirty: boolean; getValues: () => object };
  write: { isPending: boolean; error: unknown };
  onSubmit: () => void;
  onClose: () => void;
  children: ReactNode;
}

/** A form in a dialog, which asks before it drops what was typed. */
export function FormDialog({ title, action, danger, size, draft, write, onSubmit, onClose, children }: FormDialogProps) {
  const [asking, setAsking] = useState(false);
  async function leave() {
    if (write.isPending) return;
    if (!draft.dirty) return onClose();
    setAsking(true);
    const agreed = await confirm({ title: "Discard what you have entered?", action: "Discard", danger: true });
    setAsking(false);
    if (agreed) onClose();
  }
  return (
    <Modal opened title={title} size={size} closeOnEscape={!asking} trapFocus={!asking} onClose={() => void leave()}>
      {draft.dirty && <Guard />}
      <form
        onSubmit={(event) => {
          event.preventDefault();
          onSubmit();
        }}
      >
        <Stack gap="sm">
          {children}
          <ErrorAlert error={write.error} besides={draft} />
          <Group justify="end" gap="xs" mt="xs">
            <Button variant="default" onClick={() => void leave()}>
              Cancel
            </Button>
            <Button type="submit" color={danger ? "red" : undefined} loading={write.isPending}>
              {action}
            </Button>
          </Group>
        </Stack>
      </form>
    </Modal>
  );
}
