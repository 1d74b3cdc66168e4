import { Button, Text } from "@mantine/core";
import { labelOf } from "@/format/labels";
import type { Field } from "./field";
import { FieldValue } from "./FieldValue";
import classes from "./fields.module.css";
import type { ValuesFormState } from "./useValuesForm";

/** Shows both versions of a field that someone else has changed while the user was editing it. */
export function Conflict({ form, field }: { form: ValuesFormState; field: Field }) {
  const { Key } = field;
  const versions = [
    { title: "Theirs", value: form.stored?.[Key], action: "Use theirs", choose: () => form.discard(Key) },
    { title: "Yours", value: form.values[Key], action: "Keep mine", choose: () => form.keep(Key) },
  ];
  return (
    <div role="alert" aria-label={`Conflict in ${labelOf(field)}`} tabIndex={-1} data-conflict className={classes.conflict}>
      <Text fw={500}>Someone else has changed this. Choose a version before you save.</Text>
      {versions.map(({ title, value, action, choose }) => (
        <section key={title}>
          <Text size="xs" c="dimmed">
            {title}
          </Text>
          <div>
            <FieldValue field={field} value={value} />
          </div>
          <Button variant="default" size="xs" onClick={choose}>
            {action}
          </Button>
        </section>
      ))}
    </div>
  );
}
