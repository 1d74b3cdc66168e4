import { useState } from "react";
import { call, hasCode, notify, problemsOf, queryClient, readOptions, refresh, type Result } from "@/api";
import { useDraft } from "../editor/useDraft";
import type { Files } from "./templates";

export type Diagnostic = NonNullable<Result<"project.check">["Diagnostics"]>[number];
type Step = "save" | "check" | "deploy";

function diagnosticsOf(error: unknown): Diagnostic[] {
  return problemsOf(error).map(({ Code, Message, Metadata }) => {
    const { File, Line } = (Metadata ?? {}) as Partial<Diagnostic>;
    return { Code, File, Line, Severity: "Error", Message: Message.replace(`${File}:${Line}: `, "") };
  });
}

/** The source as the user has it, and what can be done with it. `onFault` gets the first error that has a place. */
export function useProject(stored: Result<"project.draft">, onFault: (diagnostic: Diagnostic) => void) {
  const draft = useDraft<Files>(stored.Files ?? {});
  const [running, setRunning] = useState<Step>();
  const [report, setReport] = useState<{ verdict: string; diagnostics: Diagnostic[] }>();
  const edited = draft.root.value;
  const Files = Object.fromEntries(Object.entries(edited).filter((entry): entry is [string, string] => entry[1] !== undefined));

  function tell(verdict: string, diagnostics: Diagnostic[] = []) {
    setReport({ verdict, diagnostics });
    const first = diagnostics.find(({ Severity, File }) => Severity === "Error" && File);
    if (first) onFault(first);
  }
  async function save() {
    if (!draft.dirty) return stored;
    const saved = await call("project.saveDraft", { body: { RowVersion: stored.RowVersion, Files } });
    const { queryKey } = readOptions("project.draft", {});
    await queryClient.cancelQueries({ queryKey });
    queryClient.setQueryData(queryKey, { ...saved, Files });
    draft.settle(edited, Files);
    return saved;
  }
  const steps = {
    async save() {
      notify(`Revision ${(await save()).Number} is saved.`);
    },
    async check() {
      const { Passed, Diagnostics } = await call("project.check", { body: { Files } });
      tell(Passed ? "The check has passed." : "The check has failed.", Diagnostics);
    },
    async deploy() {
      const { RowVersion, Number } = await save();
      const build = (await call("project.deployDraft", { body: { RowVersion } })) as Result<"project.activate">;
      tell(`Revision ${Number} is deployed.`, build.Diagnostics);
    },
  };
  async function run(step: Step) {
    if (running || (draft.outdated && step !== "check")) return;
    setRunning(step);
    try {
      await steps[step]();
    } catch (error) {
      const stale = hasCode(error, "security.concurrency.staleRowVersion");
      tell(stale ? "Someone else has saved a newer revision." : `The ${step} has failed.`, stale ? [] : diagnosticsOf(error));
    }
    await refresh();
    setRunning(undefined);
  }
  return { draft, files: Files, running, report, run: (step: Step) => void run(step) };
}

export type Project = ReturnType<typeof useProject>;
