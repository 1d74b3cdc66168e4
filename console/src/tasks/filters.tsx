import { Select } from "@mantine/core";
import { ArrowUpDown, SearchX } from "lucide-react";
import { humanize } from "@/format/labels";
import { EmptyState } from "@/ui/EmptyState";
import { SearchInput } from "@/ui/SearchInput";
import { useUrlState } from "@/ui/useUrlState";
import { type Task, tones } from "./parts";

const sorts = [
  { value: "-Priority", label: "Highest priority" },
  { value: "DueAt", label: "Due soonest" },
  { value: "-Number", label: "Newest" },
  { value: "Number", label: "Oldest" },
];

export const allStates = Object.keys(tones) as Task["State"][];
export const finishedStates: Task["State"][] = ["Completed", "Cancelled"];
export const unfinishedStates = allStates.filter((state) => !finishedStates.includes(state));

/** The search, state and order of a list of tasks, in the address. `states` are those that the list can have. */
export function useTaskFilters(states: Task["State"][], usualSort: string) {
  const [search, setSearch] = useUrlState("search", "");
  const [wanted, setState] = useUrlState("state", "");
  const [sort, setSort] = useUrlState("sort", usualSort);
  const state = states.find((one) => one === wanted);
  const controls = (
    <>
      <SearchInput label="Search tasks" value={search} onChange={setSearch} />
      {states.length > 1 && (
        <Select
          aria-label="State"
          placeholder="Any state"
          w={140}
          clearable
          data={states.map((value) => ({ value, label: humanize(value) }))}
          value={state ?? null}
          onChange={(value) => setState(value ?? "")}
        />
      )}
      <Select
        aria-label="Order"
        w={170}
        leftSection={<ArrowUpDown size={14} />}
        allowDeselect={false}
        data={usualSort === "Queue" ? [{ value: "Queue", label: "Queue order" }, ...sorts] : sorts}
        value={sort}
        onChange={(value) => setSort(value ?? usualSort)}
      />
    </>
  );
  const noMatch = (search || state) && (
    <EmptyState icon={SearchX} title="No task matches">
      Try other words, or another state.
    </EmptyState>
  );
  return { query: { Search: search.trim() || undefined, States: state && [state], Sort: sort }, controls, noMatch };
}
