import { Button, Fieldset, Group, Paper, Stack, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { notify, problemsOf, refresh } from "@/api";
import { ErrorAlert } from "@/ui/ErrorAlert";
import { Guard } from "./Guard";
import classes from "./parts.module.css";
import type { Draft } from "./useDraft";

interface DraftFormProps<T extends object> {
  draft: Draft<T>;
  save: () => Promise<unknown>;
  readOnly?: boolean;
  children: ReactNode;
}

/** A form within a page. Its buttons appear, and stay in sight, once it has changes. */
export function DraftForm<T extends object>({ draft, save, readOnly, children }: DraftFormProps<T>) {
  const saving = useMutation({
    mutationFn: () => save().finally(() => refresh()), // After a conflict too, so that the next try has the new version.
    onSuccess() {
      draft.reset();
      notify("Saved.");
    },
    onError: (error) => draft.setErrors(Object.fromEntries(problemsOf(error).map(({ Field = "", Message }) => [Field, Message]))),
  });
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        if (draft.dirty && !saving.isPending) saving.mutate();
      }}
    >
      <Fieldset variant="unstyled" disabled={readOnly} miw={0} m={0}>
        <Stack gap="xl">{children}</Stack>
      </Fieldset>
      {draft.dirty && (
        <Paper withBorder shadow="md" p="xs" mt="lg" className={classes.saveBar}>
          <Guard />
          <Stack gap="xs">
            <ErrorAlert error={saving.error} besides={draft} />
            <Group gap="xs" wrap="nowrap">
              <Text component="output" flex={1} pl={4}>
                {draft.overtaken.length > 0
                  ? "Someone else has changed what you are editing. Saving replaces their change."
                  : saving.error
                    ? "Not saved"
                    : "Unsaved changes"}
              </Text>
              <Button
                variant="default"
                onClick={() => {
                  draft.reset();
                  saving.reset();
                }}
              >
                Discard
              </Button>
              <Button type="submit" loading={saving.isPending}>
                Save
              </Button>
            </Group>
          </Stack>
        </Paper>
      )}
    </form>
  );
}
