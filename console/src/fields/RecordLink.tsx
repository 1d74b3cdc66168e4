import { Anchor, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Link } from "react-router";
import { call, type EntityRecord } from "@/api";
import { batched } from "@/api/batch";
import { useSession } from "@/auth/session";
import { paths } from "@/paths";

const lookUp = batched((key, ids) =>
  call("records.query", {
    key,
    body: { Filter: "record.Id in params.ids", Params: { ids }, Select: ["DisplayName"], Archived: "Include", Limit: ids.length },
  }),
);

export const recordName = (record: EntityRecord) => record.DisplayName || record.Number || record.Id;

/** What a record is called. `visible` is false while that loads, and for one that the user may not see. */
export function useRecordName(key: string, id: string | null) {
  const enabled = useSession().may("View", key) && Boolean(id);
  const { data, isLoading, isError } = useQuery({
    queryKey: ["api", "records.name", key, id],
    queryFn: () => lookUp(key, id ?? ""),
    enabled,
    staleTime: 60_000,
  });
  return { name: data ? recordName(data) : isLoading ? "…" : isError ? "Could not be loaded" : "Hidden from you", visible: Boolean(data) };
}

/** A link to a record, under its name. The links of one render share a request. */
export function RecordLink({ entity, id }: { entity: string; id: string }) {
  const { name, visible } = useRecordName(entity, id);
  return visible ? (
    <Anchor component={Link} to={paths.record(entity, id)}>
      {name}
    </Anchor>
  ) : (
    <Text span inherit c="dimmed">
      {name}
    </Text>
  );
}
