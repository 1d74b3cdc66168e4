import { Textarea } from "@mantine/core";
import type { FieldType } from "../field";

export const text: FieldType<string> = {
  wide: true,
  Input: ({ value, onChange, framing }) => (
    <Textarea
      {...framing}
      autosize
      minRows={framing.label ? 3 : 1}
      maxRows={20}
      value={value ?? ""}
      onChange={(event) => onChange(event.currentTarget.value || null)}
    />
  ),
  Display: ({ value, compact }) => (compact ? value.slice(0, 300) : <span style={{ whiteSpace: "pre-wrap" }}>{value}</span>),
};
