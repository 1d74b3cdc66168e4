import { Autocomplete, TextInput } from "@mantine/core";
import type { FieldType } from "../field";

export const string: FieldType<string> = {
  Input: ({ field, value, onChange, framing }) =>
    field.Semantic === "TimeZone" ? (
      <Autocomplete
        {...framing}
        data={Intl.supportedValuesOf("timeZone")}
        limit={20}
        value={value ?? ""}
        onChange={(text) => onChange(text || null)}
      />
    ) : (
      <TextInput {...framing} autoComplete="off" value={value ?? ""} onChange={(event) => onChange(event.currentTarget.value || null)} />
    ),
  Display: ({ value }) => value,
};
