import { CloseButton, Group, Progress, Text } from "@mantine/core";
import { useState } from "react";
import { type Attachment, newId, type Placement, uploadAttachment } from "@/api";
import { ErrorAlert } from "./ErrorAlert";

interface Sending {
  id: string;
  name: string;
  share: number;
  cancel: () => void;
}

/** Uploads attachments. `status` shows their progress and the last error. `send` gives undefined for one that failed or was cancelled. */
export function useUpload(placement: Placement | undefined) {
  const [sending, setSending] = useState<Sending[]>([]);
  const [error, setError] = useState<unknown>();

  async function send(file: File): Promise<Attachment | undefined> {
    const id = newId();
    const transfer = new AbortController();
    setError(undefined);
    const forget = () => setSending((all) => all.filter((one) => one.id !== id));
    transfer.signal.addEventListener("abort", forget);
    setSending((all) => [...all, { id, name: file.name, share: 0, cancel: () => transfer.abort() }]);
    const onProgress = (share: number) => setSending((all) => all.map((one) => (one.id === id ? { ...one, share } : one)));
    const uploaded = await uploadAttachment(placement ?? {}, file, { onProgress, signal: transfer.signal }).catch((failure: unknown) => {
      if (!transfer.signal.aborted) setError(failure);
      return undefined;
    });
    forget();
    return uploaded;
  }

  const status = (
    <>
      {sending.map(({ id, name, share, cancel }) => (
        <Group key={id} gap="xs" wrap="nowrap" py={4}>
          <Text size="xs" truncate maw="50%">
            {name}
          </Text>
          <Progress flex={1} size="sm" value={share * 100} aria-label={`Uploading ${name}`} />
          <CloseButton size="sm" aria-label={`Cancel the upload of ${name}`} onClick={cancel} />
        </Group>
      ))}
      <ErrorAlert error={error} />
    </>
  );
  return { send, status, busy: sending.length > 0 };
}
