import { useFormat } from "@/auth/session";
import type { Framing } from "@/ui/Picker";
import type { DisplayProps, FieldType } from "../field";
import { ParsedInput } from "../ParsedInput";

export function DecimalInput({
  value,
  onChange,
  ...framing
}: Framing & { value?: string | number | null; onChange: (value: string | null) => void }) {
  const format = useFormat();
  return (
    <ParsedInput
      {...framing}
      text={format.editable(value ?? "")}
      parse={(typed) => format.parse(typed)}
      hint={`Enter a number, such as ${format.number("1234.50")}.`}
      onChange={onChange}
    />
  );
}

function Display({ value }: DisplayProps<string | number>) {
  return useFormat().number(value);
}

export const decimal: FieldType<string | number> = {
  numeric: true,
  Input: ({ field, value, onChange, framing }) => (
    <DecimalInput {...framing} value={value} onChange={(digits) => onChange(digits && field.Float ? Number(digits) : digits)} />
  ),
  Display,
};
