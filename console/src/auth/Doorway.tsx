import { Box, Paper, Stack, Title } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import type { ReactNode } from "react";
import logo from "@/shell/logo.svg";

/** The frame of the screens that come before the shell. */
export function Doorway({ title, children }: { title: string; children: ReactNode }) {
  useDocumentTitle(title);
  return (
    <Box component="main" mih="100dvh" px="md" pt="16vh" bg="var(--surface-sunken)">
      <Stack maw={360} mx="auto" align="center" gap="lg">
        <img src={logo} alt="" width={40} height={40} />
        <Title order={1} fz="xl">
          {title}
        </Title>
        <Paper withBorder radius="lg" p="xl" w="100%">
          <Stack>{children}</Stack>
        </Paper>
      </Stack>
    </Box>
  );
}
