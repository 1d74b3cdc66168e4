import { EventSourceParserStream } from "eventsource-parser/stream";
import { type Arguments, parseJson, type Result, send } from "@/api";
import { receive, unreachable } from "@/api/client";

export type ImportRequest = Arguments<"records.import">;
export type Settings = Omit<ImportRequest, "key" | "DryRun" | "SkipUnknown">;
export type ImportResult = Result<"records.import">;
export type FileColumn = NonNullable<ImportResult["Columns"]>[number];
export type Progress = Pick<ImportResult, "Rows" | "Done">;

interface Sending {
  onProgress: (progress: Progress) => void;
  signal: AbortSignal;
  /** Sent again under the same key, an import goes on where it stopped. */
  operationKey?: string;
}

/** Imports a file, or tries to, and reports after each piece. */
export async function importFile(request: ImportRequest, file: File, { onProgress, signal, operationKey }: Sending) {
  const headers = { Accept: "text/event-stream", ...(operationKey && { "Idempotency-Key": operationKey }) };
  const answer = await send("records.import", { ...request, SkipUnknown: true }, { headers, signal, content: file });
  const events = answer.body?.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream()).getReader();
  for (;;) {
    const message = (await events?.read().catch(() => undefined))?.value;
    signal.throwIfAborted();
    if (!message) throw unreachable();
    const data = parseJson(message.data);
    if (message.event === "result") return receive((data as { Status: number }).Status, message.data, undefined) as ImportResult;
    if (message.event === "progress") onProgress(data as Progress);
  }
}
