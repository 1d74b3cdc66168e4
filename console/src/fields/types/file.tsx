import { Anchor, Button, CloseButton, FileButton, Group, Text } from "@mantine/core";
import { Paperclip, Upload } from "lucide-react";
import { download, notifyError, useRead } from "@/api";
import { useFormat } from "@/auth/session";
import { Picture } from "@/ui/Picture";
import { useUpload } from "@/ui/useUpload";
import { Composite } from "../Composite";
import { type FieldType, type InputProps, nameOf, placementOf } from "../field";
import { useHold } from "../hold";

function Display({ value: id }: { value: string }) {
  const { data: stored, isError } = useRead("attachments.get", { id });
  const format = useFormat();
  if (!stored)
    return (
      <Text span inherit c="dimmed">
        {isError ? "No longer available" : "…"}
      </Text>
    );
  return (
    <Group gap={6} wrap="nowrap" miw={0}>
      {stored.Width ? (
        <Picture id={id} alt="" size={64} width={22} height={22} style={{ objectFit: "cover", borderRadius: 4 }} />
      ) : (
        <Paperclip size={14} />
      )}
      <Anchor
        component="button"
        type="button"
        truncate
        onClick={() => void download("attachments.download", { id }, stored.Name).catch(notifyError)}
      >
        {stored.Name}
      </Anchor>
      <Text span size="xs" c="dimmed" flex="none">
        {format.bytes(stored.Size)}
      </Text>
    </Group>
  );
}

function Input({ value, onChange, framing, owner, path }: InputProps<string>) {
  const { send, status, busy } = useUpload(placementOf({ owner, path }));
  useHold(busy && `${nameOf(framing)} is still uploading.`);
  const take = (chosen: File | null) => chosen && void send(chosen).then((uploaded) => uploaded && onChange(uploaded.Id));
  return (
    <Composite framing={framing}>
      {value ? (
        <Group gap="xs" wrap="nowrap" h={32}>
          <Display value={value} />
          <CloseButton size="sm" aria-label={`Remove ${nameOf(framing)}`} onClick={() => onChange(null)} />
        </Group>
      ) : (
        !busy && (
          <FileButton onChange={take}>
            {(props) => (
              <Button {...props} variant="default" leftSection={<Upload size={14} />} disabled={!owner}>
                Choose a file
              </Button>
            )}
          </FileButton>
        )
      )}
      {status}
    </Composite>
  );
}

export const file: FieldType<string> = { Input, Display };
