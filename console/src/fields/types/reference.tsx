import { ActionIcon, Box, Group, Popover } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { ListTree } from "lucide-react";
import { useState } from "react";
import { useRead } from "@/api";
import { useSession } from "@/auth/session";
import { humanize } from "@/format/labels";
import { Picker } from "@/ui/Picker";
import { useCandidates } from "../candidates";
import { type FieldType, type InputProps, nameOf } from "../field";
import { HierarchyBrowser } from "../HierarchyBrowser";
import { RecordLink, recordName, useRecordName } from "../RecordLink";

function Input(props: InputProps<string>) {
  const {
    field: { Target: key = "", Hierarchy = [] },
    value,
    onChange,
    framing,
    owner,
  } = props;
  const [search, setSearch] = useState<string>();
  const [browsing, browser] = useDisclosure();
  const asking = useSession().may("View", key) && (search !== undefined || browsing) ? { key } : null;
  const searchable = useRead("records.capabilities", asking).data?.Search?.length;
  const target = useRead("records.form", asking).data;
  // Where the target has no search, a part of its display field will do.
  const named = target?.Fields?.find(({ Key, Type }) => Key === target.DisplayField && Type === "String");
  const spellings = { typed: search, lower: search?.toLowerCase(), capital: humanize(search ?? "") }; // Case matters to a filter.
  const byName = named && {
    Filter: Object.keys(spellings)
      .map((one) => `record.${named.Key} contains params.${one}`)
      .join(" || "),
    Params: spellings,
  };
  const list = useCandidates(
    props,
    search === undefined ? null : search === "" ? {} : searchable ? { Search: search } : (byName ?? {}),
    true,
  );
  const { name, visible } = useRecordName(key, value);
  const way = useRead(
    "records.path",
    owner?.kind === "EntityInstance" && Hierarchy.length > 0 && value && visible ? { key: owner.key, field: props.path, id: value } : null,
  );
  const above = way.data?.Items.slice(0, -1).map(recordName).join(" › ");
  const picker = (
    <Picker
      {...framing}
      description={above ? `In ${above}` : framing.description}
      chosen={value ? [{ id: value, label: name }] : []}
      loading={list.isFetching}
      failure={list.error}
      onSearch={setSearch}
      onChange={([id]) => onChange(id ?? null)}
      choices={list.items.map((record) => ({ id: record.Id, label: recordName(record), hint: record.Number }))}
    />
  );
  if (!owner || Hierarchy.length === 0) return picker;

  const recursive = target?.Fields?.some(({ Key, Target }) => Key === Hierarchy[0] && Target === key) ?? false;
  return (
    <Group gap={6} wrap="nowrap" align="start">
      <Box flex={1}>{picker}</Box>
      <Popover
        hideDetached={false}
        opened={browsing && Boolean(target)}
        onDismiss={browser.close}
        position="bottom-end"
        width={300}
        trapFocus
        returnFocus
      >
        <Popover.Target>
          <ActionIcon
            variant="default"
            size={32}
            mt={framing.label ? 24 : 0}
            aria-label={`Browse for ${nameOf(framing)}`}
            onClick={browser.toggle}
          >
            <ListTree />
          </ActionIcon>
        </Popover.Target>
        <Popover.Dropdown p={6} mah={340} style={{ overflowY: "auto" }}>
          <HierarchyBrowser
            {...props}
            recursive={recursive}
            onChoose={(id) => {
              onChange(id);
              browser.close();
            }}
          />
        </Popover.Dropdown>
      </Popover>
    </Group>
  );
}

export const reference: FieldType<string> = { Input, Display: ({ field, value }) => <RecordLink entity={field.Target ?? ""} id={value} /> };

/** It has no value of its own. Its records are those of a query by its Via. */
export const inverseReference: FieldType<never> = { Input: () => null, Display: () => null };
