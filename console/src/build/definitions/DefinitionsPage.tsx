import { Blocks } from "lucide-react";
import { useRead } from "@/api";
import { paths } from "@/paths";
import { Page } from "@/ui/Page";
import { useUrlState } from "@/ui/useUrlState";
import { byKey, Listing } from "../editor/Listing";
import { TabBar } from "../editor/TabBar";
import { RoleNames } from "../schema/RoleNames";
import { Removed } from "./Removed";

export default function DefinitionsPage() {
  const [tab, setTab] = useUrlState("tab", "types");
  const list = useRead("definitions.list", {});
  const removed = useRead("removed.list", {});
  const tabs = [
    { id: "types", label: "In use", count: list.data?.Items.length },
    { id: "removed", label: "Removed", count: removed.data?.Items.length },
  ];
  const toolbar = <TabBar tabs={tabs} current={tab} onChange={setTab} />;
  if (tab === "removed")
    return (
      <Page title="Record types" toolbar={toolbar}>
        <Removed />
      </Page>
    );
  return (
    <Listing
      title="Record types"
      toolbar={toolbar}
      list={list}
      {...byKey}
      pathOf={paths.build.definitions}
      create={["definition", "record type"]}
      columns={[
        { title: "Open to", wideOnly: true, cell: ({ Access }) => <RoleNames access={Access} /> },
        { title: "Fields", align: "right", cell: ({ Fields = [] }) => Fields.length },
        { title: "Rules", align: "right", cell: ({ Rules = [] }) => Rules.length },
      ]}
      empty={{
        icon: Blocks,
        title: "No record types yet",
        text: "A record type, such as Customer or Order, has fields, rules and access, and becomes a real table.",
      }}
    />
  );
}
