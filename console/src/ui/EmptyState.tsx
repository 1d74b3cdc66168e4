import { Stack, Text, ThemeIcon } from "@mantine/core";
import { Inbox, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

/** Says why there is nothing here, and what to do about it. */
export function EmptyState({
  icon: Icon = Inbox,
  title,
  action,
  children,
}: {
  icon?: LucideIcon;
  title: string;
  action?: ReactNode;
  children?: ReactNode;
}) {
  return (
    <Stack align="center" gap={4} py={48} px="md" maw={420} mx="auto" ta="center">
      <ThemeIcon variant="default" size={40} radius="lg" c="dimmed" mb="xs">
        <Icon size={20} />
      </ThemeIcon>
      <Text size="md" fw={600}>
        {title}
      </Text>
      {children && (
        <Text c="dimmed" mb="sm">
          {children}
        </Text>
      )}
      {action}
    </Stack>
  );
}
