import { Button, Stack, Text, Title } from "@mantine/core";
import { Blocks } from "lucide-react";
import { Link } from "react-router";
import { useSession } from "@/auth/session";
import { paths } from "@/paths";
import { EmptyState } from "@/ui/EmptyState";
import { ErrorAlert } from "@/ui/ErrorAlert";
import { Loading } from "@/ui/Loading";
import { Page } from "@/ui/Page";
import { useAreaEntries } from "./areas";
import classes from "./Shell.module.css";

export function Home() {
  const session = useSession();
  const { groups, pending, error } = useAreaEntries("navigation");
  const start = (
    <Button component={Link} to={paths.build.create("definition")}>
      Define a record type
    </Button>
  );
  return (
    <Page title="Home" width="narrow">
      {pending ? (
        <Loading />
      ) : (
        <Stack gap="xl">
          <Text fz="h1" fw={600} mt="sm">
            Welcome, {session.name}
          </Text>
          <ErrorAlert error={error} />
          {session.isConfigurator && session.recordTypes.length === 0 && (
            <EmptyState icon={Blocks} title="Start with a record type" action={start}>
              Say which fields it has, and it gets a list, a form, a history and an API.
            </EmptyState>
          )}
          {groups.length === 0 && (
            <EmptyState icon={Blocks} title="Nothing is shared with you yet">
              An administrator can give you a role.
            </EmptyState>
          )}
          {groups.map(({ title, entries }) => (
            <section key={title}>
              <Title order={2} mb="xs">
                {title}
              </Title>
              <div className={classes.tiles}>
                {entries.map(({ label, to, icon: Icon }) => (
                  <Link key={to} to={to} className={classes.tile}>
                    <Icon />
                    <span>{label}</span>
                  </Link>
                ))}
              </div>
            </section>
          ))}
        </Stack>
      )}
    </Page>
  );
}
