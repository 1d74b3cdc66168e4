import { useSyncExternalStore } from "react";
import { useFormat } from "@/auth/session";

let now = Date.now();
const watchers = new Set<() => void>();

setInterval(() => {
  now = Date.now();
  for (const watcher of watchers) watcher();
}, 20_000);

function watch(watcher: () => void) {
  watchers.add(watcher);
  return () => watchers.delete(watcher);
}

/** The time, to within a third of a minute. */
export const useNow = () => useSyncExternalStore(watch, () => now);

/** An instant, as in "3 hours ago", or with `exact` in the workspace's formats. Its tooltip has the other. */
export function Moment({ at, exact }: { at: string | null | undefined; exact?: boolean }) {
  const format = useFormat();
  const present = useNow();
  if (!at) return null;
  const [relative, absolute] = [format.relative(at, present), format.instant(at)];
  return (
    <time dateTime={at} title={exact ? relative : `${absolute} ${format.TimeZone}`} style={{ whiteSpace: "nowrap" }}>
      {exact ? absolute : relative}
    </time>
  );
}
