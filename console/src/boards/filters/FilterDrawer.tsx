import { Button, Checkbox, Drawer, Group, Stack, TextInput } from "@mantine/core";
import { useState } from "react";
import { FieldInput, isEmpty } from "@/fields";
import { labelOf } from "@/format/labels";
import { useBoard } from "../board";
import { isFilterable, useFilters } from "./match";

/** Narrows the board by the values of its items and their records. */
export default function FilterDrawer({ onClose }: { onClose: () => void }) {
  const { details } = useBoard();
  const filters = useFilters();
  const [where, setWhere] = useState(filters.where[0]);
  const [overdue, setOverdue] = useState(filters.overdue[0]);
  const [expression, setExpression] = useState(filters.expression[0]);
  return (
    <Drawer opened title="Filter the board" size={360} onClose={onClose}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          filters.where[1](Object.fromEntries(Object.entries(where).filter(([, value]) => !isEmpty(value))));
          filters.overdue[1](overdue);
          filters.expression[1](expression.trim());
          onClose();
        }}
      >
        <Stack gap="sm">
          {details.filter(isFilterable).map(({ path, field }) => (
            <FieldInput
              key={path}
              field={field}
              framing={{ label: labelOf(field), placeholder: field.Type === "String" ? "Contains…" : "Any" }}
              value={where[path]}
              onChange={(value) => setWhere({ ...where, [path]: value })}
            />
          ))}
          <Checkbox
            my={4}
            label="Open, and past the item's due date"
            checked={overdue}
            onChange={(event) => setOverdue(event.currentTarget.checked)}
          />
          <TextInput
            label="Expression"
            description="Any other condition on the item or its record."
            placeholder="item.Run > 1 && record.CreatedBy == user.Id"
            spellCheck={false}
            styles={{ input: { fontFamily: "var(--mantine-font-family-monospace)", fontSize: 12 } }}
            value={expression}
            onChange={(event) => setExpression(event.currentTarget.value)}
          />
          <Group justify="end">
            <Button type="submit">Apply</Button>
          </Group>
        </Stack>
      </form>
    </Drawer>
  );
}
