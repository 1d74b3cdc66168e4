import { Badge } from "@mantine/core";
import { Lock } from "lucide-react";
import { useNames } from "@/people/directory";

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
