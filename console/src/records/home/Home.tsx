// Part of the first screen, so it imports no field and no form.
import { Stack, Text } from "@mantine/core";
import { Blocks, Play } from "lucide-react";
import { lazy, Suspense } from "react";
import { Link } from "react-router";
import { useRead } from "@/api";
import { useSession } from "@/auth/session";
import { boards } from "@/boards/area";
import { paths } from "@/paths";
import type { NavigationEntry } from "@/shell/area";
import { useAreaEntries } from "@/shell/areas";
import shell from "@/shell/Shell.module.css";
import { tasks } from "@/tasks/area";
import { EmptyState } from "@/ui/EmptyState";
import { ErrorAlert } from "@/ui/ErrorAlert";
import { Loading } from "@/ui/Loading";
import { Page, PageSection } from "@/ui/Page";
import { useUrlState } from "@/ui/useUrlState";
import { records } from "../area";
import { FirstSteps } from "./FirstSteps";
import classes from "./home.module.css";
import { Newest } from "./Newest";

const ActionDialog = lazy(() => import("@/resource/ActionDialog"));

/** So many record types show their newest records. Any others are only named. */
const maxCards = 6;

function Tiles({ entries }: { entries: NavigationEntry[] }) {
  return (
    <div className={shell.tiles}>
      {entries.map(({ label, to, icon: Icon, count }) => (
        <Link key={to} to={to} className={shell.tile} title={label} preventScrollReset={to.startsWith("/?")}>
          <Icon />
          <span>{label}</span>
          {count ? <small>{count}</small> : null}
        </Link>
      ))}
    </div>
  );
}

export function Home() {
  const { name, isConfigurator, recordTypes, may } = useSession();
  const { groups, pending, error } = useAreaEntries("navigation");
  const actions = useRead("actions.global", {}).data?.Items ?? [];
  const [actionKey, setActionKey] = useUrlState("action", "");
  const action = actions.find(({ Key }) => Key === actionKey);

  const carded = recordTypes.filter(({ Key }) => may("View", Key)).slice(0, maxCards);
  const others = groups
    .find(({ title }) => title === records.title)
    ?.entries.filter(({ to }) => !carded.some(({ Key }) => to === paths.records(Key)));
  const isDaily = ({ title }: { title: string }) => title === tasks.title || title === boards.title;
  const daily = [
    ...groups
      .filter(isDaily)
      .toReversed()
      .flatMap(({ entries }) => entries),
    ...actions.map(({ Key, Name }) => ({ label: Name, icon: Play, to: paths.action(Key) })),
  ];
  const sections = groups.filter((group) => group.title !== records.title && !isDaily(group));

  return (
    <Page title="Home" width="narrow">
      {pending ? (
        <Loading />
      ) : (
        <Stack gap="xl">
          <Text fz="h1" fw={600} mt="sm">
            Welcome, {name}
          </Text>
          <ErrorAlert error={error} />
          {isConfigurator && recordTypes.length === 0 && <FirstSteps />}
          {groups.length === 0 && daily.length === 0 && (
            <EmptyState icon={Blocks} title="Nothing is shared with you yet">
              An administrator can give you a role.
            </EmptyState>
          )}
          {daily.length > 0 && (
            <PageSection title="Your work">
              <Tiles entries={daily} />
            </PageSection>
          )}
          {recordTypes.length > 0 && (
            <PageSection title="Records">
              <Stack gap="xs">
                <div className={classes.cards}>
                  {carded.map((type) => (
                    <Newest key={type.Key} type={type} />
                  ))}
                </div>
                {others && others.length > 0 && <Tiles entries={others} />}
              </Stack>
            </PageSection>
          )}
          {sections.map(({ title, entries }) => (
            <PageSection key={title} title={title}>
              <Tiles entries={entries} />
            </PageSection>
          ))}
        </Stack>
      )}
      <Suspense>{action && <ActionDialog action={action} onClose={() => setActionKey("")} />}</Suspense>
    </Page>
  );
}
