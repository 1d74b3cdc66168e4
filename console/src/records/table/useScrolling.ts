import { defaultRangeExtractor, type Range, useVirtualizer } from "@tanstack/react-virtual";
import { useCallback, useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from "react";
import { type Line, lineHeight } from "./line";

/** Where each list was left, so that coming back from a record finds the place again. */
const offsets = new Map<string, number>();

/** How many lines before the end the next page is asked for. */
const lead = 70;

interface Scrolling {
  lines: Line[];
  /** Changes when the list is one of other records, or in another order. */
  identity: string;
  /** A line that stays drawn while it is out of sight. */
  kept: number;
  onNearEnd?: () => unknown;
  onRest: (ids: string[]) => void;
}

/** Says which lines to draw. When lines come or go above the visible ones, those stay where they are. */
export function useScrolling({ lines, identity, kept, onNearEnd, onRest }: Scrolling) {
  const [scroller, setScroller] = useState<HTMLDivElement | null>(null);
  // oxlint-disable-next-line react/incompatible-library -- Nothing here is compiled or memoised on it.
  const virtualizer = useVirtualizer({
    count: lines.length,
    getScrollElement: () => scroller,
    estimateSize: () => lineHeight,
    initialOffset: () => offsets.get(identity) ?? 0,
    overscan: 6,
    useFlushSync: false,
    // The header covers one line at the top.
    scrollMargin: lineHeight,
    scrollPaddingStart: lineHeight,
    scrollPaddingEnd: 2 * lineHeight,
    rangeExtractor: useCallback(
      (range: Range) => {
        const near = defaultRangeExtractor(range);
        return kept < 0 || near.includes(kept) ? near : [...near, kept].toSorted((a, b) => a - b);
      },
      [kept],
    ),
  });

  const before = useRef({ lines, identity });
  useLayoutEffect(() => {
    const was = before.current;
    before.current = { lines, identity };
    if (was.identity !== identity) scroller?.scrollTo({ top: 0 });
    if (!scroller || scroller.scrollTop === 0 || was.lines === lines) return;
    // Of the lines at the top, go by the shift that most share: one of them may be what has moved.
    const top = Math.floor(scroller.scrollTop / lineHeight);
    const shifts = was.lines.slice(top, top + 7).flatMap(({ id }, below) => {
      const place = lines[top + below]?.id === id ? top + below : lines.findIndex((line) => line.id === id);
      return place < 0 ? [] : [place - top - below];
    });
    const shift = shifts.toSorted((a, b) => a - b)[Math.floor(shifts.length / 2)];
    if (shift) scroller.scrollBy({ top: shift * lineHeight });
  }, [lines, identity, scroller]);

  const items = virtualizer.getVirtualItems();
  const { startIndex = 0, endIndex = 0 } = virtualizer.range ?? {};
  const nearEnd = endIndex >= lines.length - lead;
  useEffect(() => {
    if (nearEnd) onNearEnd?.();
  }, [nearEnd, onNearEnd, lines.length]);

  const rest = useEffectEvent(() => {
    offsets.set(identity, scroller?.scrollTop ?? 0);
    onRest(lines.slice(startIndex, endIndex + 1).flatMap(({ record, depth }) => (record && depth === 0 ? [record.Id] : [])));
  });
  const { isScrolling } = virtualizer;
  useEffect(() => {
    if (!isScrolling) rest();
  }, [isScrolling, startIndex, endIndex, lines.length]);

  return { virtualizer, items, setScroller, top: startIndex, screenful: Math.max(endIndex - startIndex - 1, 1) };
}
