import { useQueries } from "@tanstack/react-query";
import { call } from "@/api";
import { batched } from "@/api/batch";

export type PrincipalKind = "users" | "roles" | "groups";

const lookUp = batched((kind, Ids) => call("directory.names", { kind, body: { Ids } }));

/** What some users, roles or groups are called. Each is "" while it loads, and its id if it has no name. */
export function useNames(kind: PrincipalKind, ids: string[]) {
  const results = useQueries({
    queries: ids.map((id) => ({ queryKey: ["name", kind, id], queryFn: () => lookUp(kind, id), staleTime: 60_000 })),
  });
  return ids.map((id, place) =>
    kind === "users" && id === "system" ? "System" : results[place]?.isPending ? "" : results[place]?.data?.Name || id,
  );
}
