import { useFormat } from "@/auth/session";
import { parseTime } from "@/format/typed";
import type { Framing } from "@/ui/Picker";
import type { DisplayProps, FieldType } from "../field";
import { ParsedInput } from "../ParsedInput";

export function ClockInput({ value, onChange, ...framing }: Framing & { value: string | null; onChange: (time: string | null) => void }) {
  const format = useFormat();
  return (
    <ParsedInput
      placeholder={format.TimeFormat.toLowerCase().replace("tt", "am")}
      {...framing}
      text={value ? format.time(value) : ""}
      parse={parseTime}
      hint={`Enter a time, such as ${format.time("14:30:00")}.`}
      onChange={onChange}
    />
  );
}

function Display({ value }: DisplayProps<string>) {
  return useFormat().time(value);
}

export const time: FieldType<string> = {
  Input: ({ value, onChange, framing }) => <ClockInput {...framing} value={value} onChange={onChange} />,
  Display,
};
