import { useDebouncedValue } from "@mantine/hooks";
import { useRead } from "@/api";

/** The tags in use that start with what is typed. */
export function useTagSuggestions(OwnerContext: string, typed: string) {
  const [Prefix] = useDebouncedValue(typed.trim(), 200);
  return (
    useRead("tags.suggest", { OwnerKind: "EntityInstance", OwnerContext, Prefix, Limit: 20 }, { keepPrevious: true }).data?.Items ?? []
  );
}
