import { Anchor, Switch } from "@mantine/core";
import { Link } from "react-router";
import { type Item, useWrite } from "@/api";
import { paths } from "@/paths";

export type CatalogEntry = Item<"project.functions">;

export const kindNames: Record<CatalogEntry["Kind"], string> = {
  BeforeSave: "Before-save hook",
  Validation: "Validation hook",
  Command: "Command",
  Action: "Action",
  Endpoint: "Endpoint",
  Job: "Job",
  Trigger: "Trigger",
  Invariant: "Invariant",
  Actor: "Actor",
  Saga: "Saga",
};

/** What its settings, jobs and runs go by. */
export const idOf = ({ Id, Key }: CatalogEntry) => Id || Key;

/** Switches a function on or off. An invariant has a page for that, with its parameters. */
export function EnabledSwitch({ entry }: { entry: CatalogEntry }) {
  const put = useWrite("functions.put");
  if (entry.Kind === "Invariant")
    return (
      <Anchor component={Link} to={paths.build.invariants(idOf(entry))}>
        {entry.Enabled ? "Enabled" : "Disabled"}
      </Anchor>
    );
  return (
    <Switch
      aria-label={`Enable ${entry.Key}`}
      checked={entry.Enabled}
      onChange={(event) => put.mutate({ key: idOf(entry), body: { Enabled: event.currentTarget.checked } })}
    />
  );
}

export function SourceLink({ entry: { File, Line } }: { entry: CatalogEntry }) {
  return (
    <Anchor component={Link} to={paths.build.project({ file: File, line: String(Line) })}>
      {File}:{Line}
    </Anchor>
  );
}
