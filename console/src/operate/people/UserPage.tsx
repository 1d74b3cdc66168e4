import { Stack } from "@mantine/core";
import { useNavigate, useParams } from "react-router";
import { call, useRead } from "@/api";
import { useSession } from "@/auth/session";
import { paths, withQuery } from "@/paths";
import { confirm } from "@/ui/confirm";
import { Loaded } from "@/ui/Loading";
import { Moment } from "@/ui/Moment";
import { Page } from "@/ui/Page";
import { afterSaving } from "@/ui/useUnsavedGuard";
import { ActionMenu } from "../parts/ActionMenu";
import { Mono } from "../parts/Code";
import { Facts } from "../parts/Facts";
import { managesUsers } from "../rights";
import { ApiKeys } from "./ApiKeys";
import { SignInMethod } from "./SignInMethod";
import { UserForm } from "./UserForm";
import { UserSessions } from "./UserSessions";
import { nameOf, type User, UserState } from "./UsersTable";

export default function UserPage() {
  const { key: id = "" } = useParams();
  const session = useSession();
  const read = useRead("users.get", { id });
  const { data } = read;
  const outranks = data?.RoleIds?.includes("owner") && !session.me.RoleIds?.includes("owner");
  const manages = managesUsers(session) && !outranks && !data?.DeletedAt;
  return (
    <Page
      title={data ? nameOf(data) : "User"}
      width="narrow"
      crumbs={[{ label: "Users", to: paths.operate.users() }]}
      badge={data && <UserState user={data} />}
      actions={data && <UserActions user={data} manages={manages} />}
    >
      <Loaded query={read}>
        {(user) => (
          <Stack gap={36}>
            <Facts
              of={{
                Kind: user.Kind,
                Id: <Mono>{user.Id}</Mono>,
                Created: <Moment at={user.CreatedAt} exact />,
                Deleted: user.DeletedAt && <Moment at={user.DeletedAt} exact />,
              }}
            />
            <UserForm user={user} readOnly={!manages} />
            {manages && user.Kind === "Service" && <ApiKeys user={user} />}
            {user.Kind === "Person" && !user.DeletedAt && <SignInMethod user={user} mayChange={manages && session.isAdmin} />}
            {manages && user.Kind === "Person" && <UserSessions user={user} />}
          </Stack>
        )}
      </Loaded>
    </Page>
  );
}

function UserActions({ user, manages }: { user: User; manages: boolean }) {
  const { isAdmin } = useSession();
  const navigate = useNavigate();
  const { Id: id, RowVersion, Blocked } = user;
  const block = () =>
    confirm({
      title: `${Blocked ? "Unblock" : "Block"} ${nameOf(user)}?`,
      message: Blocked ? "They can sign in again." : "They keep their roles and groups, but are signed out everywhere and cannot sign in.",
      action: Blocked ? "Unblock" : "Block",
      danger: !Blocked,
      run: () => call("users.update", { id, body: { RowVersion, Blocked: !Blocked } }),
    });
  const remove = () =>
    confirm({
      title: `Delete ${nameOf(user)}?`,
      message:
        "This is for good. They lose their roles, groups and credentials, and their name stays in the history. To shut someone out for a while, block them.",
      action: "Delete",
      danger: true,
      run: async () => {
        await call("users.delete", { id, body: { RowVersion } });
        await navigate(paths.operate.users(), afterSaving);
      },
    });
  return (
    <ActionMenu
      of={nameOf(user)}
      actions={[
        isAdmin && !user.DeletedAt && { label: "Explain their access", run: () => navigate(paths.operate.access({ user: id })) },
        isAdmin && { label: "Changes to this user", run: () => navigate(withQuery(paths.operate.audit, { context: id })) },
        isAdmin && { label: "Changes by this user", run: () => navigate(withQuery(paths.operate.audit, { actor: id })) },
        manages && { label: Blocked ? "Unblock" : "Block", run: block },
        manages && { label: "Delete", danger: true, run: remove },
      ]}
    />
  );
}
