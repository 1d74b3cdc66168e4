import { type Action, type Body, useRead } from "@/api";

/** A record, a board item or a task, as comments, files and tags name it. */
export type Owner = Body<"comments.create">["Owner"];

export interface OwnerProps {
  owner: Owner;
  /** Offers no change, whatever the user may do. */
  readOnly?: boolean;
}

export const ownerQuery = ({ Kind, Context, Id }: Owner) => ({ OwnerKind: Kind, OwnerContext: Context, OwnerId: Id });

/** Tells what the user may do with an owner. Only records and items say so beforehand; for the others, the host's refusal does. */
export function useMay({ owner: { Kind, Context: key, Id: id }, readOnly }: OwnerProps) {
  const args = { key, id, WithActions: true };
  const record = useRead("records.get", Kind === "EntityInstance" ? args : null);
  const item = useRead("items.get", Kind === "BoardItem" ? args : null);
  const found = record.data ?? item.data;
  return (action: Action) =>
    !readOnly && (["EntityInstance", "BoardItem"].includes(Kind) ? !found?.ArchivedAt && Boolean(found?.Actions?.includes(action)) : true);
}

/** The fields of a record's definition or of an item's board. */
export function useFieldsOf({ Kind, Context: key }: Owner) {
  const definition = useRead("records.form", Kind === "EntityInstance" ? { key } : null);
  const board = useRead("boards.form", Kind === "BoardItem" ? { key } : null);
  return (definition.data ?? board.data)?.Fields ?? [];
}
