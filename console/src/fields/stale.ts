import { hasCode, refresh } from "@/api";

/** Loads what has changed if a save comes too late, so that the form can show both versions. */
export async function refreshIfStale(error: unknown): Promise<never> {
  if (hasCode(error, "security.concurrency.staleRowVersion")) await refresh();
  throw error;
}
