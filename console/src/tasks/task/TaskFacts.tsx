import { useRead } from "@/api";
import { useFormat } from "@/auth/session";
import { labelOf } from "@/format/labels";
import { UserName } from "@/people/PrincipalName";
import { Moment } from "@/ui/Moment";
import { Fact } from "@/work/Details";
import { Due } from "@/work/Due";
import type { Action } from "../commands/catalog";
import { ContextLink, QueueName, type Task, WorkerName } from "../parts";

/** `editing` gives what opens a command's dialog, or false if the user may not give it. */
export function TaskFacts({ task, editing }: { task: Task; editing: (action: Action) => (() => void) | false }) {
  const format = useFormat();
  const definition = useRead("tasks.outlines", {}).data?.Items.find(({ Key }) => Key === task.Definition);
  const worker = (id: string | null | undefined) => id && <WorkerName id={id} />;
  const rank = editing("ChangeRank");
  return (
    <>
      <Fact label="Kind">{labelOf(definition ?? { Key: task.Definition })}</Fact>
      <Fact label="About" onEdit={editing("ChangeContext")}>
        {task.Context && <ContextLink context={task.Context} />}
      </Fact>
      <Fact label="Queue" onEdit={editing("Transfer")}>
        {task.Queue && <QueueName queue={task.Queue} />}
      </Fact>
      <Fact label="Executor" onEdit={editing("AssignExecutor")}>
        {worker(task.ExecutorWorkerId)}
      </Fact>
      <Fact label="Responsible" onEdit={editing("AssignResponsible")}>
        {worker(task.ResponsibleWorkerId)}
      </Fact>
      <Fact label="Owner" onEdit={editing("AssignOwner")}>
        {worker(task.OwnerWorkerId)}
      </Fact>
      <Fact label="Due" onEdit={editing("ChangeDueDate")}>
        {task.DueAt && <Due at={task.DueAt} finished={Boolean(task.FinishedAt)} exact />}
      </Fact>
      <Fact label="Priority" onEdit={editing("ChangePriority")}>
        {format.number(task.Priority as string)}
        {task.SubPriority !== "0" && `, then ${format.number(task.SubPriority as string)}`}
      </Fact>
      <Fact label="Rank" onEdit={rank}>
        {rank && format.number((task.QueueManualRank as string | null) ?? "0")}
      </Fact>
      <Fact label="Created by">
        <UserName id={task.CreatedBy} />
      </Fact>
      <Fact label="Created">
        <Moment at={task.CreatedAt} exact />
      </Fact>
    </>
  );
}
