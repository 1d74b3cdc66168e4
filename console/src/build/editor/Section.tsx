import { Stack } from "@mantine/core";
import type { ComponentProps } from "react";
import { PageSection } from "@/ui/Page";

/** A titled part of an editor, with its controls one below the other. */
export function Section({ children, ...props }: ComponentProps<typeof PageSection>) {
  return (
    <PageSection {...props}>
      <Stack>{children}</Stack>
    </PageSection>
  );
}
