import { Badge, Group, TagsInput, Text } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { call, hasCode, problemsOf, refresh, useLive, useRead } from "@/api";
import { ErrorAlert } from "@/ui/ErrorAlert";
import { type OwnerProps, ownerQuery, useMay } from "./owner";

/** The tags of a record or a board item, whose definition or board has them switched on. Each change is saved at once. */
export function Tags({ owner, readOnly }: OwnerProps) {
  const mayTag = useMay({ owner, readOnly })("Tag");
  const list = useRead("tags.list", ownerQuery(owner));
  useLive({ types: ["tag"], id: owner.Id }, ["tags"]);
  const [typed, setTyped] = useState("");
  const [focused, setFocused] = useState(false);
  const [Prefix] = useDebouncedValue(typed.trim(), 150);
  const suggested = useRead("tags.suggest", focused ? { OwnerKind: owner.Kind, OwnerContext: owner.Context, Prefix, Limit: 20 } : null, {
    keepPrevious: true,
  });
  const save = useMutation({
    scope: { id: `tags.${owner.Id}` },
    // Only the names that differ are managed, so that other people's changes stay.
    mutationFn: ({ from, to }: { from: string[]; to: string[] }) => {
      const Managed = [...new Set(from).symmetricDifference(new Set(to))];
      return call("tags.replace", { body: { Owner: owner, Managed, Names: to.filter((name) => Managed.includes(name)) } });
    },
    onSettled: () => refresh(["tags", "activity"]),
  });

  if (!list.data) return hasCode(list.error, "tags.disabled") ? null : <ErrorAlert error={list.error} />;
  const names = save.isPending ? save.variables.to : list.data.Items.map((tag) => tag.Name);
  if (!mayTag)
    return (
      <Group gap={4}>
        {names.map((name) => (
          <Badge key={name}>{name}</Badge>
        ))}
        {names.length === 0 && <Text c="dimmed">No tags</Text>}
      </Group>
    );
  return (
    <TagsInput
      aria-label="Tags"
      placeholder="Add a tag"
      maxLength={100}
      splitChars={[]}
      acceptValueOnBlur={false}
      data={suggested.data?.Items ?? []}
      value={names}
      searchValue={typed}
      onSearchChange={setTyped}
      onFocus={() => setFocused(true)}
      onChange={(to) => (to.length === names.length ? undefined : save.mutate({ from: names, to }))}
      error={save.error && problemsOf(save.error)[0]?.Message}
    />
  );
}
