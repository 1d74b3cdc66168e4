import type { InputProps } from "./field";
import { typeOf } from "./registry";

/** Edits the value of any field, also outside a form, as in a filter. */
export function FieldInput({ path, value, ...rest }: Omit<InputProps<unknown>, "path"> & { path?: string }) {
  const { Input } = typeOf(rest.field);
  return <Input {...rest} value={value ?? null} path={path ?? rest.field.Key} />;
}
