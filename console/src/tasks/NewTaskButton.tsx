import { Button } from "@mantine/core";
import { Plus } from "lucide-react";
import { Link } from "react-router";
import { useRead } from "@/api";
import { paths } from "@/paths";

/** Leads to a new task, perhaps for one queue, if the user may create any. */
export function NewTaskButton({ queue, filled }: { queue?: string; filled?: boolean }) {
  const definitions = useRead("tasks.outlines", {}).data?.Items.filter(({ Queues }) => !queue || Queues?.includes(queue)) ?? [];
  if (definitions.length === 0) return null;
  const to = paths.newTask({ definition: definitions.length === 1 ? definitions[0]?.Key : undefined, queue });
  return (
    <Button component={Link} to={to} variant={filled ? "filled" : "default"} leftSection={<Plus />}>
      New task
    </Button>
  );
}
