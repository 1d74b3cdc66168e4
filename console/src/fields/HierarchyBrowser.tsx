import { ActionIcon, Breadcrumbs, Button, Group, Stack, Text } from "@mantine/core";
import { ChevronRight } from "lucide-react";
import { useState } from "react";
import type { EntityRecord } from "@/api";
import { Loaded } from "@/ui/Loading";
import { useCandidates } from "./candidates";
import type { InputProps } from "./field";
import { recordName } from "./RecordLink";

/** Goes down a reference's hierarchy, one level at a time. */
export function HierarchyBrowser({
  recursive,
  onChoose,
  ...input
}: InputProps<string> & { recursive: boolean; onChoose: (id: string) => void }) {
  const [trail, setTrail] = useState<EntityRecord[]>([]);
  const list = useCandidates(input, { Level: recursive ? 0 : trail.length, Under: trail.at(-1)?.Id });
  const atTargets = recursive || trail.length === input.field.Hierarchy?.length;
  const plain = { variant: "subtle", color: "gray" };
  return (
    <Stack gap={2}>
      <Breadcrumbs separatorMargin={2} mb={4}>
        {["All", ...trail.map(recordName)].map((name, depth) => (
          <Button key={depth} {...plain} size="compact-xs" onClick={() => setTrail(trail.slice(0, depth))}>
            {name}
          </Button>
        ))}
      </Breadcrumbs>
      <Loaded query={list}>
        {() =>
          list.items.length === 0 ? (
            <Text c="dimmed" p="xs">
              Nothing is below this one.
            </Text>
          ) : (
            list.items.map((record) => {
              const descend = () => setTrail([...trail, record]);
              return (
                <Group key={record.Id} gap={2} wrap="nowrap">
                  <Button
                    {...plain}
                    flex={1}
                    justify="start"
                    fw={400}
                    onClick={atTargets && !record.ArchivedAt ? () => onChoose(record.Id) : descend}
                  >
                    {recordName(record)}
                  </Button>
                  {(recursive || !atTargets) && (
                    <ActionIcon aria-label={`Open ${recordName(record)}`} onClick={descend}>
                      <ChevronRight />
                    </ActionIcon>
                  )}
                </Group>
              );
            })
          )
        }
      </Loaded>
      {list.hasNextPage && (
        <Button {...plain} size="xs" onClick={() => void list.fetchNextPage()}>
          Show more
        </Button>
      )}
    </Stack>
  );
}
