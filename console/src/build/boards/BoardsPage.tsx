import { Workflow } from "lucide-react";
import { useRead } from "@/api";
import { humanize, labelOf } from "@/format/labels";
import { paths } from "@/paths";
import { Activity } from "../editor/Activity";
import { byKey, Listing } from "../editor/Listing";
import { RoleNames } from "../schema/RoleNames";

export default function BoardsPage() {
  return (
    <Listing
      title="Board designs"
      list={useRead("boards.list", {})}
      {...byKey}
      pathOf={paths.build.boards}
      create={["board", "board"]}
      columns={[
        { title: "For records of", wideOnly: true, cell: ({ Targets = [] }) => Targets.map(humanize).join(", ") },
        { title: "Statuses", wideOnly: true, cell: ({ Statuses = [] }) => Statuses.map(labelOf).join(" · ") },
        { title: "Open to", wideOnly: true, cell: ({ Access }) => <RoleNames access={Access} /> },
        { title: "State", cell: ({ Inactive }) => <Activity inactive={Inactive} /> },
      ]}
      empty={{
        icon: Workflow,
        title: "No boards yet",
        text: "A board lays a process over records: statuses, the moves between them, and what each move demands.",
      }}
    />
  );
}
