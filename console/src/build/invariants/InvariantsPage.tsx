import { ShieldCheck } from "lucide-react";
import { useRead } from "@/api";
import { humanize } from "@/format/labels";
import { paths } from "@/paths";
import { StatusBadge } from "@/ui/StatusBadge";
import { Listing } from "../editor/Listing";

export default function InvariantsPage() {
  return (
    <Listing
      title="Invariants"
      list={useRead("project.invariants", {})}
      keyOf={({ Id }) => Id}
      nameOf={({ Key, Name }) => Name || Key}
      pathOf={paths.build.invariants}
      columns={[
        { title: "On records of", cell: ({ Entity }) => humanize(Entity) },
        { title: "Operations guarded", wideOnly: true, cell: ({ Operations = [] }) => Operations.length },
        {
          title: "State",
          cell: ({ Setting }) => (
            <StatusBadge tone={Setting.Enabled ? "good" : "neutral"}>{Setting.Enabled ? "Enabled" : "Disabled"}</StatusBadge>
          ),
        },
      ]}
      empty={{
        icon: ShieldCheck,
        title: "No invariants yet",
        text: "An invariant forbids an operation for everyone, as in “a settled ticket cannot change”. Declare one in the Go code with sdk.Invariant, and enable it here.",
      }}
    />
  );
}
