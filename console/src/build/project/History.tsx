import { Button, Center, Group, Select, Stack, Text, UnstyledButton } from "@mantine/core";
import { History as HistoryIcon } from "lucide-react";
import type { ReactNode } from "react";
import { call, download, notifyError, usePages, useRead } from "@/api";
import { CodeEditor } from "@/code/CodeEditor";
import { PrincipalName } from "@/people/PrincipalName";
import { confirm } from "@/ui/confirm";
import { EmptyState } from "@/ui/EmptyState";
import { Loaded } from "@/ui/Loading";
import { Moment } from "@/ui/Moment";
import { StatusBadge } from "@/ui/StatusBadge";
import { useUrlState } from "@/ui/useUrlState";
import { Diagnostics } from "./Diagnostics";
import { languageOf } from "./FileTree";
import classes from "./project.module.css";
import type { Files } from "./templates";
import type { Project } from "./useProject";

interface Entry {
  id: string;
  title: string;
  CreatedAt?: string;
  CreatedBy?: string;
  Active: boolean;
  Failed?: boolean;
}

function useChoice<T extends Entry>(name: string, entries: T[]) {
  const [asked, choose] = useUrlState(name, "");
  const id = asked || entries[0]?.id;
  const place = entries.findIndex((entry) => entry.id === id);
  return { entries, id, choose, before: place < 0 ? undefined : entries[place + 1]?.id };
}

export function Revisions({ project: { draft, files }, onLoaded }: { project: Project; onLoaded: () => void }) {
  const list = usePages("project.revisions", { Limit: 100 });
  const choice = useChoice(
    "revision",
    list.items.map((one) => ({ ...one, id: String(one.Number), title: `Revision ${one.Number}` })),
  );
  const { id = "", before } = choice;
  const source = useRead("project.revision", id ? { id } : null);
  const earlier = useRead("project.revision", before ? { id: before } : null);
  async function load(loaded: Files) {
    if (draft.dirty && !(await confirm({ title: "Replace your unsaved changes?", action: "Replace", danger: true }))) return;
    draft.root.set(loaded);
    onLoaded();
  }
  return (
    <Timeline noun="revisions" list={list} {...choice}>
      <Loaded query={source}>
        {({ Files = {} }) => (
          <Differences files={Files} earlier={before ? earlier.data && (earlier.data.Files ?? {}) : {}} edited={files}>
            <Button variant="default" onClick={() => void download("project.downloadRevision", { id }).catch(notifyError)}>
              Download
            </Button>
            <Button variant="default" onClick={() => void load(Files)}>
              Load into the editor
            </Button>
          </Differences>
        )}
      </Loaded>
    </Timeline>
  );
}

export function Builds({ project }: { project: Project }) {
  const list = usePages("project.builds", { Limit: 100 });
  const choice = useChoice(
    "build",
    list.items.map((one) => ({ ...one, id: one.Id, title: `Build ${one.Id.slice(-6)}` })),
  );
  const { id = "", before } = choice;
  const source = useRead("project.build", id ? { id } : null);
  const earlier = useRead("project.build", before ? { id: before } : null);
  const message = "It becomes the running code at once. The draft stays as it is.";
  const activate = () =>
    confirm({ title: "Go back to this build?", message, action: "Roll back", run: () => call("project.activate", { id }) });
  return (
    <Timeline noun="builds" list={list} {...choice}>
      <Loaded query={source}>
        {({ Files = {}, Active, Failed, Diagnostics: found = [] }) => (
          <>
            {found.length > 0 && <Diagnostics verdict={Failed ? "This build failed." : "This build has warnings."} diagnostics={found} />}
            <Differences files={Files} earlier={before ? earlier.data && (earlier.data.Files ?? {}) : {}} edited={project.files}>
              <Button variant="default" onClick={() => void download("project.downloadBuild", { id }).catch(notifyError)}>
                Download
              </Button>
              {!Active && !Failed && (
                <Button variant="default" onClick={() => void activate()}>
                  Go back to this build
                </Button>
              )}
            </Differences>
          </>
        )}
      </Loaded>
    </Timeline>
  );
}

interface TimelineProps extends ReturnType<typeof useChoice<Entry>> {
  noun: string;
  list: { data: unknown; error: unknown; refetch: () => unknown; hasNextPage: boolean; fetchNextPage: () => unknown };
  children: ReactNode;
}

function Timeline({ noun, list, entries, id, choose, children }: TimelineProps) {
  if (entries.length === 0)
    return (
      <Loaded query={list}>
        {() => (
          <EmptyState icon={HistoryIcon} title={`No ${noun} yet`}>
            Each save of the code is a revision, and each deploy a build.
          </EmptyState>
        )}
      </Loaded>
    );
  return (
    <div className={classes.panes}>
      <nav aria-label={`The ${noun}`} className={classes.side}>
        {entries.map((entry) => (
          <UnstyledButton
            key={entry.id}
            className={classes.entry}
            py={6}
            aria-current={entry.id === id || undefined}
            onClick={() => choose(entry.id)}
          >
            <span>
              {entry.title}
              <br />
              <small>
                <Moment at={entry.CreatedAt} />
                {entry.CreatedBy && (
                  <>
                    , <PrincipalName kind="users" id={entry.CreatedBy} />
                  </>
                )}
              </small>
            </span>
            {entry.Active && <StatusBadge tone="good">Active</StatusBadge>}
            {entry.Failed && <StatusBadge tone="bad">Failed</StatusBadge>}
          </UnstyledButton>
        ))}
        {list.hasNextPage && (
          <Center>
            <Button variant="subtle" size="xs" onClick={() => void list.fetchNextPage()}>
              Show more
            </Button>
          </Center>
        )}
      </nav>
      <div className={classes.reading}>
        <Stack>{children}</Stack>
      </div>
    </div>
  );
}

const comparisons = [
  { value: "before", label: "Changes since the one before" },
  { value: "editor", label: "Differences from the editor" },
];

/** `earlier` is missing while it loads. */
function Differences({ files, earlier, edited, children }: { files: Files; earlier?: Files; edited: Files; children: ReactNode }) {
  const [against, setAgainst] = useUrlState("against", "before");
  const base = against === "editor" ? edited : earlier;
  const changed = Object.keys({ ...base, ...files })
    .filter((name) => base && base[name] !== files[name])
    .toSorted();
  return (
    <>
      <Group gap="xs">
        <Select
          aria-label="Compare"
          w={250}
          mr="auto"
          allowDeselect={false}
          data={comparisons}
          value={against}
          onChange={(next) => setAgainst(next ?? "before")}
        />
        {children}
      </Group>
      {base && changed.length === 0 && <Text c="dimmed">The source is the same.</Text>}
      {changed.map((name) => (
        <div key={name}>
          <Text fw={500} mb={4}>
            {name}{" "}
            <Text span c="dimmed">
              {files[name] === undefined ? "deleted" : base?.[name] === undefined && "added"}
            </Text>
          </Text>
          <CodeEditor
            key={`${files[name]} ${base?.[name]}`}
            label={`Changes of ${name}`}
            language={languageOf(name)}
            value={files[name] ?? ""}
            original={base?.[name]}
          />
        </div>
      ))}
    </>
  );
}
