import { Checkbox, Radio, Stack } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { type Body, download, type EntityRecord } from "@/api";
import { ErrorAlert } from "@/ui/ErrorAlert";
import { FormDialog } from "@/ui/FormDialog";
import type { ListColumn } from "../list/columns";
import type { matchOf } from "../list/state";
import { useCounted } from "../words";

type Request = Body<"records.export">;

interface ExportDialogProps {
  entity: string;
  match: ReturnType<typeof matchOf>;
  sort: string[];
  shown: ListColumn[];
  selected: EntityRecord[];
  onClose: () => void;
}

function Choice({
  label,
  value,
  onChange,
  choices,
}: {
  label: string;
  value: string;
  onChange: (value: string) => void;
  choices: string[][];
}) {
  return (
    <Radio.Group label={label} value={value} onChange={onChange}>
      <Stack gap="xs" mt={4}>
        {choices.map(([one, name, description]) => (
          <Radio key={one} value={one} label={name} description={description} />
        ))}
      </Stack>
    </Radio.Group>
  );
}

const formats = [
  ["Xlsx", "Excel", "For people. It keeps leading zeros."],
  ["Csv", "CSV", "For other programs, and for over a million records."],
  ["JsonLines", "JSON Lines", "Each record as the API gives it."],
];
const columnChoices = [
  ["shown", "Those in the list"],
  ["all", "Every field, with ids, authors and times"],
];

export function ExportDialog({ entity, match, sort, shown, selected, onClose }: ExportDialogProps) {
  const counted = useCounted();
  const [format, setFormat] = useState("Xlsx");
  const [scope, setScope] = useState(selected.length > 0 ? "selected" : "all");
  const [columns, setColumns] = useState("shown");
  const [labels, setLabels] = useInputState(true);
  const chosen: Request = { Filter: "record.Id in params.ids", Params: { ids: selected.map(({ Id }) => Id) }, Archived: "Include" };
  const body: Request = {
    ...(scope === "selected" ? chosen : match),
    Format: format as Request["Format"],
    Sort: sort,
    Select: columns === "shown" ? shown.filter(({ id }) => id !== "Tags").map(({ id, field }) => field ?? id) : undefined,
    Labels: labels && format !== "JsonLines",
  };
  const save = useMutation({ mutationFn: () => download("records.export", { key: entity, body }), onSuccess: onClose });
  const scopes = [
    ["selected", `The ${counted(selected.length, "selected record")}`],
    ["all", "Every record in this list"],
  ];
  return (
    <FormDialog title="Export this list" action="Download" busy={save.isPending} onSubmit={() => save.mutate()} onClose={onClose}>
      {selected.length > 0 && <Choice label="Records" choices={scopes} value={scope} onChange={setScope} />}
      <Choice label="Format" choices={formats} value={format} onChange={setFormat} />
      <Choice label="Columns" choices={columnChoices} value={columns} onChange={setColumns} />
      {format !== "JsonLines" && <Checkbox label="Write names in place of keys and ids" checked={labels} onChange={setLabels} />}
      <ErrorAlert error={save.error} />
    </FormDialog>
  );
}
