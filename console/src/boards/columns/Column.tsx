import { useDroppable } from "@dnd-kit/core";
import { ActionIcon, Loader, Text } from "@mantine/core";
import { useVirtualizer } from "@tanstack/react-virtual";
import { Ban, Check, PencilLine, Plus } from "lucide-react";
import { memo, useCallback, useEffect, useMemo, useRef, useState } from "react";
import { type Result, sameJson, usePages } from "@/api";
import { useFormat } from "@/auth/session";
import { labelOf } from "@/format/labels";
import { ErrorAlert } from "@/ui/ErrorAlert";
import { StatusBadge } from "@/ui/StatusBadge";
import { type BoardItem, type Detail, type Status, toneOf, useBoard } from "../board";
import type { Match } from "../filters/match";
import { useSettling, withSettling } from "../moving/Mover";
import type { Way } from "../moving/ways";
import { Card } from "./Card";
import classes from "./Columns.module.css";

export type FirstPage = NonNullable<Result<"boards.overview">["Columns"]>[number];

interface ColumnProps {
  status: Status;
  first: FirstPage;
  match: Match;
  shown: Detail[];
  /** Whether the card that is being dragged may come here, and before which card it would. */
  way?: Way;
  gap?: number;
  followGap?: boolean;
  /** Where each column leaves its cards for the drag to find. */
  loaded: Map<string, BoardItem[]>;
  onAdd: (status: string) => void;
}

const pageSize = 200;

/** The cards that came with the board, and once the user scrolls, the column's own pages from the top. */
function useCards(first: FirstPage, match: Match) {
  const { Key: key } = useBoard();
  const [scrolledFor, setScrolledFor] = useState<Match>();
  const paged = sameJson(scrolledFor, match) && Boolean(first.NextCursor);
  const pages = usePages("items.query", paged ? { key, body: { ...match, Statuses: [first.Status], Limit: pageSize } } : null);
  const settling = useSettling();
  const stored = pages.data ? pages.items : first.Items;
  const cards = useMemo(() => withSettling(stored, first.Status, settling), [stored, first.Status, settling]);
  return { cards, pages, settling, onScroll: paged ? undefined : () => setScrolledFor(match) };
}

export const Column = memo(function Column({ status, first, match, shown, way, gap, followGap, loaded, onAdd }: ColumnProps) {
  const board = useBoard();
  const format = useFormat();
  const { cards, pages, settling, onScroll } = useCards(first, match);
  const scroller = useRef<HTMLDivElement>(null);
  const { setNodeRef } = useDroppable({ id: status.Key });
  // oxlint-disable-next-line react/incompatible-library -- The React Compiler is not used, and nothing of it is passed on.
  const virtual = useVirtualizer({
    count: cards.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => cards[index]?.Id ?? index, [cards]),
    estimateSize: () => 108,
    overscan: 4,
  });
  const rows = virtual.getVirtualItems();

  const { hasNextPage, isFetching, isError, fetchNextPage } = pages;
  const wantsMore = hasNextPage && !isFetching && !isError && (rows.at(-1)?.index ?? 0) > cards.length - pageSize / 2;
  useEffect(() => {
    if (wantsMore) void fetchNextPage();
  }, [wantsMore, fetchNextPage]);
  useEffect(() => void loaded.set(status.Key, cards), [loaded, status.Key, cards]);
  useEffect(() => {
    if (!followGap || gap === undefined) return;
    scroller.current?.scrollIntoView({ inline: "nearest", block: "nearest" });
    virtual.scrollToIndex(gap);
  }, [followGap, gap, virtual]);

  const name = labelOf(status);
  const filtered = Boolean(match.Filter ?? match.Search);
  const full = !filtered && first.TotalCount >= (status.Limit ?? Infinity);
  const gapAt =
    gap === undefined || way?.kind === "refused" ? undefined : (rows.find(({ index }) => index === gap)?.start ?? virtual.getTotalSize());
  return (
    <section
      className={classes.column}
      aria-label={name}
      data-column={status.Key}
      data-way={way?.kind}
      data-over={gap === undefined ? undefined : ""}
    >
      <header>
        <h2>
          <StatusBadge tone={toneOf(status)}>{name}</StatusBadge>
        </h2>
        <Text c={full ? "var(--mantine-color-error)" : "dimmed"} flex={1} truncate>
          {format.number(first.TotalCount)}
          {status.Limit && (filtered ? ` · limit ${format.number(status.Limit)}` : ` of ${format.number(status.Limit)}`)}
          {full && " · full"}
        </Text>
        {way?.kind === "open" && (
          <span className={classes.welcome}>
            <Check size={14} /> {way.words}
          </span>
        )}
        {!way && board.mayAdd && status.Kind === "Initial" && (
          <ActionIcon size="sm" aria-label={`Add to ${name}`} onClick={() => onAdd(status.Key)}>
            <Plus />
          </ActionIcon>
        )}
      </header>
      {way && way.kind !== "open" && (
        <div className={classes.obstacle}>
          {way.kind === "refused" ? <Ban /> : <PencilLine />}
          <div>
            <b>{way.kind === "refused" ? "Cannot go here" : "Needs more first"}</b>
            {way.words}
          </div>
        </div>
      )}
      <div ref={scroller} className={classes.scroller} data-column-scroll={status.Key} onScroll={onScroll}>
        <div ref={setNodeRef} className={classes.track} style={{ height: virtual.getTotalSize() }}>
          <ol>
            {rows.map(({ index, key, start }) => {
              const item = cards[index];
              return (
                item && (
                  <li
                    key={key}
                    ref={virtual.measureElement}
                    data-card={item.Id}
                    data-index={index}
                    aria-posinset={index + 1}
                    aria-setsize={first.TotalCount}
                    style={{ transform: `translateY(${start}px)` }}
                  >
                    <Card item={item} shown={shown} settling={settling.some((move) => move.item.Id === item.Id)} />
                  </li>
                )
              );
            })}
          </ol>
          {gapAt !== undefined && <div className={classes.gap} style={{ top: gapAt }} />}
        </div>
        {cards.length === 0 && (
          <Text c="dimmed" ta="center" py="xl">
            {filtered ? "Nothing here matches" : "No items"}
          </Text>
        )}
        <ErrorAlert error={pages.error} onRetry={() => void pages.refetch()} />
        {(pages.isLoading || pages.isFetchingNextPage) && <Loader color="gray" size="xs" display="block" mx="auto" my="sm" />}
      </div>
    </section>
  );
});
