import { type InfiniteData, keepPreviousData, useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { useMemo, useState } from "react";
import { type Body, call, type EntityRecord, queryClient, type Result, useEvents, useLive } from "@/api";
import { useSession } from "@/auth/session";

export type Query = Body<"records.query">;
type Pages = InfiniteData<Result<"records.query">>;

export const pageSize = 100;

// A short list is read again whole when something changes. For a long one that would take a request for
// each page, so only the records on screen are read again, and they stay in their places.
const isLong = (data: Pages | undefined) => (data?.pages.length ?? 0) > 5;

/** The records that a query matches, page by page, and kept up with other people's changes. */
export function useRecords(key: string, query: Query) {
  const { stamp } = useSession();
  const queryKey = ["api", "records.query", key, query, stamp];
  const list = useInfiniteQuery({
    queryKey,
    queryFn: ({ pageParam, signal }) => call("records.query", { key, body: { ...query, Limit: pageSize, Cursor: pageParam } }, signal),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.NextCursor,
    placeholderData: keepPreviousData,
    staleTime: ({ state }) => (isLong(state.data as Pages | undefined) ? "static" : 0),
  });
  const { data } = list;
  const long = isLong(data) && !list.isPlaceholderData;
  // A record whose sort key changes while one scrolls can come in two pages.
  const records = useMemo(() => [...new Map(data?.pages.flatMap((page) => page.Items).map((one) => [one.Id, one])).values()], [data]);

  function editPages(edit: (items: EntityRecord[]) => EntityRecord[]) {
    queryClient.setQueryData<Pages>(
      queryKey,
      (old) => old && { ...old, pages: old.pages.map((page) => ({ ...page, Items: edit(page.Items) })) },
    );
  }

  const [onScreen, setOnScreen] = useState<string[]>([]);
  useQuery({
    queryKey: [...queryKey, onScreen],
    enabled: long && onScreen.length > 0 && !list.isFetching,
    gcTime: 0,
    async queryFn({ signal }) {
      const Filter = `record.Id in params.onScreen${query.Filter ? ` && (${query.Filter}\n)` : ""}`;
      const body = { ...query, Filter, Params: { ...query.Params, onScreen }, Sort: ["Number"], Limit: onScreen.length };
      const fresh = new Map((await call("records.query", { key, body }, signal)).Items.map((one) => [one.Id, one]));
      const asked = new Set(onScreen);
      editPages((items) =>
        items.some(({ Id }) => asked.has(Id)) ? items.flatMap((one) => (asked.has(one.Id) ? (fresh.get(one.Id) ?? []) : one)) : items,
      );
      return null;
    },
  });

  useLive({ types: ["record"], context: key }, ["records.query", "records.aggregate"]);
  useLive({ types: ["tag"], context: key }, ["tags.query", "records.query"]);
  const [missed, setMissed] = useState(false);
  useEvents({ types: ["record.Create", "record.Restore", "record.Enter"], context: key }, () => setMissed(long));

  return {
    list,
    records,
    /** Takes the ids of the records on screen, once the scrolling rests. */
    setOnScreen,
    /** Whether records have come that a long list may lack. */
    missed: missed && long,
    reload: () => {
      setMissed(false);
      void queryClient.resetQueries({ queryKey, exact: true });
    },
    /** Shows a record beside another, before the list is read again. */
    place: (record: EntityRecord, beside: string, after: boolean) => {
      const moved = (one: EntityRecord) => (after ? [one, record] : [record, one]);
      editPages((items) => items.flatMap((one) => (one.Id === record.Id ? [] : one.Id === beside ? moved(one) : one)));
    },
  };
}

export type Records = ReturnType<typeof useRecords>;
