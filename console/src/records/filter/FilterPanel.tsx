import { useMemo } from "react";
import type { RecordForm } from "@/api";
import { useUrlState } from "@/ui/useUrlState";
import type { Listing } from "../list/listing";
import type { Change, ListState } from "../list/state";
import { FilterEditor } from "./FilterEditor";
import { FilterSummary } from "./FilterSummary";
import { subjectsOf } from "./subjects";

/** The filter below the toolbar: its editor while that is open, and otherwise a line that says what it is. */
export function FilterPanel({
  listing,
  targets,
  state,
  change,
}: {
  listing: Listing;
  targets: RecordForm[];
  state: ListState;
  change: Change;
}) {
  const [open, setOpen] = useUrlState("open", "");
  const subjects = useMemo(() => subjectsOf(listing, targets), [listing, targets]);
  const shared = { subjects, filter: state.filter, params: state.params, onChange: change };
  if (open === "filter") return <FilterEditor {...shared} entity={listing.key} onClose={() => setOpen("")} />;
  return state.filter && <FilterSummary {...shared} onEdit={() => setOpen("filter")} />;
}
