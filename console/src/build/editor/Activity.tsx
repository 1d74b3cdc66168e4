import { StatusBadge } from "@/ui/StatusBadge";

export function Activity({ inactive }: { inactive: boolean | undefined }) {
  return <StatusBadge tone={inactive ? "neutral" : "good"}>{inactive ? "Inactive" : "Active"}</StatusBadge>;
}
