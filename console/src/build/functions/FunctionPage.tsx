import { Anchor, Button, Group, Stack, Text } from "@mantine/core";
import { SearchX } from "lucide-react";
import { Link, useParams } from "react-router";
import { useRead, useWrite } from "@/api";
import { useFormat } from "@/auth/session";
import { paths } from "@/paths";
import { EmptyState } from "@/ui/EmptyState";
import { Loaded } from "@/ui/Loading";
import { Page } from "@/ui/Page";
import { Facts } from "../editor/Facts";
import { Section } from "../editor/Section";
import { type CatalogEntry, EnabledSwitch, idOf, kindNames, SourceLink } from "./catalog";
import { RecentRuns } from "./runs";
import { Try } from "./Try";

export default function FunctionPage() {
  const { key = "" } = useParams();
  const list = useRead("project.functions", {});
  const entry = list.data?.Items.find(({ Key }) => Key === key) ?? list.data?.Items.find(({ Id }) => Id === key);
  return (
    <Page title={entry?.Name || key} width="narrow" crumbs={[{ label: "Functions", to: paths.build.functions() }]}>
      <Loaded query={list}>
        {() => (entry ? <Details entry={entry} /> : <EmptyState icon={SearchX} title="The active build has no such function" />)}
      </Loaded>
    </Page>
  );
}

function Details({ entry }: { entry: CatalogEntry }) {
  const format = useFormat();
  const { Kind, Key, Entity, Inbound, TimeoutMilliseconds: timeout } = entry;
  const overridden = useRead("functions.list", {}).data?.Items.some(({ Id }) => Id === idOf(entry));
  const reset = useWrite("functions.delete");
  const facts = {
    Kind: [entry.Scope, kindNames[Kind]].filter(Boolean).join(" "),
    Key: entry.Name && Key,
    Id: entry.Id !== Key && entry.Id,
    Enabled: (
      <Group gap="xs">
        <EnabledSwitch entry={entry} />
        {overridden && (
          <Button variant="subtle" size="compact-xs" onClick={() => reset.mutate({ key: idOf(entry) })}>
            Use the code's default
          </Button>
        )}
      </Group>
    ),
    Source: <SourceLink entry={entry} />,
    "On records of": Entity,
    On: entry.Event || entry.On?.join(", "),
    Address: Kind === "Endpoint" && `${location.origin}/api/workspace/inbound/${Key}`,
    "Open to": entry.AnyAuthenticatedUser
      ? "Anyone who is signed in"
      : (entry.Permissions ?? []).map((name) => `Holders of ${name}`).join(", "),
    Partners: Inbound?.Partners?.map(({ UserId }) => UserId).join(", "),
    Reads: [...(entry.Reads ?? []), ...(entry.ReadsById ?? []).map((name) => `${name} by id`)].join(", "),
    Guards: entry.Guards?.join(", "),
    Except: entry.Except?.join(", "),
    Commands: entry.Commands?.map(({ Name }) => Name).join(", "),
    "Time-out": timeout && format.duration(timeout),
    Attempts: entry.Attempts,
    "At once": entry.Concurrency,
    Schedules:
      entry.Schedules?.length &&
      entry.Schedules.map((one) => (
        <Anchor key={one.Key ?? ""} component={Link} mr="xs" to={paths.build.schedules(one.Key || idOf(entry))}>
          {one.Cron}
        </Anchor>
      )),
  };
  return (
    <Stack gap="xl">
      {entry.Description && <Text>{entry.Description}</Text>}
      <Facts facts={facts} />
      {["Command", "Job", "Actor", "Saga"].includes(Kind) && (
        <Section title="Try it" description="This is a real call, and what it writes stays.">
          <Try entry={entry} />
        </Section>
      )}
      {!["BeforeSave", "Validation", "Invariant", "Actor"].includes(Kind) && (
        <Section title="Recent runs">
          <RecentRuns of={{ Name: idOf(entry) }} />
        </Section>
      )}
    </Stack>
  );
}
