import { Button, Group } from "@mantine/core";
import { Archive, SearchX, Table2 } from "lucide-react";
import { Link } from "react-router";
import { useSession } from "@/auth/session";
import { paths } from "@/paths";
import { EmptyState } from "@/ui/EmptyState";
import type { Listing } from "./listing";
import type { Change, ListState } from "./state";

export function NoRecords({ listing: { key }, state, change }: { listing: Listing; state: ListState; change: Change }) {
  const { may } = useSession();
  if (state.filter || state.search) {
    const clear = (
      <Button variant="default" onClick={() => change({ filter: "", params: {}, search: "" })}>
        Clear the search and the filter
      </Button>
    );
    return (
      <EmptyState icon={SearchX} title="Nothing matches" action={clear}>
        {state.archived === "Exclude" && "Archived records are left out."}
      </EmptyState>
    );
  }
  if (state.archived === "Only") return <EmptyState icon={Archive} title="Nothing is archived" />;
  const start = (
    <Group gap="xs" justify="center">
      <Button variant="default" component={Link} to={paths.newRecord(key)}>
        Create the first
      </Button>
      <Button variant="default" component={Link} to={paths.importRecords(key)}>
        Import a file
      </Button>
    </Group>
  );
  return (
    <EmptyState icon={Table2} title="No records yet" action={may("Create", key) && start}>
      {may("Create", key) ? "Fill in a form, or bring what you have from a spreadsheet." : "Those that you may see will appear here."}
    </EmptyState>
  );
}
