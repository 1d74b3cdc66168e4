import { Checkbox, Text, TextInput } from "@mantine/core";
import { useWrite } from "@/api";
import { FormDialog } from "../parts/FormDialog";
import { useDraft } from "../parts/useDraft";
import type { Saga } from "./SagaState";

export function CancelSaga({ type, id, saga, onClose }: { type: string; id: string; saga: Saga; onClose: () => void }) {
  const draft = useDraft({ Reason: "", Force: false });
  const cancel = useWrite("sagas.cancel", { form: draft, done: "The saga is cancelled.", onSuccess: onClose });
  const undoing = saga.Status === "Compensating";
  return (
    <FormDialog
      title={`Cancel ${id}?`}
      action={draft.values.Force ? "End it now" : "Undo and fail"}
      danger
      draft={draft}
      write={cancel}
      onClose={onClose}
      onSubmit={() => cancel.mutate({ type, id, body: draft.values })}
    >
      <Text>
        {undoing
          ? "Its steps are being undone already, so only force changes anything."
          : "The steps that it has done are undone, and then it fails."}
      </Text>
      <TextInput data-autofocus label="Reason" required {...draft.input("Reason")} />
      <Checkbox
        label="Force"
        required={undoing}
        description="Ends it at once, and undoes nothing more. You must then put right by hand what its steps did."
        {...draft.check("Force")}
      />
    </FormDialog>
  );
}
