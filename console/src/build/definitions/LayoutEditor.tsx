import { Paper, Select, Text } from "@mantine/core";
import type { DeclaredField, Section as FormSection } from "@/api";
import { useValuesForm, ValuesForm } from "@/fields";
import { labelOf } from "@/format/labels";
import type { Binding } from "../editor/binding";
import { choicesOf, Columns, SelectControl, TextControl } from "../editor/controls";
import { Summary } from "../editor/Row";
import { Rows } from "../editor/Rows";
import { Section } from "../editor/Section";

/** The sections of a definition's form, above the form that they make. */
export function LayoutEditor({ bind, fields }: { bind: Binding<FormSection[] | undefined>; fields: DeclaredField[] }) {
  const form = useValuesForm({ fields });
  const shown = fields.filter(({ Type }) => Type !== "InverseReference");
  const nameOf = (Key: string) => labelOf(fields.find((field) => field.Key === Key) ?? { Key });
  const free = shown.filter(({ Key }) => !bind.value?.some((section) => section.Fields?.includes(Key)));

  function placer(section: FormSection, add: (key: string) => void) {
    const elsewhere = shown.filter((field) => !free.includes(field) && !section.Fields?.includes(field.Key));
    function place(key: string | null) {
      if (!key) return;
      bind.update((all) => all?.map((other) => ({ ...other, Fields: other.Fields?.filter((one) => one !== key) })));
      add(key);
    }
    const data = [
      { group: "In no section", items: choicesOf(free) },
      { group: "Move from another section", items: choicesOf(elsewhere) },
    ];
    return (
      <Select
        size="xs"
        aria-label="Place a field"
        placeholder="Place a field"
        nothingFoundMessage="All are here"
        data={data}
        value={null}
        onChange={place}
      />
    );
  }

  return (
    <>
      <Section title="Sections" description="Fields that are in no section come last.">
        <Rows<FormSection>
          bind={bind}
          noun="section"
          ordered
          blank={{ Fields: [] }}
          empty="The form has the fields in their own order."
          summary={({ Title, Fields = [] }) => <Summary title={Title || "Untitled section"} code={Fields.join(", ")} />}
        >
          {(section) => (
            <>
              <Columns>
                <TextControl label="Title" bind={section.at("Title")} />
                <SelectControl<string>
                  label="Columns"
                  usual="2"
                  choices={["1", "2", "3"]}
                  bind={{ value: section.value.Columns?.toString(), set: (count) => section.at("Columns").set(Number(count)) }}
                />
              </Columns>
              <Rows bind={section.at("Fields")} noun="field" ordered nameOf={nameOf} adder={(add) => placer(section.value, add)}>
                {(key) => nameOf(key.value)}
              </Rows>
              {section.at("Fields").error && (
                <Text size="xs" c="var(--mantine-color-error)">
                  {section.at("Fields").error}
                </Text>
              )}
            </>
          )}
        </Rows>
      </Section>
      {shown.length > 0 && (
        <Section title="Preview" description="The form as someone who may see every field gets it.">
          <Paper withBorder p="md" bg="var(--surface-sunken)" inert>
            <ValuesForm form={form} layout={bind.value} />
          </Paper>
        </Section>
      )}
    </>
  );
}
