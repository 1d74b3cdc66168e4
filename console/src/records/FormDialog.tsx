import { Button, Group, Modal, type ModalProps, Stack } from "@mantine/core";
import { type ReactNode, type SyntheticEvent, useEffect, useState } from "react";

interface FormDialogProps {
  title: string;
  /** The verb on the button. */
  action: string;
  busy: boolean;
  disabled?: boolean;
  danger?: boolean;
  size?: ModalProps["size"];
  onSubmit: (event: SyntheticEvent) => void;
  onClose: () => void;
  children: ReactNode;
}

/** A form in a dialog. A stray click beside it, or the Escape that closes one of its lists, loses no typing. */
export function FormDialog({ title, action, busy, disabled, danger, size, onSubmit, onClose, children }: FormDialogProps) {
  const [opener] = useState(() => document.activeElement as HTMLElement | null);
  useEffect(() => () => opener?.focus(), [opener]);
  const close = () => !busy && onClose();
  return (
    <Modal opened title={title} size={size} yOffset={size ? "4dvh" : "12vh"} onClose={close} closeOnClickOutside={false}>
      <form
        noValidate
        onSubmit={(event) => {
          event.preventDefault();
          if (!busy && !disabled) onSubmit(event);
        }}
      >
        <Stack>
          {children}
          <Group justify="end" gap="xs">
            <Button variant="default" disabled={busy} onClick={close}>
              Cancel
            </Button>
            <Button type="submit" color={danger ? "red" : undefined} loading={busy} disabled={disabled}>
              {action}
            </Button>
          </Group>
        </Stack>
      </form>
    </Modal>
  );
}
