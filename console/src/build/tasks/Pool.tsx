import { useRead } from "@/api";
import type { Slot } from "../editor/binding";
import { choicesOf, Columns, ManyControl } from "../editor/controls";

export const useWorkerChoices = () =>
  useRead("workers.list", {}).data?.Items.map(({ Id, DisplayName }) => ({ value: Id, label: DisplayName || Id })) ?? [];

export const useProfileChoices = () => choicesOf(useRead("worker-profiles.list", {}).data?.Items);

/** Some workers, and all who have one of some profiles. */
export function Pool({ workers, profiles }: { workers: Slot<string[]>; profiles: Slot<string[]> }) {
  return (
    <Columns>
      <ManyControl label="Everyone with a profile" choices={useProfileChoices()} bind={profiles} />
      <ManyControl label="And these workers" choices={useWorkerChoices()} bind={workers} />
    </Columns>
  );
}
