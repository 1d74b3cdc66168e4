import { useQuery } from "@tanstack/react-query";
import { useCallback } from "react";
import { receive, send, unreachable, withKey } from "./client";
import { currentToken } from "./credential";
import { type Arguments, type Name, requestOf, type Result } from "./protocol";

export interface Transfer {
  /** Gets the share that has been sent, from 0 to 1. */
  onProgress?: (share: number) => void;
  signal?: AbortSignal;
}

/** Tells a file from others, as far as that can be done without reading it. */
export const identify = (file: Blob) => (file instanceof File ? `${file.name} ${file.size} ${file.lastModified}` : String(file.size));

/** Calls an operation whose body is a file. Only XMLHttpRequest reports the progress of that. */
export function upload<N extends Name>(name: N, args: Arguments<N>, file: Blob, { onProgress, signal }: Transfer = {}) {
  const { method, url, takesKey } = requestOf(name, args);
  async function attempt(key?: string) {
    signal?.throwIfAborted();
    const token = currentToken();
    const request = new XMLHttpRequest();
    await new Promise((resolve, reject) => {
      request.open(method, url);
      request.setRequestHeader("Authorization", `Bearer ${token}`);
      if (key) request.setRequestHeader("Idempotency-Key", key);
      request.upload.addEventListener("progress", (event) => onProgress?.(event.loaded / (event.total || 1)));
      request.addEventListener("load", resolve);
      request.addEventListener("error", () => reject(unreachable()));
      request.addEventListener("abort", () => reject(signal?.reason));
      signal?.addEventListener("abort", () => request.abort());
      request.send(file);
    });
    return receive(request.status, request.responseText, token) as Result<N>;
  }
  return takesKey ? withKey(`${url} ${identify(file)}`, attempt) : attempt();
}

/** Saves the answer of an operation as a file, by default under the name that the host gives it. */
export async function download<N extends Name>(name: N, args: Arguments<N>, fileName?: string) {
  const answer = await send(name, args);
  const disposition = answer.headers.get("Content-Disposition") ?? "";
  const encoded = /filename\*=utf-8''([^;]+)/i.exec(disposition)?.[1];
  const link = document.createElement("a");
  link.download = fileName ?? (encoded ? decodeURIComponent(encoded) : (/filename="?([^";]+)/.exec(disposition)?.[1] ?? "download"));
  link.href = URL.createObjectURL(await answer.blob());
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** Loads a picture with the session's token. Give `attach` to an img as its ref once it is `ready`. */
export function usePicture(id: string, size: 64 | 256 | 1024) {
  const { data, isError } = useQuery({
    queryKey: ["picture", id, size],
    queryFn: async ({ signal }) => (await send("attachments.thumbnail", { id, Size: size }, { signal })).blob(),
    staleTime: 300_000,
  });
  const attach = useCallback(
    (image: HTMLImageElement | null) => {
      if (!image || !data) return undefined;
      const address = URL.createObjectURL(data);
      image.src = address;
      return () => URL.revokeObjectURL(address);
    },
    [data],
  );
  return { attach, ready: Boolean(data), failed: isError };
}
