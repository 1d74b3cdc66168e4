import { useFormat } from "@/auth/session";
import type { DisplayProps, FieldType, InputProps } from "../field";
import { ParsedInput } from "../ParsedInput";

function Input({ value, onChange, framing }: InputProps<number>) {
  const format = useFormat();
  function parse(typed: string) {
    const digits = format.parse(typed) ?? "";
    return /^-?\d+(\.0+)?$/.test(digits) && Number.isSafeInteger(Number(digits)) ? Number(digits) : undefined;
  }
  return <ParsedInput {...framing} text={String(value ?? "")} parse={parse} hint="Enter a whole number." onChange={onChange} />;
}

/** Four digits stay ungrouped, since they are often a year. */
function Display({ value }: DisplayProps<number>) {
  const format = useFormat();
  return Math.abs(value) < 10_000 ? value : format.number(value);
}

export const integer: FieldType<number> = { numeric: true, Input, Display };
