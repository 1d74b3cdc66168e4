/** Whether each word of a search is in one of some texts. */
export function matches(search: string, ...texts: (string | undefined)[]) {
  const all = texts.join(" ").toLowerCase();
  return search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => all.includes(word));
}
