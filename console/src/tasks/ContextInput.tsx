import { Box, Group, Select } from "@mantine/core";
import { useState } from "react";
import { useRead } from "@/api";
import { useSession } from "@/auth/session";
import { recordName, useRecordName } from "@/fields/RecordLink";
import { labelOf } from "@/format/labels";
import { type Framing, Picker } from "@/ui/Picker";

export interface About {
  Entity: string;
  Id?: string;
}

interface ContextInputProps extends Framing {
  entities: string[];
  /** The definition of a new task, or the task that exists. */
  of: { key: string } | { id: string };
  value: About;
  onChange: (value: About) => void;
}

/** Chooses the record that a task is about. */
export function ContextInput({ entities, of, value: { Entity, Id }, onChange, ...framing }: ContextInputProps) {
  const { recordTypes } = useSession();
  const [search, setSearch] = useState<string>();
  const searchable = useRead("records.capabilities", search === undefined ? null : { key: Entity }).data?.Search?.length;
  // Where the records have no search, the first of them are narrowed here.
  const args = search === undefined ? null : searchable ? { Entity, Search: search } : { Entity, Limit: 500 };
  const { data, error, isFetching } = useRead("id" in of ? "tasks.candidates" : "tasks.createCandidates", args && { ...of, ...args }, {
    keepPrevious: true,
  });
  const choices = data?.Items.map((record) => ({ id: record.Id, label: recordName(record), hint: record.Number })) ?? [];
  const { name } = useRecordName(Entity, Id ?? null);
  const kinds = entities.map((Key) => ({ value: Key, label: labelOf(recordTypes.find((type) => type.Key === Key) ?? { Key }) }));
  return (
    <Group gap="xs" align="start" wrap="nowrap">
      {kinds.length > 1 && (
        <Select
          label="Kind of record"
          w={150}
          allowDeselect={false}
          data={kinds}
          value={Entity}
          onChange={(key) => onChange({ Entity: key ?? Entity })}
        />
      )}
      <Box flex={1}>
        <Picker
          key={Entity}
          label="About"
          placeholder={`Choose a record of ${kinds.find((kind) => kind.value === Entity)?.label}`}
          {...framing}
          chosen={Id ? [{ id: Id, label: name }] : []}
          choices={choices
            .filter(({ label, hint }) => searchable || `${label} ${hint}`.toLowerCase().includes(search?.toLowerCase() ?? ""))
            .slice(0, 50)}
          loading={isFetching}
          failure={error}
          onSearch={setSearch}
          onChange={([id]) => onChange({ Entity, Id: id })}
        />
      </Box>
    </Group>
  );
}
