import { Checkbox } from "@mantine/core";
import { SquareTerminal } from "lucide-react";
import { EmptyState } from "@/ui/EmptyState";
import { Page } from "@/ui/Page";
import { SearchInput } from "@/ui/SearchInput";
import { useUrlState } from "@/ui/useUrlState";
import { Filter } from "../parts/Filter";
import { useFunctions } from "../parts/useFunctions";
import { RunsTable } from "./RunsTable";

const kinds = ["Command", "Action", "Endpoint", "Job", "Trigger", "Webhook", "Actor", "Saga"];

export default function RunsPage() {
  const [Name, setName] = useUrlState("name", "");
  const [Kind, setKind] = useUrlState("kind", "");
  const [failed, setFailed] = useUrlState<boolean>("failed", false);
  const [correlation, setCorrelation] = useUrlState("correlation", "");
  const functions = useFunctions(...kinds);
  return (
    <Page
      title="Runs"
      toolbar={
        <>
          <Filter label="Function" any="Any function" width={200} options={functions} value={Name} onChange={setName} />
          <Filter label="Kind" any="Any kind" width={140} options={kinds} value={Kind} onChange={setKind} />
          <SearchInput label="Correlation id" value={correlation} onChange={setCorrelation} />
          <Checkbox ml={4} label="Failed only" checked={failed} onChange={(event) => setFailed(event.currentTarget.checked)} />
        </>
      }
    >
      {/^([\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12})?$/i.test(correlation.trim()) ? (
        <RunsTable
          label="Runs"
          filter={{ Name, Kind, Failed: failed || undefined, CorrelationId: correlation.trim() }}
          empty={
            <EmptyState icon={SquareTerminal} title={Name || Kind || failed || correlation ? "No run matches" : "Nothing has run yet"}>
              Each call of a command, an action or an endpoint leaves a run, and so does each attempt at a job. Runs are kept for 30 days.
            </EmptyState>
          }
        />
      ) : (
        <EmptyState title="That is not a whole correlation id">
          Paste all 36 characters, from an error, an event or the audit trail.
        </EmptyState>
      )}
    </Page>
  );
}
