import { Gauge, HardHat, Layers } from "lucide-react";
import { useRead } from "@/api";
import { humanize } from "@/format/labels";
import { paths } from "@/paths";
import { UserName } from "@/people/PrincipalName";
import { StatusBadge } from "@/ui/StatusBadge";
import { useUrlState } from "@/ui/useUrlState";
import { Activity } from "../editor/Activity";
import { byKey, Listing } from "../editor/Listing";
import { TabBar } from "../editor/TabBar";

const tones = { Active: "good", Draining: "warning", Inactive: "neutral" } as const;

export default function QueuesPage() {
  const [tab, setTab] = useUrlState("tab", "queues");
  const queues = useRead("task-queues.list", {});
  const workers = useRead("workers.list", {});
  const profiles = useRead("worker-profiles.list", {});
  const tabs = [
    { id: "queues", label: "Queues", count: queues.data?.Items.length },
    { id: "workers", label: "Workers", count: workers.data?.Items.length },
    { id: "profiles", label: "Profiles", count: profiles.data?.Items.length },
  ];
  const toolbar = <TabBar tabs={tabs} current={tab} onChange={setTab} />;
  if (tab === "workers")
    return (
      <Listing
        title="Workers"
        toolbar={toolbar}
        list={workers}
        keyOf={({ Id }) => Id}
        nameOf={({ Id, DisplayName }) => DisplayName || Id}
        pathOf={paths.build.workers}
        create={["worker", "worker"]}
        columns={[
          { title: "User", wideOnly: true, cell: ({ UserId }) => <UserName id={UserId} /> },
          { title: "Profile", cell: ({ Profile = "" }) => humanize(Profile) },
          { title: "State", cell: ({ Inactive }) => <Activity inactive={Inactive} /> },
        ]}
        empty={{ icon: HardHat, title: "No workers yet", text: "A worker is a user who can be given tasks." }}
      />
    );
  if (tab === "profiles")
    return (
      <Listing
        {...byKey}
        title="Worker profiles"
        toolbar={toolbar}
        list={profiles}
        pathOf={paths.build.profiles}
        create={["profile", "profile"]}
        columns={[
          { title: "Most assigned", align: "right", cell: ({ MaxAssigned }) => MaxAssigned ?? "No limit" },
          { title: "Most in progress", align: "right", cell: ({ MaxExecuting }) => MaxExecuting ?? "No limit" },
          { title: "Most postponed", align: "right", wideOnly: true, cell: ({ MaxPostponed }) => MaxPostponed ?? "No limit" },
        ]}
        empty={{ icon: Gauge, title: "No profiles yet", text: "A profile limits how much work each of its workers has at once." }}
      />
    );
  return (
    <Listing
      {...byKey}
      title="Queues"
      toolbar={toolbar}
      list={queues}
      pathOf={paths.build.queues}
      create={["queue", "queue"]}
      columns={[
        { title: "Takes", cell: ({ Definitions = [] }) => Definitions.map(humanize).join(", ") },
        { title: "Pool", wideOnly: true, cell: ({ Profiles = [], Workers = [] }) => [...Profiles, ...Workers].map(humanize).join(", ") },
        { title: "State", cell: ({ State = "Active" }) => <StatusBadge tone={tones[State]}>{State}</StatusBadge> },
      ]}
      empty={{ icon: Layers, title: "No queues yet", text: "A queue holds tasks until a worker of its pool takes one, or is given one." }}
    />
  );
}
