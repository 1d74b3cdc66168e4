import { Badge, Select } from "@mantine/core";
import { labelOf } from "@/format/labels";
import type { DisplayProps, Field, FieldType } from "../field";

export const choicesOf = ({ Options = [] }: Field) => Options.map((option) => ({ value: option.Key, label: labelOf(option) }));

export function OptionBadge({ field, value }: DisplayProps<string>) {
  return (
    <Badge fz="xs" style={{ verticalAlign: "middle" }}>
      {labelOf(field.Options?.find(({ Key }) => Key === value) ?? { Key: value })}
    </Badge>
  );
}

export const select: FieldType<string> = {
  Input: ({ field, value, onChange, framing }) => (
    <Select
      {...framing}
      data={choicesOf(field)}
      searchable={choicesOf(field).length > 7}
      allowDeselect={false}
      clearable={!framing.withAsterisk}
      value={value}
      onChange={onChange}
    />
  ),
  Display: OptionBadge,
};
