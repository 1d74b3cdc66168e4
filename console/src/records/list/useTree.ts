import { useQueries } from "@tanstack/react-query";
import { useMemo, useState } from "react";
import { call, type EntityRecord } from "@/api";
import type { Line } from "../table/line";
import { pageSize, type Query } from "./useRecords";

interface Branch {
  parent: string;
  records: EntityRecord[];
  more: boolean;
}

async function readBranch(key: string, query: Query, parent: string, pages: number, signal: AbortSignal): Promise<Branch> {
  const records: EntityRecord[] = [];
  let Cursor: string | undefined;
  for (let page = 0; page < pages && (page === 0 || Cursor); page++) {
    const body: Query = { ...query, Tree: { Relation: "Children", Of: parent }, Limit: pageSize, Cursor };
    const { Items, NextCursor } = await call("records.query", { key, body }, signal);
    records.push(...Items);
    Cursor = NextCursor ?? undefined;
  }
  return { parent, records, more: Boolean(Cursor) };
}

/** The query for a list's top level. Where archived records are left out, what is below one stands there too, or it could not be reached. */
export function topOf(query: Query, parentField: string | undefined): Query {
  if (!query.Tree || !parentField || query.Archived !== "Exclude") return query;
  return { ...query, Tree: undefined, Filter: `record.${parentField}.CreatedAt == null || record.${parentField}.ArchivedAt != null` };
}

const combine = (results: { data?: Branch; error: unknown }[]) => ({
  branches: results.flatMap(({ data }) => data ?? []),
  error: results.find(({ error }) => error)?.error,
});

/** The lines of a list: its records and, in a tree, those below the open ones. */
export function useTree(key: string, query: Query, roots: EntityRecord[]) {
  /** How many pages each open record shows of its children. */
  const [open, setOpen] = useState<Record<string, number>>({});
  /** What was shown before more was asked for, which stays meanwhile. */
  const [shorter, setShorter] = useState<Branch>();
  const isTree = Boolean(query.Tree);
  const { branches, error } = useQueries({
    queries: Object.entries(isTree ? open : {}).map(([parent, pages]) => ({
      queryKey: ["api", "records.query", key, query, parent, pages],
      queryFn: ({ signal }: { signal: AbortSignal }) => readBranch(key, query, parent, pages, signal),
      placeholderData: shorter?.parent === parent ? shorter : undefined,
    })),
    combine,
  });

  const lines = useMemo(() => {
    const all: Line[] = [];
    const seen = new Set<string>(); // Branches are read apart, so a record that has just moved may be in two.
    function add(records: EntityRecord[], depth: number, parent?: string) {
      for (const record of records.filter(({ Id }) => !seen.has(Id))) {
        seen.add(record.Id);
        all.push({ id: record.Id, record, depth, parent, open: isTree ? record.Id in open : undefined });
        const branch = branches.find((one) => one.parent === record.Id);
        if (branch) add(branch.records, depth + 1, record.Id);
        if (branch?.more) all.push({ id: `more-${record.Id}`, depth: depth + 1, parent: record.Id });
      }
    }
    add(roots, 0);
    return all;
  }, [roots, branches, isTree, open]);

  return {
    lines,
    error,
    toggle: (id: string) => setOpen(({ [id]: was, ...others }) => (was ? others : { ...others, [id]: 1 })),
    showMore(id: string) {
      setShorter(branches.find(({ parent }) => parent === id));
      setOpen((all) => ({ ...all, [id]: (all[id] ?? 1) * 2 }));
    },
  };
}
