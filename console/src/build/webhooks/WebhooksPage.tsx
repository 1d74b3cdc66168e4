import { Text } from "@mantine/core";
import { Webhook } from "lucide-react";
import { useRead } from "@/api";
import { paths } from "@/paths";
import { Activity } from "../editor/Activity";
import { Listing } from "../editor/Listing";

export default function WebhooksPage() {
  return (
    <Listing
      title="Webhooks"
      list={useRead("webhooks.list", {})}
      keyOf={({ Key = "" }) => Key}
      nameOf={({ Key = "" }) => Key}
      pathOf={paths.build.webhooks}
      create={["webhook", "webhook"]}
      columns={[
        { title: "Sends", cell: ({ Types = [], Context }) => Types.join(", ") + (Context ? ` of ${Context}` : "") },
        {
          title: "To",
          wideOnly: true,
          cell: ({ Url }) => (
            <Text truncate maw={360}>
              {Url}
            </Text>
          ),
        },
        { title: "State", cell: ({ Disabled }) => <Activity inactive={Disabled} /> },
      ]}
      empty={{
        icon: Webhook,
        title: "No webhooks yet",
        text: "A webhook sends events to another system as signed requests, and tries again until they arrive. It needs no code.",
      }}
    />
  );
}
