import { Badge } from "@mantine/core";
import { Lock } from "lucide-react";
import { useSession } from "@/auth/session";
import { useNames } from "@/people/directory";

/** The roles that the user can keep something to. Every user holds "everyone", so that would hide nothing. */
export const useOwnRoles = () => useSession().me.RoleIds?.filter((role) => role !== "everyone") ?? [];

/** Marks a comment or a file that only some roles see. */
export function Audience({ roles = [] }: { roles?: string[] }) {
  const names = useNames("roles", roles);
  if (roles.length === 0) return null;
  return (
    <Badge leftSection={<Lock size={11} />} title={`Only for administrators and: ${names.join(", ")}`} maw={220}>
      Internal: {names.join(", ")}
    </Badge>
  );
}
