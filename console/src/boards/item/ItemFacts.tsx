import { useState } from "react";
import { type Assignment, call, useRead, useWrite } from "@/api";
import { type Field, FieldValue, isEmpty } from "@/fields";
import { ValuesDialog } from "@/fields/ValuesDialog";
import { labelOf } from "@/format/labels";
import { UserName } from "@/people/PrincipalName";
import { ErrorAlert } from "@/ui/ErrorAlert";
import { FormDialog } from "@/ui/FormDialog";
import { Moment } from "@/ui/Moment";
import { StatusBadge } from "@/ui/StatusBadge";
import { Fact } from "@/work/Details";
import { Due } from "@/work/Due";
import { type BoardItem, cycleOf, statusOf, toneOf, useBoard } from "../board";
import { choiceField } from "../itemFields";
import { ItemPicker } from "../ItemPicker";
import { ItemLink } from "./ItemLink";

interface ItemFactsProps {
  item: BoardItem;
  editable: boolean;
  assignable: boolean;
  onEditDue: () => void;
}

export function ItemFacts({ item, editable, assignable, onEditDue }: ItemFactsProps) {
  const board = useBoard();
  const [changing, setChanging] = useState<string>();
  const close = () => setChanging(undefined);
  const status = statusOf(board, item.Status);
  const duties = board.fields.filter(({ Type }) => Type === "Responsibility");
  const duty = duties.find(({ Key }) => Key === changing);
  return (
    <>
      <Fact label="Status">
        <StatusBadge tone={toneOf(status)}>{labelOf(status)}</StatusBadge>
      </Fact>
      <Fact label={item.ClosedAt ? "Closed" : "Entered"}>
        <Moment at={item.ClosedAt ?? item.EnteredAt} />
      </Fact>
      {duties.map((field) => (
        <Fact key={field.Key} label={labelOf(field)} onEdit={assignable && (() => setChanging(field.Key))}>
          {!isEmpty(item.Values?.[field.Key]) && <FieldValue field={field} value={item.Values?.[field.Key]} />}
        </Fact>
      ))}
      <Fact label="Due" onEdit={editable && onEditDue}>
        {item.DueAt && <Due at={item.DueAt} finished={Boolean(item.ClosedAt)} exact />}
      </Fact>
      <Fact label="Cycle" onEdit={editable && board.openCycles.length > 0 && (() => setChanging("Cycle"))}>
        {item.Cycle && labelOf(cycleOf(board, item.Cycle))}
      </Fact>
      <Fact label="Parent" onEdit={editable && (() => setChanging("Parent"))}>
        {item.Parent && <ItemLink value={item.Parent} />}
      </Fact>
      <Fact label="Pass">{item.Run > 1 && item.Run}</Fact>
      <Fact label="Added by">{item.CreatedBy && <UserName id={item.CreatedBy} />}</Fact>
      <Fact label="Added">{item.CreatedAt && <Moment at={item.CreatedAt} exact />}</Fact>
      {duty && <AssignDialog item={item} field={duty} onClose={close} />}
      {changing === "Parent" && <ParentDialog item={item} onClose={close} />}
      {changing === "Cycle" && (
        <ValuesDialog
          title={`Put ${item.Number} in a cycle`}
          fields={[choiceField("Cycle", board.openCycles)]}
          stored={{ Cycle: item.Cycle }}
          save={({ Cycle }) =>
            call("items.assignCycle", {
              key: board.Key,
              id: item.Id,
              body: { RowVersion: item.RowVersion, Cycle: (Cycle as string | null) ?? "" },
            })
          }
          onClose={close}
        />
      )}
    </>
  );
}

function AssignDialog({ item, field, onClose }: { item: BoardItem; field: Field; onClose: () => void }) {
  const args = { key: useBoard().Key, id: item.Id };
  const assignments = useRead("items.responsibilities", args).data;
  if (!assignments) return null;
  // Those that begin later are among these, though not in the item's values, and must not be lost.
  const current = assignments.Items.filter(({ Responsibility, Closed }) => Responsibility === field.Key && !Closed).map(
    ({ UserId, GroupId, EffectiveFrom, EffectiveTo }): Assignment => ({ UserId, GroupId, EffectiveFrom, EffectiveTo }),
  );
  return (
    <ValuesDialog
      title={`Assign ${item.Number}`}
      action="Assign"
      fields={[
        { ...field, Key: "Subjects", DisplayName: labelOf(field) },
        { Key: "Reason", Type: "String", Required: true },
      ]}
      given={{ Subjects: current }}
      save={({ Subjects, Reason }) =>
        call("items.assign", {
          ...args,
          field: field.Key,
          body: { RowVersion: assignments.RowVersion, Subjects: Subjects as Assignment[], Reason: (Reason as string | null) ?? "" },
        })
      }
      onClose={onClose}
    />
  );
}

function ParentDialog({ item, onClose }: { item: BoardItem; onClose: () => void }) {
  const { Key: key } = useBoard();
  const [Parent, setParent] = useState(item.Parent ?? null);
  const update = useWrite("items.update", { inline: true, onSuccess: onClose });
  return (
    <FormDialog
      title={`Choose the parent of ${item.Number}`}
      action="Save"
      dirty={false}
      busy={update.isPending}
      onSubmit={() => update.mutate({ key, id: item.Id, body: { RowVersion: item.RowVersion, Parent } })}
      onClose={onClose}
    >
      <ItemPicker label="Parent" boardKey={key} except={item.Id} value={Parent} onChange={setParent} />
      <ErrorAlert error={update.error} />
    </FormDialog>
  );
}
