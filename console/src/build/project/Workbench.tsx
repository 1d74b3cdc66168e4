import { ActionIcon, Button, Menu, Text } from "@mantine/core";
import { Code, Ellipsis, FilePlus, Plus } from "lucide-react";
import { useMemo } from "react";
import { download, notifyError, useRead } from "@/api";
import { CodeEditor } from "@/code/CodeEditor";
import { confirm } from "@/ui/confirm";
import { EmptyState } from "@/ui/EmptyState";
import { useUrlState } from "@/ui/useUrlState";
import { Diagnostics } from "./Diagnostics";
import { NameFile, NewFunction } from "./dialogs";
import { FileTree, languageOf } from "./FileTree";
import classes from "./project.module.css";
import { type Files, starter } from "./templates";
import type { Project } from "./useProject";

const schemaFile = "workspace/schema";

/** The exported names of a package's source, as code that imports it spells them. */
const namesIn = (name: string, source = "") => [...source.matchAll(/^(?:func|type|var) ([A-Z]\w*)/gm)].map(([, word]) => `${name}.${word}`);

/** The files, the editor and the diagnostics. `jumps` counts the calls of `onShow`, so that one line can be gone to twice. */
export function Workbench({ project, jumps, onShow }: { project: Project; jumps: number; onShow: (file?: string, line?: number) => void }) {
  const { draft, files, report } = project;
  const surface = useRead("project.surface", {}).data;
  const [asked] = useUrlState("file", "main.go");
  const [line] = useUrlState("line", "");
  const [adding, setAdding] = useUrlState("adding", "");
  const references = useMemo(() => {
    const packages = Object.entries(surface?.Packages ?? {}).map(([path, text]) => [path.replace(/^.*?\/(?=sdk)/, ""), text] as const);
    return new Map(surface ? [[schemaFile, surface.Schema], ...packages] : []);
  }, [surface]);
  const words = useMemo(() => [...namesIn("schema", references.get(schemaFile)), ...namesIn("sdk", references.get("sdk"))], [references]);
  const reveal = useMemo(() => (Number(line) ? { line: Number(line), jumps } : undefined), [line, jumps]);
  const names = Object.keys(files).toSorted();
  const file = names.includes(asked) || references.has(asked) ? asked : (names[0] ?? "");
  const own = names.includes(file);
  const diagnostics = report?.diagnostics ?? [];

  function change(next: Files, shown?: string) {
    draft.root.set(next);
    onShow(shown);
  }
  async function remove() {
    if (await confirm({ title: `Delete ${file}?`, message: "Saved revisions keep it.", action: "Delete", danger: true }))
      change({ ...files, [file]: undefined });
  }
  const discard = () => confirm({ title: "Discard your unsaved changes?", action: "Discard", danger: true, run: draft.discard });
  const dialog = { files, onDone: change, onClose: () => setAdding("") };

  return (
    <div className={classes.panes}>
      <nav aria-label="Files" className={classes.side}>
        <div className={classes.tools}>
          <Button variant="default" size="xs" flex={1} leftSection={<Plus size={14} />} onClick={() => setAdding("function")}>
            New function
          </Button>
          <ActionIcon aria-label="New file" onClick={() => setAdding("file")}>
            <FilePlus />
          </ActionIcon>
        </div>
        <FileTree
          paths={names}
          current={file}
          edited={draft.changed}
          faulty={diagnostics.flatMap(({ File, Severity }) => (File && Severity === "Error" ? File : []))}
          onShow={onShow}
        />
        <h2>To read</h2>
        <FileTree flat paths={[...references.keys()]} current={file} onShow={onShow} />
      </nav>
      <div className={classes.main}>
        {file ? (
          <>
            <div className={classes.bar}>
              <Text fw={500} truncate>
                {file}
              </Text>
              <Text c="dimmed" flex={1} truncate>
                {!own && (file === schemaFile ? "Generated from your record types" : "An outline of the package")}
              </Text>
              <Menu>
                <Menu.Target>
                  <ActionIcon aria-label="More actions">
                    <Ellipsis />
                  </ActionIcon>
                </Menu.Target>
                <Menu.Dropdown>
                  <Menu.Item disabled={!own} onClick={() => setAdding("name")}>
                    Rename this file
                  </Menu.Item>
                  <Menu.Item disabled={!own} onClick={() => void remove()}>
                    Delete this file
                  </Menu.Item>
                  <Menu.Divider />
                  <Menu.Item disabled={!draft.dirty} onClick={() => void discard()}>
                    Discard unsaved changes
                  </Menu.Item>
                  <Menu.Item onClick={() => void download("project.downloadDraft", {}).catch(notifyError)}>
                    Download the saved draft
                  </Menu.Item>
                </Menu.Dropdown>
              </Menu>
            </div>
            <div className={classes.editor}>
              <CodeEditor
                key={file}
                label={`Source of ${file}`}
                language={own ? languageOf(file) : "go"}
                height="100%"
                value={(own ? files[file] : references.get(file)) ?? ""}
                onChange={own ? draft.root.at(file).set : undefined}
                completions={own && file.endsWith(".go") ? words : undefined}
                reveal={reveal}
                diagnostics={diagnostics
                  .filter(({ File }) => File === file)
                  .map(({ Line = 1, Message, Severity }) => ({
                    line: Line,
                    message: Message,
                    severity: Severity === "Error" ? "error" : "warning",
                  }))}
              />
            </div>
          </>
        ) : (
          <EmptyState
            icon={Code}
            title="No Go code yet"
            action={
              <Button variant="default" onClick={() => change(starter)}>
                Start with an example
              </Button>
            }
          >
            Hooks, commands, jobs and triggers are ordinary Go. The host builds what you write here, and runs it without a restart.
          </EmptyState>
        )}
        <section aria-label="Diagnostics" aria-live="polite" className={classes.report}>
          {report && !project.running && <Diagnostics {...report} onShow={onShow} />}
          {project.running && project.running !== "save" && <Text c="dimmed">Building…</Text>}
        </section>
      </div>
      {adding === "function" && <NewFunction {...dialog} />}
      {adding === "file" && <NameFile {...dialog} />}
      {adding === "name" && own && <NameFile {...dialog} from={file} />}
    </div>
  );
}
