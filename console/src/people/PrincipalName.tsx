import { Group, Text, VisuallyHidden } from "@mantine/core";
import { Avatar } from "./Avatar";
import { type PrincipalKind, useNames } from "./directory";

/** The name of a user, a role or a group, as plain text. */
export function PrincipalName({ kind, id }: { kind: PrincipalKind; id: string }) {
  return useNames(kind, [id])[0];
}

/** A user's avatar and name. */
export function UserName({ id, avatarOnly }: { id: string | null | undefined; avatarOnly?: boolean }) {
  const [name = ""] = useNames("users", id ? [id] : []);
  if (!id) return null;
  return (
    <Group
      component="span"
      display="inline-flex"
      gap={6}
      wrap="nowrap"
      maw="100%"
      title={avatarOnly ? name : undefined}
      style={{ verticalAlign: "middle" }}
    >
      <Avatar name={name} />
      {avatarOnly ? (
        <VisuallyHidden>{name}</VisuallyHidden>
      ) : (
        <Text span inherit truncate>
          {name}
        </Text>
      )}
    </Group>
  );
}
