import { Select, SimpleGrid, Stack } from "@mantine/core";
import { ScanEye } from "lucide-react";
import { useState } from "react";
import { useRead } from "@/api";
import { useSession } from "@/auth/session";
import { recordName, useRecordName } from "@/fields/RecordLink";
import { labelOf } from "@/format/labels";
import { PrincipalPicker } from "@/people/PrincipalPicker";
import { EmptyState } from "@/ui/EmptyState";
import { Loaded } from "@/ui/Loading";
import { Page } from "@/ui/Page";
import { Picker } from "@/ui/Picker";
import { useUrlState } from "@/ui/useUrlState";
import { Explanation } from "./Explanation";

export default function AccessPage() {
  const { recordTypes } = useSession();
  const [user, setUser] = useUrlState("user", "");
  const [key, setKey] = useUrlState("entity", "");
  const [id, setId] = useUrlState("id", "");
  const asked = user && key && id;
  const explanation = useRead("records.explain", asked ? { key, id, UserId: user } : null);
  return (
    <Page title="Explain access" width="narrow">
      <Stack gap="xl">
        <SimpleGrid cols={{ base: 1, sm: 3 }} spacing="sm">
          <PrincipalPicker kind="users" label="User" value={user} onChange={(next) => setUser(next ?? "")} />
          <Select
            label="Type of record"
            searchable
            allowDeselect={false}
            data={recordTypes.map((type) => ({ value: type.Key, label: labelOf(type) }))}
            value={key || null}
            onChange={(next) => {
              setId("");
              setKey(next ?? "");
            }}
          />
          <RecordPicker key={key} entity={key} id={id} onChange={setId} />
        </SimpleGrid>
        {asked ? (
          <Loaded query={explanation}>{(data) => <Explanation entity={key} id={id} explanation={data} />}</Loaded>
        ) : (
          <EmptyState icon={ScanEye} title="Who may do what, and why">
            Choose a user and a record to see which statements let them act on it, and which fields are kept from them.
          </EmptyState>
        )}
      </Stack>
    </Page>
  );
}

function RecordPicker({ entity, id, onChange }: { entity: string; id: string; onChange: (id: string) => void }) {
  const [search, setSearch] = useState<string>();
  const { name } = useRecordName(entity, id || null);
  const found = useRead(
    "records.query",
    entity && search !== undefined ? { key: entity, body: { Search: search || undefined, Select: ["DisplayName"], Limit: 20 } } : null,
    { keepPrevious: true },
  );
  return (
    <Picker
      label="Record"
      disabled={!entity}
      chosen={id ? [{ id, label: name }] : []}
      choices={found.data?.Items.map((record) => ({ id: record.Id, label: recordName(record) })) ?? []}
      loading={found.isFetching}
      failure={found.error}
      onSearch={setSearch}
      onChange={([next = ""]) => onChange(next)}
    />
  );
}
