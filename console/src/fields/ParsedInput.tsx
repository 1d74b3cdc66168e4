import { TextInput, type TextInputProps } from "@mantine/core";
import { useState } from "react";
import { useHold } from "./hold";

interface ParsedInputProps<T> extends Omit<TextInputProps, "value" | "onChange"> {
  /** The value, written out. */
  text: string;
  /** Gives undefined for what it cannot read. */
  parse: (typed: string) => T | undefined;
  /** What to say then. */
  hint: string;
  onChange: (value: T | null) => void;
}

/** An input whose text must be read into a value. What cannot be read stays as typed, and holds up the form. */
export function ParsedInput<T>({ text, parse, hint, onChange, error, ...rest }: ParsedInputProps<T>) {
  const [typed, setTyped] = useState<string>();
  const [left, setLeft] = useState(false);
  const read = (entered: string) => (entered.trim() === "" ? null : parse(entered));
  const unreadable = typed !== undefined && read(typed) === undefined;
  useHold(unreadable && `${typeof rest.label === "string" ? rest.label : rest["aria-label"]}: ${hint}`);
  return (
    <TextInput
      autoComplete="off"
      {...rest}
      value={typed ?? text}
      error={unreadable && left ? hint : error}
      onChange={({ currentTarget }) => {
        const value = read(currentTarget.value);
        setTyped(currentTarget.value);
        setLeft(false);
        if (value !== undefined) onChange(value);
      }}
      onBlur={() => (unreadable ? setLeft(true) : setTyped(undefined))}
    />
  );
}
