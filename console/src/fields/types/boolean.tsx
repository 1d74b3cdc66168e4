import { Select } from "@mantine/core";
import type { FieldType } from "../field";

/** A choice rather than a switch, since a Boolean can also be empty. */
export const boolean: FieldType<boolean> = {
  Input: ({ value, onChange, framing }) => (
    <Select
      {...framing}
      data={["Yes", "No"]}
      allowDeselect={!framing.withAsterisk}
      value={value === null ? null : value ? "Yes" : "No"}
      onChange={(word) => onChange(word ? word === "Yes" : null)}
    />
  ),
  Display: ({ value }) => (value ? "Yes" : "No"),
};
