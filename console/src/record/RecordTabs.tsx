import { SegmentedControl, Stack, Tabs } from "@mantine/core";
import type { ReactNode } from "react";
import { useLive, usePages, useRead } from "@/api";
import { paths } from "@/paths";
import { Activity } from "@/resource/Activity";
import { Comments } from "@/resource/Comments";
import { Files } from "@/resource/Files";
import { ownerQuery } from "@/resource/owner";
import { useUrlState } from "@/ui/useUrlState";
import classes from "./record.module.css";
import { Related } from "./Related";
import { ownerOf, type Shown } from "./shown";

export function RecordTabs({ details, ...shown }: Shown & { details: ReactNode }) {
  const owner = ownerOf(shown);
  const [chosen, setTab] = useUrlState("tab", "details");
  const comments = useRead("comments.count", { body: { OwnerKind: owner.Kind, OwnerContext: owner.Context, OwnerIds: [owner.Id] } });
  const files = usePages("attachments.list", ownerQuery(owner));
  useLive({ types: ["comment", "attachment"], id: owner.Id }, ["comments.count", "attachments.list"]);
  const tabs = [
    { value: "details", label: "Details", content: details },
    { value: "comments", label: "Comments", count: comments.data?.Items[0]?.Count, content: <Comments owner={owner} /> },
    {
      value: "files",
      label: "Files",
      count: files.hasNextPage ? `${files.items.length}+` : files.items.length,
      content: <Files owner={owner} />,
    },
    { value: "related", label: "Related", content: <Related {...shown} /> },
    { value: "history", label: "History", content: <History {...shown} /> },
  ];
  const tab = tabs.some(({ value }) => value === chosen) ? chosen : "details";
  return (
    <Tabs value={tab} onChange={(value) => value && setTab(value)} keepMounted keepMountedMode="display-none">
      <Tabs.List className={classes.tabs}>
        {tabs.map(({ value, label, count }) => (
          <Tabs.Tab key={value} value={value}>
            {label}
            {Boolean(count) && <span className={classes.count}>{count}</span>}
          </Tabs.Tab>
        ))}
      </Tabs.List>
      {tabs.map(({ value, content }) => (
        <Tabs.Panel key={value} value={value}>
          {/* Typing and uploads go on behind another tab. */}
          {(value === tab || value === "details" || value === "files") && content}
        </Tabs.Panel>
      ))}
    </Tabs>
  );
}

function History(shown: Shown) {
  const [kind, setKind] = useUrlState("show", "all");
  const { definition, record } = shown;
  return (
    <Stack gap="lg" align="stretch">
      <SegmentedControl
        size="xs"
        w="fit-content"
        aria-label="What to show"
        value={kind}
        onChange={setKind}
        data={[
          { value: "all", label: "Everything" },
          { value: "changes", label: "Only changes" },
        ]}
      />
      <Activity
        owner={ownerOf(shown)}
        types={kind === "changes" ? "record,responsibility" : undefined}
        versionAt={record.Actions?.includes("ViewHistory") ? (at) => paths.record(definition.Key, record.Id, { at }) : undefined}
      />
    </Stack>
  );
}
