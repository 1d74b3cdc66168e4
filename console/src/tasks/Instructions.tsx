import { Paper, Stack, Text } from "@mantine/core";
import { type Result, useRead } from "@/api";
import { FieldValue } from "@/fields";
import { ownerQuery } from "@/resource/owner";
import { Markdown } from "@/ui/Markdown";

/** What a definition tells those who do its tasks, and the files that go with that. */
export function Instructions({ instructions: { Text: text, Owner } }: { instructions: Result<"tasks.instructions"> }) {
  const files = useRead("attachments.list", ownerQuery(Owner)).data?.Items ?? [];
  if (!text && files.length === 0) return null;
  return (
    <Paper component="section" aria-label="Instructions" withBorder radius="lg" px="md" py="sm">
      <Stack gap={4}>
        <Text size="xs" fw={600} c="dimmed">
          Instructions
        </Text>
        <Markdown>{text}</Markdown>
        {files.map(({ Id }) => (
          <FieldValue key={Id} field={{ Key: "file", Type: "File" }} value={Id} />
        ))}
      </Stack>
    </Paper>
  );
}
