import { type Body, usePages } from "@/api";
import type { InputProps } from "./field";

/** The records that a reference may be set to. Without an owner, those are all that the user sees. With null for the query, it waits. */
export function useCandidates(
  { field, owner, path, draft }: InputProps<string>,
  query: Body<"records.candidates"> | null,
  keepPrevious = false,
) {
  const body = { ...query, Select: ["DisplayName"] };
  const ofTask = owner?.id ? "tasks.partCandidates" : "tasks.createPartCandidates";
  const name = owner?.part ? ofTask : owner?.kind === "BoardItem" ? "items.candidates" : "records.candidates";
  const place = owner && (owner.part && owner.id ? { id: owner.id, part: owner.part } : { key: owner.key, part: owner.part });
  const eligible = usePages(name, query && place ? { ...place, field: path, body: { ...body, Id: owner?.id, Values: draft } } : null, {
    keepPrevious,
  });
  const all = usePages("records.query", query && !owner ? { key: field.Target ?? "", body } : null, { keepPrevious });
  return owner ? eligible : all;
}
