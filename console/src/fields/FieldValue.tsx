import { Text } from "@mantine/core";
import { type DisplayProps, isEmpty } from "./field";
import { typeOf } from "./registry";

/** Shows the value of any field. */
export function FieldValue({ field, value, compact }: DisplayProps<unknown>) {
  const { Display } = typeOf(field);
  if (isEmpty(value))
    return compact ? null : (
      <Text span inherit c="dimmed">
        —
      </Text>
    );
  return <Display field={field} value={value} compact={compact} />;
}
