import { Select } from "@mantine/core";

interface FilterProps {
  label: string;
  /** What stands in it while it narrows nothing. */
  any: string;
  options: readonly (string | { value: string; label: string })[];
  value: string;
  onChange: (value: string) => void;
  width?: number;
}

/** Narrows a list to one of some values, or with "" to none. A value from the address is offered even if it is not among them. */
export function Filter({ label, any, options, value, onChange, width = 160 }: FilterProps) {
  const known = !value || options.some((option) => (typeof option === "string" ? option : option.value) === value);
  return (
    <Select
      aria-label={label}
      placeholder={any}
      w={width}
      data={known ? options : [value, ...options]}
      value={value || null}
      onChange={(next) => onChange(next ?? "")}
      searchable={options.length > 8}
      limit={200}
      clearable
      clearButtonProps={{ "aria-label": `Clear ${label.toLowerCase()}` }}
      comboboxProps={{ width: "max-content", position: "bottom-start" }}
      styles={{ dropdown: { minWidth: width } }}
    />
  );
}

/** The one of some values that an address names, if any. */
export const oneOf = <T extends string>(values: readonly T[], text: string) => values.find((value) => value === text);
