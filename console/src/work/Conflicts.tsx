import { Alert, Button, Group, SimpleGrid, Stack, Text } from "@mantine/core";
import type { Values } from "@/api";
import { FieldValue, type ValuesFormState } from "@/fields";
import { labelOf } from "@/format/labels";

/** Both versions of each field that someone else has changed while the user did. */
export function Conflicts({ form, stored }: { form: ValuesFormState; stored: Values | undefined }) {
  return form.fields
    .filter(({ Key }) => form.conflicts.includes(Key))
    .map((field) => (
      <Alert key={field.Key} color="yellow" variant="outline" p="sm">
        <Text fw={600} mb="xs">
          Someone else has changed {labelOf(field)}
        </Text>
        <SimpleGrid cols={2}>
          {[
            { whose: "theirs", value: stored?.[field.Key], settle: () => form.discard(field.Key) },
            { whose: "mine", value: form.values[field.Key], settle: () => form.keep(field.Key) },
          ].map(({ whose, value, settle }) => (
            <Stack key={whose} gap="xs" justify="space-between">
              <div>
                <FieldValue field={field} value={value} />
              </div>
              <Group>
                <Button variant="default" size="xs" onClick={settle}>
                  Keep {whose}
                </Button>
              </Group>
            </Stack>
          ))}
        </SimpleGrid>
      </Alert>
    ));
}
