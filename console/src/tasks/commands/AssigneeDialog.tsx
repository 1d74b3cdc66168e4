import { Checkbox, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useState } from "react";
import { useRead } from "@/api";
import { labelOf } from "@/format/labels";
import { ErrorAlert } from "@/ui/ErrorAlert";
import { FormDialog } from "@/ui/FormDialog";
import { type Choice, Picker } from "@/ui/Picker";
import { errorAt } from "@/work/problems";
import { useQueues } from "../parts";
import { type Action, commands } from "./catalog";
import { type DialogProps, useSending } from "./dialog";

/** Gives a task to another worker or queue, or to nobody. */
export function AssigneeDialog(props: DialogProps) {
  const { task, action, option, title, onClose } = props;
  const [Search, setSearch] = useState("");
  const [chosen, setChosen] = useState<Choice>();
  const [Reason, setReason] = useInputState("");
  const [nobody, setNobody] = useInputState(false);
  const [override, setOverride] = useInputState(false);
  const sending = useSending(props);
  const found = useRead("tasks.assignees", { id: task.Id, Action: action, Search }, { keepPrevious: true });
  const overseen = useQueues().find(({ Key, CanViewWorkload }) => Key === task.Queue && CanViewWorkload);
  const loads = useRead("tasks.workload", overseen && action === "AssignExecutor" ? { key: overseen.Key } : null).data?.Items;
  const loadOf = (id: string | undefined) => loads?.find(({ WorkerId }) => WorkerId === id);

  const choices = (found.data?.Items ?? []).map((one): Choice => {
    const load = loadOf(one.Key);
    const limit = load?.Profile.MaxAssigned;
    return { id: one.Key, label: labelOf(one), hint: load && `has ${load.Assigned}${limit == null ? "" : ` of ${limit}`}` };
  });
  const load = loadOf(chosen?.id);
  const overridable = !nobody && load?.Profile.AllowOverride && load.Assigned >= (load.Profile.MaxAssigned ?? Infinity);
  const overriding = Boolean(overridable) && override;
  const clearable: Partial<Record<Action, unknown>> = {
    AssignExecutor: task.ExecutorWorkerId,
    AssignOwner: task.OwnerWorkerId,
    AssignResponsible: task.Mode === "Queue" && task.ResponsibleWorkerId,
  };
  const member = action === "Transfer" ? "Queue" : "WorkerId";
  const whom = nobody ? { ClearAssignment: true } : { [member]: chosen?.id, CapacityOverride: overriding || undefined };
  return (
    <FormDialog
      title={title}
      action={commands[action].label.startsWith("Change") ? "Save" : commands[action].label}
      dirty={Reason !== ""}
      busy={sending.isPending}
      disabled={!chosen && !nobody}
      onSubmit={() => sending.mutate({ ...whom, Reason })}
      onClose={onClose}
    >
      <Picker
        label={action === "Transfer" ? "Queue" : "Worker"}
        disabled={nobody}
        error={errorAt(sending.error, member)}
        chosen={chosen && !nobody ? [chosen] : []}
        choices={choices}
        loading={found.isFetching}
        failure={found.error}
        onSearch={setSearch}
        onChange={([id]) => setChosen(choices.find((choice) => choice.id === id))}
      />
      {Boolean(clearable[action]) && <Checkbox label="Leave it with nobody" checked={nobody} onChange={setNobody} />}
      {overridable && (
        <Checkbox
          label="Go past this worker's limit"
          description="They have as many tasks as their profile allows. The history records it."
          checked={override}
          onChange={setOverride}
        />
      )}
      <TextInput
        label="Reason"
        withAsterisk={option.ReasonRequired || overriding}
        value={Reason}
        onChange={setReason}
        error={errorAt(sending.error, "Reason")}
      />
      <ErrorAlert error={sending.error} besides={{ getValues: () => ({ Reason, [member]: chosen }) }} />
    </FormDialog>
  );
}
