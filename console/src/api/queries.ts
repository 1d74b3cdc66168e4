// Reads and writes as hooks. A read is cached under ["api", operation, arguments].
import { notifications } from "@mantine/notifications";
import { keepPreviousData, QueryClient, queryOptions, skipToken, useInfiniteQuery, useMutation, useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { call } from "./client";
import { routes } from "./generated";
import { ApiError, type Arguments, type Item, type Name, problemsOf, type Result } from "./protocol";

export const queryClient = new QueryClient({
  defaultOptions: {
    queries: {
      staleTime: 5000,
      networkMode: "always",
      retry: (failures, error) => failures < 2 && error instanceof ApiError && error.transient,
    },
    mutations: { networkMode: "always" },
  },
});

/** An operation, or all of a kind, as "records" is for "records.get" and "records.query". */
export type Reads = Name | (Name extends `${infer Kind}.${string}` ? Kind : never) | "navigation";

/** Loads these reads again, or by default all. Those that no screen shows wait until one does. */
export function refresh(reads?: Reads[]) {
  const matches = (name: string) => reads?.some((read) => name === read || name.startsWith(`${read}.`)) ?? true;
  return queryClient.invalidateQueries({ queryKey: ["api"], predicate: ({ queryKey }) => matches(String(queryKey[1])) });
}

/** The options of a read, for TanStack Query's own functions. */
export const readOptions = <N extends Name>(name: N, args: Arguments<N>) =>
  queryOptions({ queryKey: ["api", name, args], queryFn: ({ signal }): Promise<Result<N>> => call(name, args, signal) });

interface ReadSettings {
  /** Shows the last result while that for new arguments loads. */
  keepPrevious?: boolean;
  /** Reads again after this many milliseconds, for what has no events. */
  every?: number;
  /** Keeps what it has, and asks for nothing. */
  paused?: boolean;
}

const optionsOf = ({ keepPrevious, every, paused }: ReadSettings) => ({
  enabled: !paused,
  placeholderData: keepPrevious ? keepPreviousData : undefined,
  refetchInterval: every,
});

/** Reads an operation. With null for its arguments, it waits. */
export function useRead<N extends Name>(name: N, args: Arguments<N> | null, settings: ReadSettings = {}) {
  return useQuery<Result<N>>({
    queryKey: ["api", name, args],
    queryFn: args ? ({ signal }) => call(name, args, signal) : skipToken,
    ...(optionsOf(settings) as object),
  });
}

export interface ListPage<T> {
  Items: T[];
  NextCursor?: string | null;
  TotalCount?: number | null;
}

/** Reads a list page by page. `items` holds all that have come, and `fetchNextPage` gets more. */
export function usePages<N extends Name>(name: N, args: Arguments<N> | null, settings: ReadSettings = {}) {
  function readPage(Cursor: string | undefined, signal: AbortSignal) {
    const { body } = args as { body?: object };
    const paged = routes[name].startsWith("GET")
      ? { ...args, Cursor }
      : { ...args, body: { ...body, Cursor, ...(Cursor && { Count: undefined }) } };
    return call(name, paged as Arguments<N>, signal) as Promise<ListPage<Item<N>>>;
  }
  const query = useInfiniteQuery({
    queryKey: ["api", name, args, "pages"],
    queryFn: args ? ({ pageParam, signal }) => readPage(pageParam, signal) : skipToken,
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.NextCursor,
    ...optionsOf(settings),
  });
  const pages = query.data?.pages;
  const items = useMemo(() => pages?.flatMap((page) => page.Items) ?? [], [pages]);
  return { ...query, items, total: pages?.[0]?.TotalCount ?? undefined };
}

export const notify = (message: string) => notifications.show({ message });

export function notifyError(error: unknown) {
  notifications.show({
    color: "red",
    autoClose: 10_000,
    message: problemsOf(error)
      .map((problem) => problem.Message)
      .join(" "),
  });
}

interface WriteSettings<N extends Name> {
  /** What to tell the user afterwards. */
  done?: string;
  onSuccess?: (result: Result<N>) => unknown;
  /** The reads that it outdates. By default that is all. */
  outdates?: Reads[];
  /** A form of @mantine/form whose fields are named as the request's members. It gets the errors of those. */
  form?: { setErrors: (errors: Record<string, string>) => void };
  /** Set if the screen shows `error` itself. With neither this nor a form, an error becomes a notification. */
  inline?: boolean;
}

/** Makes a mutation of an operation: `mutate` takes its arguments. */
export function useWrite<N extends Name>(name: N, { done, onSuccess, outdates, form, inline }: WriteSettings<N> = {}) {
  return useMutation({
    mutationFn: (args: Arguments<N>) => call(name, args),
    async onSuccess(result) {
      if (done) notify(done);
      await onSuccess?.(result);
      void refresh(outdates);
    },
    onError(error) {
      form?.setErrors(
        Object.fromEntries(
          problemsOf(error).flatMap(({ Field, Message }) => (Field ? [[Field.replaceAll(/\[(\d+)]/g, ".$1"), Message]] : [])),
        ),
      );
      if (!inline && !form) notifyError(error);
    },
  });
}
