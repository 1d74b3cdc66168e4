import { Badge, Group, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { type Arguments, type Item, usePages } from "@/api";
import { paths } from "@/paths";
import { Avatar } from "@/people/Avatar";
import { PrincipalName } from "@/people/PrincipalName";
import { type Column, PagedTable } from "@/ui/PagedTable";
import { StatusBadge } from "@/ui/StatusBadge";

export type User = Item<"users.list">;

export const nameOf = (user: User) => user.DisplayName || user.UserName;

/** The roles that were given, without the one that all have. */
export const givenRoles = (user: User) => user.RoleIds?.filter((id) => id !== "everyone") ?? [];

export function UserState({ user }: { user: User }) {
  if (user.DeletedAt) return <StatusBadge>Deleted</StatusBadge>;
  if (user.Blocked) return <StatusBadge tone="bad">Blocked</StatusBadge>;
  if (user.Kind === "Service") return <StatusBadge tone="active">API keys</StatusBadge>;
  if (user.Identity) return <StatusBadge tone="good">Single sign-on</StatusBadge>;
  return user.HasPassword ? <StatusBadge tone="good">Password</StatusBadge> : <StatusBadge tone="warning">No password</StatusBadge>;
}

const shownNames = 3;

export function Names({ kind, ids = [], most = shownNames }: { kind: "roles" | "groups"; ids?: string[]; most?: number }) {
  return (
    <Group gap={4}>
      {ids.slice(0, most).map((id) => (
        <Badge key={id}>
          <PrincipalName kind={kind} id={id} />
        </Badge>
      ))}
      {ids.length > most && <Badge>+{ids.length - most}</Badge>}
    </Group>
  );
}

/** The users that a filter keeps. `last` takes the place of the columns of roles and groups. */
export function UsersTable({ filter, empty, last }: { filter: Arguments<"users.list">; empty: ReactNode; last?: Column<User>[] }) {
  const memberships: Column<User>[] = [
    { title: "Roles", cell: (user) => <Names kind="roles" ids={givenRoles(user)} />, wideOnly: true },
    { title: "Groups", cell: (user) => <Names kind="groups" ids={user.GroupIds} />, wideOnly: true },
  ];
  return (
    <PagedTable
      label="Users"
      list={usePages("users.list", filter, { keepPrevious: true })}
      rowKey={(user) => user.Id}
      rowLink={(user) => paths.operate.users(user.Id)}
      empty={empty}
      columns={[
        {
          title: "Name",
          cell: (user) => (
            <Group gap="xs" wrap="nowrap">
              <Avatar name={nameOf(user)} size={24} />
              {nameOf(user)}
            </Group>
          ),
        },
        { title: "User name or email", cell: (user) => <Text c="dimmed">{user.Email ?? user.UserName}</Text>, wideOnly: true },
        { title: "Sign-in", cell: (user) => <UserState user={user} /> },
        ...(last ?? memberships),
      ]}
    />
  );
}
