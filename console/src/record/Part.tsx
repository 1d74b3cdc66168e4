import { Group } from "@mantine/core";
import { type ReactNode, useId } from "react";

/** One part of what stands beside a record. */
export function Part({ title, action, children }: { title: string; action?: ReactNode; children: ReactNode }) {
  const id = useId();
  return (
    <section aria-labelledby={id}>
      <Group justify="space-between" wrap="nowrap" mih={24} mb={4}>
        <h2 id={id}>{title}</h2>
        {action}
      </Group>
      {children}
    </section>
  );
}
