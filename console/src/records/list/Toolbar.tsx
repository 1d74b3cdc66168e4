import { Group, Menu } from "@mantine/core";
import { useHotkeys } from "@mantine/hooks";
import { Archive, Check, ListFilter, ListTree } from "lucide-react";
import { useState } from "react";
import { SearchInput } from "@/ui/SearchInput";
import { useUrlState } from "@/ui/useUrlState";
import { ColumnChooser } from "./ColumnChooser";
import type { Columns } from "./columns";
import classes from "./list.module.css";
import type { Listing } from "./listing";
import { unlessInDialog } from "./shortcuts";
import { SortChooser } from "./SortChooser";
import type { Change, ListState } from "./state";
import { ToolButton } from "./ToolButton";

const archivedWords = { Exclude: "Active", Include: "Active and archived", Only: "Archived" };

export function Toolbar({
  listing: { can },
  columns,
  state,
  change,
}: {
  listing: Listing;
  columns: Columns;
  state: ListState;
  change: Change;
}) {
  const [open, setOpen] = useUrlState("open", "");
  const [search, setSearch] = useState<HTMLDivElement | null>(null);
  const toggleFilter = () => setOpen(open === "filter" ? "" : "filter");
  useHotkeys([
    ["/", unlessInDialog(() => search?.querySelector("input")?.focus())],
    ["F", unlessInDialog(toggleFilter)],
  ]);
  return (
    <>
      {(can.Search?.length || state.search) && (
        <div ref={setSearch} className={classes.search}>
          <SearchInput value={state.search} onChange={(text) => change({ search: text })} />
        </div>
      )}
      <ToolButton icon={ListFilter} label="Filter" set={Boolean(state.filter)} aria-expanded={open === "filter"} onClick={toggleFilter} />
      <SortChooser columns={columns} manual={can.ManualOrder} sort={state.sort} onChange={(sort) => change({ sort })} />
      <Group gap="xs" ml="auto" wrap="nowrap">
        {can.Tree && (
          <ToolButton
            icon={ListTree}
            label="Tree"
            set={state.tree}
            aria-pressed={state.tree}
            onClick={() => change({ tree: !state.tree })}
          />
        )}
        <Menu>
          <Menu.Target>
            <ToolButton icon={Archive} label={archivedWords[state.archived]} set={state.archived !== "Exclude"} />
          </Menu.Target>
          <Menu.Dropdown>
            {(["Exclude", "Only", "Include"] as const).map((archived) => (
              <Menu.Item
                key={archived}
                rightSection={archived === state.archived && <Check size={14} />}
                onClick={() => change({ archived })}
              >
                {archivedWords[archived]}
              </Menu.Item>
            ))}
          </Menu.Dropdown>
        </Menu>
        <ColumnChooser columns={columns} chosen={state.columns} onChange={(ids) => change({ columns: ids })} />
      </Group>
    </>
  );
}
