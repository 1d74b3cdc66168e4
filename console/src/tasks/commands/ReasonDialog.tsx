import { Alert, Radio, Stack, Text, Textarea } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { use, useState } from "react";
import { useFormat } from "@/auth/session";
import { labelOf } from "@/format/labels";
import { ErrorAlert } from "@/ui/ErrorAlert";
import { FormDialog } from "@/ui/FormDialog";
import { errorAt } from "@/work/problems";
import { HasUnsaved } from "@/work/unsaved";
import { commands } from "./catalog";
import { type DialogProps, useSending } from "./dialog";

/** Asks for a command's reason or outcome, and a comment. */
export function ReasonDialog(props: DialogProps) {
  const {
    action,
    option: { Choices = [], ReasonRequired },
    options: { Postponement },
    title,
    onClose,
  } = props;
  const format = useFormat();
  const [chosen, setChosen] = useState(Choices.length === 1 ? Choices[0]?.Key : undefined);
  const [Comment, setComment] = useInputState("");
  const sending = useSending(props);
  const member = action === "Complete" ? "Outcome" : "ReasonKey";
  const wouldLose = use(HasUnsaved) && (action === "Complete" || action === "Cancel");
  const needsComment = Choices.length > 0 ? Choices.find(({ Key }) => Key === chosen)?.NeedsComment : ReasonRequired;
  return (
    <FormDialog
      title={title}
      action={commands[action].label}
      danger={action === "Cancel"}
      dirty={Comment !== ""}
      busy={sending.isPending}
      disabled={wouldLose}
      onSubmit={() => sending.mutate({ [member]: chosen, Comment })}
      onClose={onClose}
    >
      {wouldLose && (
        <Alert color="yellow">
          A form of this task has changes that are not saved. Save or discard them first, since a finished task cannot be edited.
        </Alert>
      )}
      {action === "Postpone" && Postponement && (
        <Text>
          It comes back by itself after {format.duration(Postponement.Seconds * 1000)}. Postponements left, with this one:{" "}
          {Postponement.Attempts}.
        </Text>
      )}
      {Choices.length > 0 && (
        <Radio.Group
          label={action === "Complete" ? "Outcome" : "Reason"}
          withAsterisk
          value={chosen ?? null}
          onChange={setChosen}
          error={errorAt(sending.error, member)}
        >
          <Stack gap="xs" my={4}>
            {Choices.map((choice) => (
              <Radio key={choice.Key} value={choice.Key} label={labelOf(choice)} />
            ))}
          </Stack>
        </Radio.Group>
      )}
      <Textarea
        label="Comment"
        autosize
        minRows={3}
        maxLength={4000}
        withAsterisk={needsComment}
        value={Comment}
        onChange={setComment}
        error={errorAt(sending.error, "Comment")}
      />
      <ErrorAlert error={sending.error} besides={{ getValues: () => ({ Comment, ...(Choices.length > 0 && { [member]: chosen }) }) }} />
    </FormDialog>
  );
}
