import { ClipboardList, TextCursorInput } from "lucide-react";
import { useRead } from "@/api";
import { labelOf } from "@/format/labels";
import { paths } from "@/paths";
import { useUrlState } from "@/ui/useUrlState";
import { Activity } from "../editor/Activity";
import { byKey, Listing } from "../editor/Listing";
import { TabBar } from "../editor/TabBar";

export default function TaskTypesPage() {
  const [tab, setTab] = useUrlState("tab", "types");
  const types = useRead("task-definitions.list", {});
  const forms = useRead("task-forms.list", {});
  const tabs = [
    { id: "types", label: "Types", count: types.data?.Items.length },
    { id: "forms", label: "Forms", count: forms.data?.Items.length },
  ];
  const toolbar = <TabBar tabs={tabs} current={tab} onChange={setTab} />;
  const usersOf = (key: string) => types.data?.Items.filter(({ Input, Working }) => Input === key || Working === key) ?? [];
  return tab === "forms" ? (
    <Listing
      {...byKey}
      title="Task forms"
      toolbar={toolbar}
      list={forms}
      pathOf={paths.build.forms}
      create={["form", "form"]}
      columns={[
        { title: "Used by", cell: ({ Key }) => usersOf(Key).map(labelOf).join(", ") },
        { title: "Fields", align: "right", cell: ({ Fields = [] }) => Fields.length },
      ]}
      empty={{ icon: TextCursorInput, title: "No forms yet", text: "A form holds what a task needs, or what comes of it." }}
    />
  ) : (
    <Listing
      {...byKey}
      title="Task types"
      toolbar={toolbar}
      list={types}
      pathOf={paths.build.tasks}
      create={["task", "task type"]}
      columns={[
        { title: "Given to", cell: ({ Mode }) => (Mode === "Queue" ? "A queue" : "A worker") },
        { title: "About", wideOnly: true, cell: ({ Contexts = [] }) => Contexts.join(", ") },
        { title: "State", cell: ({ Inactive }) => <Activity inactive={Inactive} /> },
      ]}
      empty={{
        icon: ClipboardList,
        title: "No task types yet",
        text: "A task type describes a piece of work for a person, such as a visit or a review.",
      }}
    />
  );
}
