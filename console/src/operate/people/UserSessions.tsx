import { Button } from "@mantine/core";
import { call, usePages, useWrite } from "@/api";
import { SessionsTable } from "@/auth/SessionsTable";
import { confirm } from "@/ui/confirm";
import { PageSection } from "@/ui/Page";
import { nameOf, type User } from "./UsersTable";

export function UserSessions({ user }: { user: User }) {
  const id = user.Id;
  const sessions = usePages("sessions.list", { id });
  const end = useWrite("sessions.end", { done: "The session is ended." });
  const endAll = () =>
    confirm({
      title: `Sign ${nameOf(user)} out everywhere?`,
      action: "End all sessions",
      danger: true,
      run: () => call("sessions.endAll", { id }),
    });
  return (
    <PageSection
      title="Sessions"
      actions={
        sessions.items.length > 0 && (
          <Button variant="default" onClick={() => void endAll()}>
            End all
          </Button>
        )
      }
    >
      <SessionsTable list={sessions} onEnd={(token) => end.mutate({ id, token })} />
    </PageSection>
  );
}
