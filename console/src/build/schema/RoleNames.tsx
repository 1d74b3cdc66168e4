import { Text } from "@mantine/core";
import type { Definition } from "@/api";
import { useNames } from "@/people/directory";

/** The roles that some access statements name. */
export function RoleNames({ access = [] }: { access: Definition["Access"] }) {
  const names = useNames("roles", [...new Set(access.map(({ Role }) => Role))]);
  return names.join(", ") || <Text c="dimmed">Only administrators</Text>;
}
