import { Badge, Button, Menu, SimpleGrid } from "@mantine/core";
import { Plus } from "lucide-react";
import type { DeclaredField } from "@/api";
import { labelOf } from "@/format/labels";
import { confirm } from "@/ui/confirm";
import type { Binding } from "../editor/binding";
import { keyFrom } from "../editor/NameAndKey";
import { Summary } from "../editor/Row";
import { Rows } from "../editor/Rows";
import { FieldEditor, type FieldScope } from "./FieldEditor";
import { type FieldTypeName, fieldTypes, typeNames } from "./fieldTypes";

const notInTables: FieldTypeName[] = ["Table", "InverseReference", "Responsibility"];

/** The fields of a definition, a board, a task's form or a table. */
export function FieldList({ bind, scope }: { bind: Binding<DeclaredField[] | undefined>; scope: FieldScope }) {
  const fields = bind.value ?? [];
  const types = typeNames.filter((type) => !scope.barred?.includes(type));
  const noun = scope.inTable ? "column" : "field";

  async function remove(field: DeclaredField) {
    const message =
      "It also leaves the form layout, the search, and any index or declared change that names it. Nothing is lost until you review and apply the change.";
    if (field.Id && !(await confirm({ title: `Remove ${labelOf(field)}?`, message, action: "Remove", danger: true }))) return false;
    scope.follow(field.Key, undefined);
    return true;
  }
  const columnsOf = (table: Binding<DeclaredField>) => (
    <FieldList
      bind={table.at("Fields")}
      scope={{
        inTable: true,
        barred: [...(scope.barred ?? []), ...notInTables],
        follow: (from, to) => scope.follow(`${table.value.Key}.${from}`, to && `${table.value.Key}.${to}`),
      }}
    />
  );
  const adder = (add: (field: DeclaredField) => void) => (
    <Menu position="bottom-start" returnFocus={false}>
      <Menu.Target>
        <Button variant="default" size="xs" leftSection={<Plus size={14} />}>
          Add {noun}
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        <SimpleGrid cols={2} spacing={0} verticalSpacing={0}>
          {types.map((Type) => {
            const { label, icon: Icon } = fieldTypes[Type];
            return (
              <Menu.Item
                key={Type}
                leftSection={<Icon />}
                onClick={() =>
                  add({
                    Key: keyFrom(
                      "",
                      "field",
                      fields.map(({ Key }) => Key),
                    ),
                    Type,
                  })
                }
              >
                {label}
              </Menu.Item>
            );
          })}
        </SimpleGrid>
      </Menu.Dropdown>
    </Menu>
  );
  return (
    <Rows
      bind={bind}
      noun={noun}
      ordered
      nameOf={labelOf}
      adder={adder}
      onRemove={remove}
      summary={(field) => <FieldSummary field={field} />}
      empty={`There are no ${noun}s yet.`}
    >
      {(field) => (
        <FieldEditor
          bind={field}
          siblings={fields}
          types={types}
          scope={scope}
          columns={field.value.Type === "Table" && columnsOf(field)}
        />
      )}
    </Rows>
  );
}

function FieldSummary({ field }: { field: DeclaredField }) {
  const { label, icon: Icon } = fieldTypes[field.Type];
  const marks = {
    Required: field.Required,
    Unique: field.Unique,
    Computed: field.Computed,
    Numbered: field.Series,
    Restricted: field.ViewRoles?.length || field.EditRoles?.length,
  };
  return (
    <>
      <Icon color="var(--mantine-color-dimmed)" />
      <Summary title={labelOf(field)} code={field.Target ? `${field.Key} → ${field.Target}` : field.Key}>
        {Object.entries(marks)
          .filter(([, holds]) => holds)
          .map(([mark]) => (
            <Badge key={mark} component="span" visibleFrom="sm">
              {mark}
            </Badge>
          ))}
        {label}
      </Summary>
    </>
  );
}
