import { Button, Group, Modal, Stack } from "@mantine/core";
import { type ReactNode, type SyntheticEvent, useState } from "react";
import { confirmDiscard } from "./confirm";
import { focusFirst, useFocusReturn } from "./focus";
import classes from "./parts.module.css";

interface FormDialogProps {
  title: string;
  /** The verb on the button. */
  action: string;
  /** Whether closing would lose something. By default that is so once anything is typed. */
  dirty?: boolean;
  busy: boolean;
  disabled?: boolean;
  danger?: boolean;
  /** The width in pixels. */
  size?: number;
  onSubmit: (event: SyntheticEvent) => void;
  onClose: () => void;
  children: ReactNode;
}

/** A form in a dialog, which is open for as long as it is rendered. Escape or a stray click loses no typing. */
export function FormDialog({ title, action, dirty, busy, disabled, danger, size = 480, onSubmit, onClose, children }: FormDialogProps) {
  useFocusReturn();
  const [typed, setTyped] = useState(false);
  const guarded = dirty ?? typed;
  async function close() {
    if (!busy && (!guarded || (await confirmDiscard()))) onClose();
  }
  return (
    <Modal
      opened
      title={title}
      size={size}
      yOffset="8dvh"
      zIndex={220}
      onClose={() => void close()}
      closeOnEscape={!guarded}
      closeOnClickOutside={!guarded}
    >
      <form
        ref={focusFirst}
        noValidate
        onInput={() => setTyped(true)}
        onSubmit={(event) => {
          event.preventDefault();
          event.stopPropagation();
          if (!busy && !disabled) onSubmit(event);
        }}
      >
        <Stack>
          {children}
          <Group justify="end" gap="xs" className={classes.dialogButtons}>
            <Button variant="default" disabled={busy} onClick={onClose}>
              {action.startsWith("Cancel") ? "Not now" : "Cancel"}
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
