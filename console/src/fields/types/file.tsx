import { Button, CloseButton, FileButton, Group, Text } from "@mantine/core";
import { Upload } from "lucide-react";
import { useRead } from "@/api";
import { FileLink } from "@/resource/FileLink";
import { useUpload } from "@/ui/useUpload";
import { Composite } from "../Composite";
import { type FieldType, type InputProps, nameOf, placementOf } from "../field";
import { useHold } from "../hold";

function Display({ value: id }: { value: string }) {
  const { data: stored, isError } = useRead("attachments.get", { id });
  if (!stored)
    return (
      <Text span inherit c="dimmed">
        {isError ? "No longer available" : "…"}
      </Text>
    );
  return <FileLink file={stored} />;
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
