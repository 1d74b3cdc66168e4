import { Box, Pill } from "@mantine/core";
import { ScrollText } from "lucide-react";
import { useLocation } from "react-router";
import { usePages } from "@/api";
import { useFormat } from "@/auth/session";
import { DayInput } from "@/fields/types/date";
import { paths, withQuery } from "@/paths";
import { PrincipalPicker } from "@/people/PrincipalPicker";
import { EmptyState } from "@/ui/EmptyState";
import { Moment } from "@/ui/Moment";
import { Page } from "@/ui/Page";
import { PagedTable } from "@/ui/PagedTable";
import { useUrlState } from "@/ui/useUrlState";
import { Cause } from "../parts/Cause";
import { Filter } from "../parts/Filter";
import { resources, Subject, titleOf } from "./entry";
import { EntryDrawer } from "./EntryDrawer";

export default function AuditPage() {
  const format = useFormat();
  const query = Object.fromEntries(new URLSearchParams(useLocation().search));
  const [Kind, setKind] = useUrlState("kind", "");
  const [Context, setContext] = useUrlState("context", "");
  const [ActorId, setActor] = useUrlState("actor", "");
  const [from, setFrom] = useUrlState("from", "");
  const [to, setTo] = useUrlState("to", "");
  const [opened, setOpened] = useUrlState("entry", "");
  const startOf = (day: string, daysLater: number) => {
    const at = Date.parse(day) + daysLater * 86_400_000;
    if (Number.isNaN(at)) return undefined;
    const date = new Date(at).toISOString().slice(0, 10);
    return format.join(date, "00:00:00") ?? format.join(date, "01:00:00"); // Some zones skip a midnight.
  };
  const entries = usePages("audit.list", { Kind, Context, ActorId, From: startOf(from, 0), To: startOf(to, 1) }, { keepPrevious: true });
  return (
    <Page
      title="Audit trail"
      toolbar={
        <>
          <Filter label="Resource" any="Any resource" width={170} options={resources} value={Kind} onChange={setKind} />
          <Box w={170}>
            <PrincipalPicker
              kind="users"
              aria-label="Changed by"
              placeholder="By anyone"
              value={ActorId}
              onChange={(id) => setActor(id ?? "")}
            />
          </Box>
          <Box w={170}>
            <DayInput aria-label="First day" placeholder="From" value={from || null} onChange={(day) => setFrom(day ?? "")} />
          </Box>
          <Box w={170}>
            <DayInput aria-label="Last day" placeholder="To" value={to || null} onChange={(day) => setTo(day ?? "")} />
          </Box>
          {Context && (
            <Pill
              withRemoveButton
              removeButtonProps={{ "aria-label": "Show all subjects", "aria-hidden": false, tabIndex: 0 }}
              onRemove={() => setContext("")}
            >
              About {Context}
            </Pill>
          )}
        </>
      }
    >
      <PagedTable
        label="Audit trail"
        list={entries}
        rowKey={(entry) => entry.Cursor}
        rowLink={(entry) => withQuery(paths.operate.audit, { ...query, entry: [entry.Kind, entry.At, entry.Cursor].join(" ") })}
        empty={
          <EmptyState icon={ScrollText} title="No change matches">
            Changes to users, access and configuration are here. Those to a record are in its own history.
          </EmptyState>
        }
        columns={[
          { title: "Change", cell: titleOf },
          { title: "Of", cell: (entry) => <Subject entry={entry} /> },
          { title: "By", cell: (entry) => <Cause origin={entry} />, wideOnly: true },
          { title: "When", cell: (entry) => <Moment at={entry.At} exact />, align: "right" },
        ]}
      />
      {opened && <EntryDrawer address={opened} onClose={() => setOpened("")} />}
    </Page>
  );
}
