import { Alert, Button } from "@mantine/core";
import { useHotkeys } from "@mantine/hooks";
import { useState } from "react";
import { useNavigate } from "react-router";
import { type Result, useRead } from "@/api";
import { paths } from "@/paths";
import { Loaded } from "@/ui/Loading";
import { Page } from "@/ui/Page";
import { StatusBadge } from "@/ui/StatusBadge";
import { useUnsavedGuard } from "@/ui/useUnsavedGuard";
import { useUrlState } from "@/ui/useUrlState";
import { Outdated } from "../editor/Outdated";
import { TabBar } from "../editor/TabBar";
import { Builds, Revisions } from "./History";
import { useProject } from "./useProject";
import { Workbench } from "./Workbench";

const tabs = [
  { id: "code", label: "Code" },
  { id: "revisions", label: "Revisions" },
  { id: "builds", label: "Builds" },
];

export default function ProjectPage() {
  const draft = useRead("project.draft", {});
  if (draft.data) return <OpenProject stored={draft.data} />;
  return (
    <Page title="Go code">
      <Loaded query={draft}>{() => null}</Loaded>
    </Page>
  );
}

function OpenProject({ stored }: { stored: Result<"project.draft"> }) {
  const navigate = useNavigate();
  const [tab, setTab] = useUrlState("tab", "code");
  const [jumps, setJumps] = useState(0);
  function show(file?: string, line?: number) {
    setJumps((n) => n + 1);
    void navigate(paths.build.project({ file, line: line?.toString() }), { replace: true });
  }
  const project = useProject(stored, ({ File, Line }) => show(File, Line));
  const { draft, files, running, run } = project;
  const status = useRead("project.status", {}).data;
  const empty = Object.keys(files).length === 0;
  useUnsavedGuard(draft.dirty);
  useHotkeys([["mod+S", () => draft.dirty && run("save")]], [], true);
  const badge = draft.dirty ? (
    <StatusBadge tone="warning">Edited</StatusBadge>
  ) : (
    !empty && <StatusBadge tone={stored.Active ? "good" : "neutral"}>{stored.Active ? "Deployed" : "Not deployed"}</StatusBadge>
  );
  return (
    <Page
      title="Go code"
      width="fill"
      badge={badge}
      toolbar={
        <>
          <TabBar tabs={tabs} current={tab} onChange={setTab} />
          <Button
            variant="default"
            size="xs"
            disabled={!draft.dirty || draft.outdated}
            loading={running === "save"}
            onClick={() => run("save")}
          >
            Save draft
          </Button>
        </>
      }
      actions={
        <>
          <Button variant="default" disabled={empty} loading={running === "check"} onClick={() => run("check")}>
            Check
          </Button>
          <Button disabled={empty || draft.outdated} loading={running === "deploy"} onClick={() => run("deploy")}>
            Deploy
          </Button>
        </>
      }
    >
      {status?.Problem && (
        <Alert color="red" p="sm" radius={0} flex="none">
          This host cannot run the active build: {status.Problem}
        </Alert>
      )}
      {!running && <Outdated draft={draft} />}
      {tab === "revisions" ? (
        <Revisions project={project} onLoaded={() => show()} />
      ) : tab === "builds" ? (
        <Builds project={project} />
      ) : (
        <Workbench project={project} jumps={jumps} onShow={show} />
      )}
    </Page>
  );
}
