/** Makes words of a key: "closed_at" and "ClosedAt" give "Closed at". */
export function humanize(key: string) {
  const words = key.replaceAll("_", " ").replaceAll(/(?<=[a-z])[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** What a definition, a field, an option, a board or the like is called. */
export const labelOf = ({ Key, DisplayName }: { Key: string; DisplayName?: string }) => DisplayName || humanize(Key);
