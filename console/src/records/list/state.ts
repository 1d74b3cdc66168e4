// What a list shows. It lives in the address: `view` names a saved view, and each other member overrides a part of that.
import { useMemo } from "react";
import { useLocation, useNavigate } from "react-router";
import { type Body, type Item, parseJson, sameJson, type Values } from "@/api";

export type SavedView = Item<"views.list">;

export interface ListState {
  search: string;
  filter: string;
  params: Values;
  /** Paths, each perhaps after a minus. With none, the list has its manual order, or the newest first. */
  sort: string[];
  /** With none, the list chooses. */
  columns: string[];
  archived: "Exclude" | "Include" | "Only";
  tree: boolean;
}

export type Change = (patch: Partial<ListState>) => void;

const stateOf = (query: SavedView["Query"] = {}): ListState => ({
  search: query.Search ?? "",
  filter: query.Filter ?? "",
  params: query.Params ?? {},
  sort: query.Sort ?? [],
  columns: query.Columns ?? [],
  archived: query.Archived ?? "Exclude",
  tree: query.AsTree ?? false,
});

const names = Object.keys(stateOf()) as (keyof ListState)[];

/** Which records the state asks for, as queries, exports and actions take it. */
export const matchOf = ({ filter, params, search, archived }: ListState) => ({
  ...(filter && { Filter: filter, Params: params }),
  ...(search.trim() && { Search: search.trim() }),
  Archived: archived,
});

export const viewQueryOf = (state: ListState): Body<"views.create">["Query"] => ({
  ...matchOf(state),
  Sort: state.sort,
  Columns: state.columns,
  AsTree: state.tree,
});

function write(value: ListState[keyof ListState]) {
  if (Array.isArray(value)) return value.join(",");
  return typeof value === "string" ? value : JSON.stringify(value);
}

function readParams(text: string) {
  try {
    return { ...(parseJson(text) as Values) };
  } catch {
    return {}; // Someone cut or edited the address. The host says what the filter then lacks.
  }
}

const readList = (text: string) => [...new Set(text.split(",").filter(Boolean))];

const readers: { [Name in keyof ListState]: (text: string) => ListState[Name] } = {
  search: String,
  filter: String,
  params: readParams,
  sort: readList,
  columns: readList,
  archived: (text) => (text === "Include" || text === "Only" ? text : "Exclude"),
  tree: (text) => text === "true",
};

export function useListState(view: SavedView | undefined) {
  const navigate = useNavigate();
  const { search } = useLocation();
  const base = useMemo(() => stateOf(view?.Query), [view]);
  const state = useMemo(() => {
    const query = new URLSearchParams(search);
    const given = names.filter((name) => query.has(name)).map((name) => [name, readers[name](query.get(name) ?? "")]);
    return { ...base, ...Object.fromEntries(given) } as ListState;
  }, [base, search]);

  const change: Change = (patch) => {
    const query = new URLSearchParams(location.search); // The window's own, which has the changes made just before this one.
    for (const name of names) {
      if (patch[name] === undefined) continue;
      if (sameJson(patch[name], base[name])) query.delete(name);
      else query.set(name, write(patch[name]));
    }
    void navigate({ search: query.toString() }, { replace: true, preventScrollReset: true });
  };
  return { state, change, modified: !sameJson(state, base) };
}
