import { Badge, Group, SimpleGrid } from "@mantine/core";
import type { Assignment } from "@/api";
import { PrincipalName, UserName } from "@/people/PrincipalName";
import { PrincipalsPicker } from "@/people/PrincipalPicker";
import { Composite } from "../Composite";
import { type FieldType, nameOf } from "../field";

const subjects = [
  { member: "UserId", kind: "users", words: "People" },
  { member: "GroupId", kind: "groups", words: "Groups" },
] as const;

export const responsibility: FieldType<Assignment[]> = {
  Input({ field, value, onChange, framing }) {
    const assignments = value ?? [];
    function choose(member: "UserId" | "GroupId", ids: string[]) {
      const kept = assignments.filter((assignment) => !assignment[member] || ids.includes(assignment[member]));
      const added = ids.filter((id) => !kept.some((assignment) => assignment[member] === id)).map((id) => ({ [member]: id }));
      onChange(field.Single && added.length > 0 ? added : [...kept, ...added]);
    }
    return (
      <Composite framing={framing}>
        <SimpleGrid cols={2} spacing={6}>
          {subjects.map(({ member, kind, words }) => (
            <PrincipalsPicker
              key={kind}
              kind={kind}
              aria-label={`${nameOf(framing)}, ${kind}`}
              placeholder={words}
              value={[...new Set(assignments.flatMap((assignment) => assignment[member] ?? []))]}
              onChange={(ids) => choose(member, ids)}
            />
          ))}
        </SimpleGrid>
      </Composite>
    );
  },
  Display: ({ value, compact }) => (
    <Group gap="xs" display="inline-flex" wrap={compact ? "nowrap" : "wrap"} style={{ verticalAlign: "middle" }}>
      {value.map(({ UserId, GroupId }, place) =>
        GroupId ? (
          <Badge key={place} fz="xs">
            <PrincipalName kind="groups" id={GroupId} />
          </Badge>
        ) : (
          <UserName key={place} id={UserId} />
        ),
      )}
    </Group>
  ),
};
