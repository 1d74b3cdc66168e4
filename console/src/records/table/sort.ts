export const pathOf = (key: string) => key.replace(/^-/, "");

/** Takes a path from ascending through descending to unsorted. With `beside`, the other keys stay. */
export function cycled(sort: string[], path: string, beside: boolean) {
  const place = sort.findIndex((key) => pathOf(key) === path);
  const next = place < 0 ? [path] : sort[place] === path ? [`-${path}`] : [];
  if (!beside) return next;
  return place < 0 ? [...sort, ...next] : sort.toSpliced(place, 1, ...next);
}
