// Uploads of attachments: small ones in one request, and large ones in parts that outlast a broken connection.
import { call, withKey } from "./client";
import { identify, type Transfer, upload } from "./files";
import { ApiError, type Arguments } from "./protocol";
import { newId } from "./uuid";

export type Placement = Omit<Arguments<"attachments.upload">, "Name">;

/** A host that refuses a longer body closes the connection, and a proxy then loses the reason. An upload in parts is judged before its bytes. */
const maxSingleRequest = 256 * 1024;
const large = 32 * 2 ** 20;

/** Files take turns, since a user may have only a few uploads open. Large ones do so among themselves. */
const turns: Record<"usual" | "large", Promise<unknown>> = { usual: Promise.resolve(), large: Promise.resolve() };

/** Uploads an attachment, or the file of a field. */
export function uploadAttachment(placement: Placement, file: File, transfer: Transfer = {}) {
  if (file.size <= maxSingleRequest)
    return upload("attachments.upload", { ...placement, Name: file.name, MediaType: file.type }, file, transfer);
  const lane = file.size > large ? "large" : "usual";
  const uploaded = turns[lane].then(() => uploadInParts(placement, file, transfer));
  turns[lane] = uploaded.catch(() => undefined);
  return uploaded;
}

/** The upload's key is kept until it ends, so that choosing the file again, even after a reload, sends only what is missing. */
async function uploadInParts(placement: Placement, file: File, { onProgress, signal }: Transfer) {
  signal?.throwIfAborted();
  const slot = `purlin.upload.${JSON.stringify(placement)} ${identify(file)}`;
  const Key = localStorage.getItem(slot) ?? newId();
  localStorage.setItem(slot, Key);
  const body = { OwnerContext: "", ...placement, Key, Name: file.name, MediaType: file.type, Size: file.size };
  let id: string | undefined;

  async function attempt() {
    const { Id, PartSize, Missing = [], AttachmentId } = await call("uploads.start", { body });
    id = Id;
    if (AttachmentId) return call("attachments.get", { id: AttachmentId });
    const partOf = (number: number) => file.slice(number * PartSize, (number + 1) * PartSize);
    let sent = file.size - Missing.reduce((sum, number) => sum + partOf(number).size, 0);
    for (const number of Missing) {
      const part = partOf(number);
      const report = (share: number) => onProgress?.((sent + share * part.size) / file.size);
      await withKey(`${Id} ${number}`, () =>
        upload("uploads.putPart", { id: Id, number: String(number) }, part, { onProgress: report, signal }),
      );
      sent += part.size;
    }
    return call("uploads.complete", { id: Id, body: {} }, signal);
  }

  try {
    const attachment = await attempt();
    localStorage.removeItem(slot);
    return attachment;
  } catch (error) {
    if (error instanceof ApiError && error.transient && !signal?.aborted) {
      const Message = `The upload of ${file.name} was interrupted. Choose the file again to go on where it stopped.`;
      throw new ApiError(error.status, [{ Code: "console.interrupted", Message }]);
    }
    localStorage.removeItem(slot);
    if (id) void call("uploads.abort", { id }).catch(() => undefined); // What stays open expires.
    throw error;
  }
}
