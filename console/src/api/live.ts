// The tab's one connection to the feed of events.
import { EventSourceParserStream } from "eventsource-parser/stream";
import { useDocumentVisibility } from "@mantine/hooks";
import { useEffect, useEffectEvent } from "react";
import { send } from "./client";
import { parseJson } from "./json";
import { ApiError } from "./protocol";
import { type Reads, refresh } from "./queries";
import type { LiveEvent } from "./types";

const listeners = new Set<(event: LiveEvent) => void>();
let cursor: string | undefined;
let access: string | undefined;

async function readStream(signal: AbortSignal, onOpen: () => void) {
  const { body } = await send("events.feed", { After: cursor }, { signal, headers: { Accept: "text/event-stream" } });
  onOpen();
  const messages = body
    ?.pipeThrough(new TextDecoderStream())
    .pipeThrough(new EventSourceParserStream({ onId: (id) => (cursor = id) }))
    .getReader();
  for (let next = await messages?.read(); next?.value; next = await messages?.read()) {
    const { event, data } = next.value;
    if (event === "access") {
      if (access && access !== data) void refresh();
      access = data;
    } else if (!event && data) {
      const happened = parseJson(data) as LiveEvent;
      for (const listener of listeners) listener(happened);
    }
  }
}

async function follow(signal: AbortSignal) {
  for (let failures = 0; !signal.aborted; failures++) {
    await readStream(signal, () => (failures = 0)).catch((error: unknown) => {
      if (error instanceof ApiError && error.status === 400) {
        cursor = undefined; // An older backup was restored.
        void refresh();
      }
    });
    await new Promise((resolve) => setTimeout(resolve, Math.min(500 * 2 ** failures, 15_000) * (0.5 + Math.random())));
  }
}

/** Keeps the connection for the shell. A hidden tab lets go of it, as a browser has only six to a host, and catches up later. */
export function useLiveConnection() {
  const visible = useDocumentVisibility() === "visible";
  useEffect(() => {
    if (!visible) return undefined;
    const connection = new AbortController();
    void follow(connection.signal);
    return () => connection.abort();
  }, [visible]);
}

export interface EventFilter {
  /** Types, or their first words, such as "record" and "comment.Add". */
  types?: string[];
  /** The key of a definition or a board. */
  context?: string;
  id?: string;
}

/** Calls back with each event that matches. */
export function useEvents({ types, context, id }: EventFilter, onEvent: (event: LiveEvent) => void) {
  const listener = useEffectEvent((event: LiveEvent) => {
    const ofType = types?.some((type) => event.Type === type || event.Type.startsWith(`${type}.`)) ?? true;
    if (ofType && (!context || event.Resource?.Context === context) && (!id || event.Resource?.Id === id)) onEvent(event);
  });
  useEffect(() => {
    const hear = (event: LiveEvent) => listener(event);
    listeners.add(hear);
    return () => void listeners.delete(hear);
  }, []);
}

const outdated = new Set<Reads>();
let refreshing = false;

// One round at a time, with a rest after it, so that a flood of events costs a few reads a second and each of them finishes.
async function refreshOutdated() {
  for (refreshing = true; outdated.size > 0;) {
    const reads = [...outdated];
    outdated.clear();
    await refresh(reads);
    await new Promise((resolve) => setTimeout(resolve, 400));
  }
  refreshing = false;
}

/** Loads some reads again whenever an event matches. */
export function useLive(filter: EventFilter, reads: Reads[]) {
  useEvents(filter, () => {
    for (const read of reads) outdated.add(read);
    if (!refreshing) void refreshOutdated();
  });
}
