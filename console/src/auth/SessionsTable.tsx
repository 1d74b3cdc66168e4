import { Button, Text } from "@mantine/core";
import type { ComponentProps } from "react";
import type { Item } from "@/api";
import { Moment } from "@/ui/Moment";
import { PagedTable } from "@/ui/PagedTable";
import { StatusBadge } from "@/ui/StatusBadge";

/** Shortens a User-Agent. Each browser also names those after it here. */
function deviceOf(agent: string) {
  const browser = ["Edg", "Firefox", "Chrome", "Safari"].find((name) => agent.includes(`${name}/`))?.replace("Edg", "Edge");
  const system = ["iPhone", "iPad", "Android", "Windows", "Mac", "Linux"].find((name) => agent.includes(name));
  return browser && system ? `${browser} on ${system}` : agent || "Unknown";
}

/** Where someone is signed in. */
export function SessionsTable({
  list,
  onEnd,
}: {
  list: ComponentProps<typeof PagedTable<Item<"auth.sessions">>>["list"];
  onEnd: (id: string) => void;
}) {
  return (
    <PagedTable
      label="Sessions"
      list={list}
      rowKey={(session) => session.Id}
      empty={<Text c="dimmed">Not signed in anywhere.</Text>}
      columns={[
        { title: "Device", cell: (session) => deviceOf(session.Name) },
        { title: "Address", cell: (session) => session.Address, wideOnly: true },
        { title: "Signed in", cell: (session) => <Moment at={session.CreatedAt} /> },
        { title: "Expires", cell: (session) => <Moment at={session.ExpiresAt} />, wideOnly: true },
        {
          title: "Actions",
          untitled: true,
          align: "right",
          cell: (session) =>
            session.Current ? (
              <StatusBadge tone="good">This one</StatusBadge>
            ) : (
              <Button size="compact-xs" variant="default" onClick={() => onEnd(session.Id)}>
                End
              </Button>
            ),
        },
      ]}
    />
  );
}
