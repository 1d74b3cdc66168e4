import { Text, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useState } from "react";
import { call } from "@/api";
import { FormDialog } from "@/ui/FormDialog";
import { useCounted } from "../words";
import { type BulkProps, useBulk } from "./useBulk";

const steps = {
  Archive: {
    name: "records.archive",
    done: "Archived",
    effect: "Archived records leave the lists and cannot be edited, until they are restored.",
  },
  Restore: { name: "records.restore", done: "Restored", effect: "Restored records come back into the lists, and can be edited again." },
  Delete: { name: "records.delete", done: "Deleted", effect: "Deleted records are gone for good, with their comments and files." },
} as const;

export function LifecycleDialog({ step, ...props }: BulkProps & { step: keyof typeof steps }) {
  const { entity: key, records, onClose } = props;
  const { name, done, effect } = steps[step];
  const counted = useCounted();
  const bulk = useBulk(props, done);
  const [reason, setReason] = useInputState("");
  const [tried, setTried] = useState(false);
  const Reason = reason.trim();
  function submit() {
    setTried(true);
    if (Reason) void bulk.each(({ Id, RowVersion }) => call(name, { key, id: Id, body: { RowVersion, Reason } }));
  }
  return (
    <FormDialog
      title={`${step} ${counted(records.length)}`}
      action={step}
      danger={step === "Delete"}
      busy={bulk.busy}
      onSubmit={submit}
      onClose={onClose}
    >
      <Text>{effect}</Text>
      <TextInput
        label="Reason"
        withAsterisk
        maxLength={1000}
        value={reason}
        onChange={setReason}
        error={tried && !Reason && "The history needs a reason."}
      />
      {bulk.status}
    </FormDialog>
  );
}
