import { useQueries } from "@tanstack/react-query";
import { createContext, use, useMemo } from "react";
import { type Item, readOptions, type Result, useRead } from "@/api";
import { useSession } from "@/auth/session";
import type { Field } from "@/fields";
import type { Tone } from "@/ui/StatusBadge";

export type Outline = Item<"boards.outlines">;
export type Status = NonNullable<Outline["Statuses"]>[number];
export type BoardItem = Result<"items.get">;
export type Cycle = Item<"cycles.list">;

/** A field of the Board Data or of a target, under its path in an expression. */
export interface Detail {
  path: string;
  of: "item" | "record";
  field: Field;
}

export const titleOf = ({ Subject, Target, Number: number }: BoardItem) =>
  Subject || (Target?.Masked ? "A record that is hidden from you" : Target?.DisplayName) || number || "";

export const statusOf = ({ Statuses }: Outline, key: string): Status => Statuses?.find(({ Key }) => Key === key) ?? { Key: key };

export const toneOf = ({ Kind = "Active" }: Status): Tone => ({ Initial: "neutral", Active: "active", Terminal: "good" } as const)[Kind];

const loadedOf = <T>(results: { data: T | undefined }[]) => results.flatMap(({ data }) => (data ? [data] : []));

/** All that is known of a board but its items. What has not come yet is empty, so that the items need not wait for it. */
export function useLoadedBoard(key: string) {
  const { may } = useSession();
  const outlines = useRead("boards.outlines", {});
  const outline = outlines.data?.Items.find(({ Key }) => Key === key);
  const args = outline ? { key } : null;
  const form = useRead("boards.form", args).data;
  const own = useRead("boards.capabilities", args).data;
  const cycles = useRead("cycles.list", args && { key, Limit: 200 }).data?.Items;
  const seen = outline?.Targets?.filter((target) => may("View", target)) ?? [];
  const targets = useQueries({ queries: seen.map((target) => readOptions("records.form", { key: target })), combine: loadedOf });
  const abilities = useQueries({ queries: seen.map((target) => readOptions("records.capabilities", { key: target })), combine: loadedOf });
  const searchable = Boolean(outline?.SelfContained || [own, ...abilities].some((one) => one?.Search?.length));

  const board = useMemo(() => {
    if (!outline) return undefined;
    const detail = (of: Detail["of"]) => (field: Field) => [`${of}.${field.Key}`, { path: `${of}.${field.Key}`, of, field }] as const;
    const ofTargets = targets.flatMap(({ Fields = [], DisplayField }) => Fields.filter(({ Key }) => Key !== DisplayField));
    const grants = (action: "Create" | "Update" | "Archive" | "Delete") => !outline.Inactive && Boolean(form?.Actions?.includes(action));
    return {
      ...outline,
      fields: form?.Fields ?? [],
      /** Those that a save of an existing item can change. */
      dataFields: form?.Fields?.filter(({ Type }) => Type !== "Responsibility") ?? [],
      /** The forms of the targets that the user may view. */
      targets,
      details: [...new Map<string, Detail>([...(form?.Fields ?? []).map(detail("item")), ...ofTargets.map(detail("record"))]).values()],
      cycles: cycles ?? [],
      openCycles: cycles?.filter(({ State }) => State !== "Closed") ?? [],
      searchable,
      tagged: Boolean(own?.Tags),
      mayAdd: grants("Create"),
      mayRemove: grants("Archive") || grants("Delete"),
      mayMove: grants("Update"),
    };
  }, [outline, form, own, cycles, targets, searchable]);
  return { board, outlines };
}

export type Board = NonNullable<ReturnType<typeof useLoadedBoard>["board"]>;

export const BoardContext = createContext<Board | null>(null);

export function useBoard() {
  const board = use(BoardContext);
  if (!board) throw new Error("No board is open.");
  return board;
}

export const cycleOf = ({ cycles }: Board, key: string): Cycle => cycles.find(({ Key }) => Key === key) ?? { Key: key, DisplayName: key };
