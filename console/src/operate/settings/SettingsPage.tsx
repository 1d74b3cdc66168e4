import { Button, Stack, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { download, notifyError, useRead } from "@/api";
import { useSession } from "@/auth/session";
import { Loaded } from "@/ui/Loading";
import { Page, PageSection } from "@/ui/Page";
import { useUrlState } from "@/ui/useUrlState";
import { CopyBlock } from "../parts/Code";
import { Views } from "../parts/Views";
import { DamagedFiles } from "./DamagedFiles";
import { FileTypes } from "./FileTypes";
import { General } from "./General";
import { Providers } from "./Providers";
import { Usage } from "./Usage";

export default function SettingsPage() {
  const { isAdmin } = useSession();
  const [asked, setTab] = useUrlState("tab", "general");
  const views: Record<string, string | false> = {
    general: "General",
    files: "Files",
    providers: isAdmin && "Sign-in",
    usage: isAdmin && "Usage",
    export: "Export",
  };
  const tab = Object.hasOwn(views, asked) && views[asked] ? asked : "general";
  const settings = useRead("settings.get", {});
  return (
    <Page title="Settings" width="narrow" toolbar={<Views label="Section" views={views} value={tab} onChange={setTab} />}>
      {/* It stays, with what was typed, behind the other sections. */}
      <div hidden={tab !== "general"}>
        <Loaded query={settings}>{(stored) => <General settings={stored} />}</Loaded>
      </div>
      <Stack gap={36}>
        {tab === "files" && isAdmin && <DamagedFiles />}
        {tab === "files" && <FileTypes />}
        {tab === "providers" && <Providers />}
        {tab === "usage" && <Usage />}
        {tab === "export" && <Export />}
      </Stack>
    </Page>
  );
}

function Export() {
  const save = useMutation({ mutationFn: () => download("workspace.download", {}), onError: notifyError });
  return (
    <PageSection
      title="Export the workspace"
      description="Its definitions, roles, boards, tasks, settings and Go code, as files to keep in version control."
    >
      <Stack gap="sm">
        <Text>It holds no records, users, secrets or variables, so it is no backup.</Text>
        <Button w="fit-content" leftSection={<Download />} loading={save.isPending} onClick={() => save.mutate()}>
          Download as ZIP
        </Button>
        <Text mt="sm">Unpack it into a folder. These commands then show what it would change on a host, and apply that:</Text>
        <CopyBlock
          name="the commands"
          text={`purlin plan workspace --url ${location.origin}\npurlin apply workspace --url ${location.origin}`}
        />
      </Stack>
    </PageSection>
  );
}
