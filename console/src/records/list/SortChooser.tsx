import { Button, CloseButton, Group, NativeSelect, Popover, Stack, Text } from "@mantine/core";
import { ArrowDownUp, Plus } from "lucide-react";
import { pathOf } from "../table/sort";
import type { Columns } from "./columns";
import { ToolButton } from "./ToolButton";

const maxKeys = 8;
const directions = [
  { value: "", label: "Ascending" },
  { value: "-", label: "Descending" },
];

interface SortChooserProps {
  columns: Columns;
  manual: boolean;
  sort: string[];
  onChange: (sort: string[]) => void;
}

export function SortChooser({ columns, manual, sort, onChange }: SortChooserProps) {
  const choices = [...columns.fixed, ...columns.optional].flatMap(({ sortBy, title }) => (sortBy ? [{ value: sortBy, label: title }] : []));
  const unused = choices.filter(({ value }) => !sort.map(pathOf).includes(value));
  const next = sort.length < maxKeys ? unused[0] : undefined;
  return (
    <Popover position="bottom-start" width={360} trapFocus returnFocus>
      <Popover.Target>
        <ToolButton icon={ArrowDownUp} label="Sort" set={sort.length > 0} />
      </Popover.Target>
      <Popover.Dropdown p="sm">
        <Stack gap="xs">
          {sort.length === 0 && <Text c="dimmed">{manual ? "Records are in their manual order." : "The newest records come first."}</Text>}
          {sort.map((key, place) => {
            const path = pathOf(key);
            const sign = key === path ? "" : "-";
            return (
              <Group key={place} gap={6} wrap="nowrap">
                <NativeSelect
                  aria-label={place === 0 ? "Sort by" : "Then by"}
                  flex={1}
                  data={[choices.find(({ value }) => value === path) ?? path, ...unused]}
                  value={path}
                  onChange={({ currentTarget }) => onChange(sort.with(place, sign + currentTarget.value))}
                />
                <NativeSelect
                  aria-label="Direction"
                  data={directions}
                  value={sign}
                  onChange={({ currentTarget }) => onChange(sort.with(place, currentTarget.value + path))}
                />
                <CloseButton aria-label="Remove this order" onClick={() => onChange(sort.toSpliced(place, 1))} />
              </Group>
            );
          })}
          <Button
            variant="default"
            size="xs"
            mr="auto"
            leftSection={<Plus />}
            disabled={!next}
            onClick={() => next && onChange([...sort, next.value])}
          >
            {sort.length > 0 ? "Then by" : "Sort by a field"}
          </Button>
        </Stack>
      </Popover.Dropdown>
    </Popover>
  );
}
