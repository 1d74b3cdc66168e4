import { Button, Group, Modal, Stack } from "@mantine/core";
import { type ReactNode, type SyntheticEvent, useEffect, useState } from "react";

interface SubmitDialogProps {
  title: string;
  /** The verb on the button. */
  action: string;
  /** While something is typed, only the buttons close it. */
  dirty: boolean;
  saving: boolean;
  disabled?: boolean;
  danger?: boolean;
  wide?: boolean;
  onSubmit: (event: SyntheticEvent) => void;
  onClose: () => void;
  children: ReactNode;
}

/** Tells the dialog where the focus is to go. */
function markFirstInput(form: HTMLFormElement | null) {
  form
    ?.querySelector("input:not([type=hidden], [readonly], .mantine-SegmentedControl-input), textarea")
    ?.setAttribute("data-autofocus", "");
}

/** A form in a dialog, which is open for as long as it is rendered. */
export function SubmitDialog({ title, action, dirty, saving, disabled, danger, wide, onSubmit, onClose, children }: SubmitDialogProps) {
  const [opener] = useState(() => document.activeElement as HTMLElement | null);
  useEffect(() => () => opener?.focus(), [opener]);
  return (
    <Modal
      opened
      title={title}
      size={wide ? 640 : "md"}
      yOffset="8vh"
      zIndex={220}
      onClose={onClose}
      closeOnEscape={!dirty}
      closeOnClickOutside={!dirty}
    >
      <form
        ref={markFirstInput}
        noValidate
        onSubmit={(event) => {
          event.preventDefault();
          event.stopPropagation();
          onSubmit(event);
        }}
      >
        <Stack>
          {children}
          <Group
            justify="end"
            gap="xs"
            pos="sticky"
            bottom={0}
            m="-md"
            mt={-8}
            p="md"
            pt="xs"
            bg="var(--mantine-color-body)"
            style={{ zIndex: 2 }}
          >
            <Button variant="default" onClick={onClose}>
              Not now
            </Button>
            <Button type="submit" color={danger ? "red" : undefined} loading={saving} disabled={disabled}>
              {action}
            </Button>
          </Group>
        </Stack>
      </form>
    </Modal>
  );
}
