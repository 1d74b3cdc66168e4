import { Alert, Button, Group } from "@mantine/core";
import { GitMerge } from "lucide-react";

interface OutdatedProps {
  draft: { outdated: boolean; clashes: string[]; rebase: () => void; discard: () => void };
}

/** Says that someone else has saved meanwhile, and lets the user choose what stays. */
export function Outdated({ draft }: OutdatedProps) {
  if (!draft.outdated) return null;
  return (
    <Alert color="yellow" icon={<GitMerge />} p="sm" flex="none">
      Someone else has saved this since you began.{" "}
      {draft.clashes.length > 0
        ? `You both changed ${draft.clashes.join(", ")}. If you keep yours, their changes to that are lost.`
        : "Their changes and yours can both stay."}
      <Group gap="xs" mt="xs">
        <Button variant="default" size="xs" onClick={draft.rebase}>
          {draft.clashes.length > 0 ? "Keep mine" : "Keep both"}
        </Button>
        <Button variant="default" size="xs" onClick={draft.discard}>
          Discard mine
        </Button>
      </Group>
    </Alert>
  );
}
