import { useMemo } from "react";
import type { Values } from "@/api";
import { isEmpty } from "@/fields";
import { useUrlState } from "@/ui/useUrlState";
import { type Detail, useBoard } from "../board";

export interface Match {
  Filter?: string;
  Params?: Values;
  Search?: string;
}

/** Stands for the items in no cycle. No cycle's key can have these signs. */
export const noCycle = "(none)";

export const isPeople = ({ field }: Detail) => field.Type === "Responsibility" || field.Type === "User";

const filterable = ["Select", "MultiSelect", "Boolean", "Integer", "Reference", "User", "Group", "Role", "String"];

export const isFilterable = ({ field }: Detail) => filterable.includes(field.Type);

/** The board's filters, each a member of the address. */
export function useFilters() {
  return {
    search: useUrlState("search", ""),
    cycle: useUrlState("cycle", ""),
    mine: useUrlState("mine", false),
    overdue: useUrlState("overdue", false),
    /** The wanted value, by path. */
    where: useUrlState<Values>("where", {}),
    expression: useUrlState("filter", ""),
  };
}

/** What the filters ask of the host. */
export function useMatch(): Match {
  const { details } = useBoard();
  const {
    search: [search],
    cycle: [cycle],
    mine: [mine],
    overdue: [overdue],
    where: [where],
    expression: [expression],
  } = useFilters();
  return useMemo(() => {
    const Params: Values = {};
    function bind(value: unknown) {
      const name = `p${Object.keys(Params).length}`;
      Params[name] = value;
      return `params.${name}`;
    }
    const people = details
      .filter(isPeople)
      .map(({ path, field }) => (field.Type === "User" ? `${path} == user.Id` : `responsible(${path})`));
    const conditions = [
      cycle && `item.Cycle == ${cycle === noCycle ? "null" : bind(cycle)}`,
      mine && people.join(" || "),
      overdue && "item.DueAt < now && item.ClosedAt == null",
      ...details.flatMap(({ path, field }) => {
        const wanted = where[path];
        if (isEmpty(wanted)) return [];
        if (field.Type === "MultiSelect") return [wanted].flat().map((option) => `${bind(option)} in ${path}`);
        return `${path} ${field.Type === "String" ? "contains" : "=="} ${bind(wanted)}`;
      }),
      expression,
    ].filter(Boolean);
    return {
      Filter: conditions.map((condition) => `(${condition})`).join(" && ") || undefined,
      Params: Object.keys(Params).length > 0 ? Params : undefined,
      Search: search.trim() || undefined,
    };
  }, [details, search, cycle, mine, overdue, where, expression]);
}
