import type { ComponentProps } from "react";
import { usePicture } from "@/api/files";

/** What stands before an attachment's id in Markdown. */
export const attachmentScheme = "purlin-attachment://";

/** A picture among the attachments, whose longer side has at most `size` pixels. */
export function Picture({ id, alt, size = 1024, ...rest }: { id: string; alt: string; size?: 64 | 256 | 1024 } & ComponentProps<"img">) {
  const { attach, ready, failed } = usePicture(id, size);
  return ready ? <img ref={attach} alt={alt} {...rest} /> : <span aria-busy={!failed}>{failed && alt}</span>;
}
