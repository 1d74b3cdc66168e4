import { useState } from "react";
import { useRead } from "@/api";
import type { Field } from "@/fields";
import { ValuesDialog } from "@/fields/ValuesDialog";
import { ErrorAlert } from "@/ui/ErrorAlert";
import { FormDialog } from "@/ui/FormDialog";
import { type About, ContextInput } from "../ContextInput";
import { members, needed, type Task } from "../parts";
import { AssigneeDialog } from "./AssigneeDialog";
import { type Action, commands } from "./catalog";
import { type DialogProps, useSending } from "./dialog";
import { ReasonDialog } from "./ReasonDialog";
import type { Asked } from "./useCommands";

interface CommandDialogProps {
  asked: Asked;
  carryOut: (task: Task, action: Action, members: object) => Promise<unknown>;
  onClose: () => void;
}

const dialogs = { reason: ReasonDialog, assignee: AssigneeDialog, values: MembersDialog, context: ContextDialog };

export default function CommandDialog({ asked, carryOut, onClose }: CommandDialogProps) {
  const { action } = asked;
  const read = useRead("tasks.get", { id: asked.task.Id }).data;
  const task = read && Number(read.RowVersion) > Number(asked.task.RowVersion) ? read : asked.task;
  const { label, asks = "reason" } = commands[action];
  const Dialog = dialogs[asks];
  return (
    <Dialog {...asked} task={task} title={`${label}: ${task.Number}`} save={(given) => carryOut(task, action, given)} onClose={onClose} />
  );
}

function MembersDialog({ task, action, options, title, save, onClose }: DialogProps) {
  const fields: Partial<Record<Action, Field[]>> = {
    EditDetails: [...needed(members.Subject, options.Subject), members.Description],
    ChangeDueDate: needed(members.DueAt, options.DueAt),
    ChangePriority: [members.Priority, members.SubPriority],
    ChangeRank: [members.QueueManualRank],
  };
  // To the host, null means "as it was" for these.
  const cleared: Record<string, string> = { Subject: "", Description: "", Priority: "0", SubPriority: "0" };
  return (
    <ValuesDialog
      title={title}
      fields={fields[action] ?? []}
      stored={task}
      save={(changed) => save(Object.fromEntries(Object.entries(changed).map(([key, value]) => [key, value ?? cleared[key]])))}
      onClose={onClose}
    />
  );
}

function ContextDialog(props: DialogProps) {
  const { task, options, title, onClose } = props;
  const entities = options.Contexts ?? [];
  const [about, setAbout] = useState<About>({ Entity: task.Context?.Entity ?? entities[0] ?? "", Id: task.Context?.Id });
  const sending = useSending(props);
  return (
    <FormDialog
      title={title}
      action="Save"
      dirty={false}
      busy={sending.isPending}
      onSubmit={() => sending.mutate({ Context: about.Id ? about : null })}
      onClose={onClose}
    >
      <ContextInput
        entities={entities}
        of={{ id: task.Id }}
        withAsterisk={options.Context === "Required"}
        description={task.Context?.Masked && "It is now about a record that is hidden from you. Saving replaces that."}
        value={about}
        onChange={setAbout}
      />
      <ErrorAlert error={sending.error} />
    </FormDialog>
  );
}
