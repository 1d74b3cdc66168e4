import { Button } from "@mantine/core";
import { Compass, Lock, TriangleAlert } from "lucide-react";
import { Link, useRouteError } from "react-router";
import { problemsOf } from "@/api";
import { paths } from "@/paths";
import { EmptyState } from "@/ui/EmptyState";
import { Page } from "@/ui/Page";

const home = (
  <Button component={Link} to={paths.home} variant="default">
    Go home
  </Button>
);

export function NotFound() {
  return (
    <Page title="Not found">
      <EmptyState icon={Compass} title="There is nothing at this address" action={home}>
        It may have been renamed or removed, or the link is incomplete.
      </EmptyState>
    </Page>
  );
}

export function NoAccess() {
  return (
    <Page title="No access">
      <EmptyState icon={Lock} title="This page is not open to you" action={home}>
        It does not exist, or needs a role that an administrator can give you.
      </EmptyState>
    </Page>
  );
}

export function Crash() {
  const [problem] = problemsOf(useRouteError());
  return (
    <Page title="Something went wrong">
      <EmptyState
        icon={TriangleAlert}
        title="This page could not be shown"
        action={<Button onClick={() => location.reload()}>Reload</Button>}
      >
        If the host was just upgraded, a reload is enough. The cause: {problem?.Message}
      </EmptyState>
    </Page>
  );
}
