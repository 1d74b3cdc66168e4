import { SegmentedControl, TagsInput } from "@mantine/core";
import { useState } from "react";
import { call, type EntityRecord } from "@/api";
import { FormDialog } from "@/ui/FormDialog";
import { useTagSuggestions } from "../useTagSuggestions";
import { useCounted } from "../words";
import { type BulkProps, useBulk } from "./useBulk";

export function TagDialog(props: BulkProps) {
  const { entity, records, onClose } = props;
  const counted = useCounted();
  const [mode, setMode] = useState("Add");
  const [chosen, setChosen] = useState<string[]>([]);
  const [typed, setTyped] = useState("");
  const suggestions = useTagSuggestions(entity, typed);
  const bulk = useBulk(props, mode === "Add" ? "Tagged" : "Untagged");
  const Names = [...chosen, typed.trim()].filter(Boolean);
  function write({ Id }: EntityRecord) {
    const Owner = { Kind: "EntityInstance", Context: entity, Id };
    return mode === "Add"
      ? call("tags.add", { body: { Owner, Names } })
      : call("tags.replace", { body: { Owner, Names: [], Managed: Names } });
  }
  return (
    <FormDialog
      title={`Tag ${counted(records.length)}`}
      action={`${mode} tags`}
      busy={bulk.busy}
      disabled={Names.length === 0}
      onSubmit={() => void bulk.each(write)}
      onClose={onClose}
    >
      <SegmentedControl aria-label="Add or remove" data={["Add", "Remove"]} value={mode} onChange={setMode} />
      <TagsInput
        label="Tags"
        description="Their other tags stay as they are."
        openOnFocus={false}
        data={suggestions}
        value={chosen}
        onChange={setChosen}
        searchValue={typed}
        onSearchChange={setTyped}
      />
      {bulk.status}
    </FormDialog>
  );
}
