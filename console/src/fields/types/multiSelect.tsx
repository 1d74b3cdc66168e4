import { Group, MultiSelect } from "@mantine/core";
import type { FieldType } from "../field";
import { choicesOf, OptionBadge } from "./select";

export const multiSelect: FieldType<string[]> = {
  Input: ({ field, value, onChange, framing }) => (
    <MultiSelect
      {...framing}
      data={choicesOf(field)}
      searchable
      value={value ?? []}
      onChange={(keys) => onChange(keys.length > 0 ? keys : null)}
    />
  ),
  Display: ({ field, value, compact }) => (
    <Group gap={4} display="inline-flex" wrap={compact ? "nowrap" : "wrap"}>
      {value.map((key) => (
        <OptionBadge key={key} field={field} value={key} />
      ))}
    </Group>
  ),
};
