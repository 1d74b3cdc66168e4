import { ActionIcon, Anchor, Badge, Group, Paper, SimpleGrid, Stack, Text } from "@mantine/core";
import { X } from "lucide-react";
import { useState } from "react";
import type { Assignment } from "@/api";
import { useFormat } from "@/auth/session";
import { useNames } from "@/people/directory";
import { PrincipalName, UserName } from "@/people/PrincipalName";
import { PrincipalsPicker } from "@/people/PrincipalPicker";
import { useNow } from "@/ui/Moment";
import { Composite } from "../Composite";
import { type DisplayProps, type FieldType, type InputProps, nameOf } from "../field";
import { dateTime } from "./dateTime";

const subjects = [
  { member: "UserId", kind: "users", words: "People" },
  { member: "GroupId", kind: "groups", words: "Groups" },
] as const;

const ends = [
  { member: "EffectiveFrom", word: "From" },
  { member: "EffectiveTo", word: "Until" },
] as const;

/** The user or the group of an assignment. */
export const Subject = ({ UserId, GroupId }: Assignment) =>
  GroupId ? (
    <Badge fz="xs">
      <PrincipalName kind="groups" id={GroupId} />
    </Badge>
  ) : (
    <UserName id={UserId} />
  );

function Period({ assignment, onChange }: { assignment: Assignment; onChange: (next: Assignment | undefined) => void }) {
  const [name] = useNames(assignment.GroupId ? "groups" : "users", [assignment.GroupId ?? assignment.UserId ?? ""]);
  return (
    <Paper component="fieldset" aria-label={name} withBorder p="xs" m={0} miw={0}>
      <Group justify="space-between" mb={4}>
        <Subject {...assignment} />
        <ActionIcon size="sm" aria-label={`Remove ${name}`} onClick={() => onChange(undefined)}>
          <X size={14} />
        </ActionIcon>
      </Group>
      <SimpleGrid type="container" cols={{ base: 1, "490px": 2 }} spacing="xs">
        {ends.map(({ member, word }) => (
          <dateTime.Input
            key={member}
            field={{ Key: member, Type: "DateTime" }}
            path={member}
            framing={{ label: word }}
            value={assignment[member] ?? null}
            onChange={(at) => onChange({ ...assignment, [member]: at ?? undefined })}
          />
        ))}
      </SimpleGrid>
    </Paper>
  );
}

function Input({ field, value, onChange, framing }: InputProps<Assignment[]>) {
  const assignments = value ?? [];
  const now = useNow();
  const [timed, setTimed] = useState(() =>
    assignments.some(({ EffectiveFrom = "", EffectiveTo }) => EffectiveTo || Date.parse(EffectiveFrom) > now + 60_000),
  );
  function choose(member: "UserId" | "GroupId", ids: string[]) {
    const kept = assignments.filter((assignment) => !assignment[member] || ids.includes(assignment[member]));
    const added = ids.filter((id) => !kept.some((assignment) => assignment[member] === id)).map((id) => ({ [member]: id }));
    // With periods, a successor stands beside the holder.
    onChange(field.Single && !timed && added.length > 0 ? added : [...kept, ...added]);
  }
  return (
    <Composite framing={framing}>
      <Stack gap={6}>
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
        {timed
          ? assignments.map((assignment, place) => (
              <Period
                key={`${place} ${assignment.UserId} ${assignment.GroupId}`}
                assignment={assignment}
                onChange={(next) => onChange(next ? assignments.with(place, next) : assignments.toSpliced(place, 1))}
              />
            ))
          : assignments.length > 0 && (
              <Anchor component="button" type="button" fz="xs" ta="left" w="fit-content" onClick={() => setTimed(true)}>
                Set periods
              </Anchor>
            )}
      </Stack>
    </Composite>
  );
}

function Display({ value, compact }: DisplayProps<Assignment[]>) {
  const format = useFormat();
  const now = useNow();
  return (
    <Group gap="4px 10px" display="inline-flex" wrap={compact ? "nowrap" : "wrap"} style={{ verticalAlign: "middle" }}>
      {value.map((assignment, place) => {
        const { EffectiveFrom: from, EffectiveTo: to } = assignment;
        const period = [from && Date.parse(from) > now + 60_000 && `from ${format.instant(from)}`, to && `until ${format.instant(to)}`];
        return (
          <Group key={place} gap="0 6px" wrap={compact ? "nowrap" : "wrap"}>
            <Subject {...assignment} />
            {!compact && period.some(Boolean) && (
              <Text span size="xs" c="dimmed">
                {period.filter(Boolean).join(" ")}
              </Text>
            )}
          </Group>
        );
      })}
    </Group>
  );
}

export const responsibility: FieldType<Assignment[]> = { Input, Display };
