import { Button, Group, Modal, Stack, Text, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { refresh } from "@/api";
import type { Question } from "./confirm";
import { ErrorAlert } from "./ErrorAlert";
import { useFocusReturn } from "./focus";

export default function ConfirmDialog({ question, onAnswer }: { question: Question; onAnswer: (confirmed: boolean) => void }) {
  const [reason, setReason] = useInputState("");
  useFocusReturn();
  const run = useMutation({
    mutationFn: async () => await question.run?.(reason.trim()),
    onSuccess() {
      onAnswer(true);
      if (question.run) void refresh();
    },
  });
  const cancel = () => !run.isPending && onAnswer(false);
  return (
    <Modal opened title={question.title} onClose={cancel} zIndex={250}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          run.mutate();
        }}
      >
        <Stack>
          {question.message && <Text component="div">{question.message}</Text>}
          {question.reason && (
            <TextInput
              data-autofocus
              label="Reason"
              required={question.reason === "required"}
              maxLength={1000}
              value={reason}
              onChange={setReason}
            />
          )}
          <ErrorAlert error={run.error} />
          <Group justify="end" gap="xs">
            <Button variant="default" data-autofocus onClick={cancel}>
              Cancel
            </Button>
            <Button type="submit" color={question.danger ? "red" : undefined} loading={run.isPending}>
              {question.action}
            </Button>
          </Group>
        </Stack>
      </form>
    </Modal>
  );
}
