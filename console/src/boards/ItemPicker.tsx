import { useState } from "react";
import { useRead } from "@/api";
import { type Framing, Picker } from "@/ui/Picker";
import { titleOf, useLoadedBoard } from "./board";

interface ItemPickerProps extends Framing {
  boardKey: string;
  /** An item that is not offered. */
  except: string;
  value: string | null;
  onChange: (id: string | null) => void;
}

/** Chooses an item of a board, by its words or its number. */
export function ItemPicker({ boardKey: key, except, value, onChange, ...framing }: ItemPickerProps) {
  const [search, setSearch] = useState<string>();
  const searchable = useLoadedBoard(key).board?.searchable;
  const worded = search === "" || (search && searchable);
  const byWords = useRead("items.query", worded ? { key, body: { Search: search, Sort: ["-Number"], Limit: 20 } } : null, {
    keepPrevious: true,
  });
  const number = Number(/^\S*?(\d{1,15})$/.exec(search ?? "")?.[1]); // Whatever its prefix.
  const byNumber = useRead("items.query", number ? { key, body: { Filter: "item.Number == params.number", Params: { number } } } : null);
  const chosen = useRead("items.get", value ? { key, id: value } : null).data;
  const found = new Map([...(byNumber.data?.Items ?? []), ...((worded && byWords.data?.Items) || [])].map((item) => [item.Id, item]));
  found.delete(except);
  return (
    <Picker
      placeholder="Search, or type its number"
      {...framing}
      chosen={value ? [{ id: value, label: chosen ? titleOf(chosen) : "…" }] : []}
      choices={[...found.values()].map((item) => ({ id: item.Id, label: titleOf(item), hint: item.Number }))}
      loading={byWords.isFetching || byNumber.isFetching}
      failure={byWords.error}
      onSearch={setSearch}
      onChange={([id]) => onChange(id ?? null)}
    />
  );
}
