import { Anchor, Group, Text } from "@mantine/core";
import { Paperclip } from "lucide-react";
import { type Attachment, download, notifyError } from "@/api";
import { useFormat } from "@/auth/session";
import { Picture } from "@/ui/Picture";

export const saveFile = ({ Id, Name }: Attachment) => void download("attachments.download", { id: Id }, Name).catch(notifyError);

/** A file on one line. A click downloads it. */
export function FileLink({ file }: { file: Attachment }) {
  const format = useFormat();
  return (
    <Group gap={6} wrap="nowrap" miw={0}>
      {file.Width ? (
        <Picture id={file.Id} alt="" size={64} width={22} height={22} style={{ objectFit: "cover", borderRadius: 4 }} />
      ) : (
        <Paperclip size={14} style={{ flex: "none" }} />
      )}
      <Anchor component="button" type="button" truncate onClick={() => saveFile(file)}>
        {file.Name}
      </Anchor>
      <Text span size="xs" c="dimmed" flex="none">
        {format.bytes(file.Size)}
      </Text>
    </Group>
  );
}
