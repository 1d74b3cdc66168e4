import { ActionIcon, Group } from "@mantine/core";
import { useClipboard } from "@mantine/hooks";
import { Check, Copy } from "lucide-react";
import type { ReactNode } from "react";
import classes from "./parts.module.css";

/** A key, a code or an id within a line. */
export const Mono = ({ children }: { children: ReactNode }) => <span className={classes.mono}>{children}</span>;

/** A sunken box for what a program wrote. */
export const Panel = ({ children }: { children: ReactNode }) => <div className={classes.panel}>{children}</div>;

/** Text to be taken elsewhere. `name` says what it is, as in "the key". */
export function CopyBlock({ name, text }: { name: string; text: string }) {
  const { copy, copied } = useClipboard();
  return (
    <Panel>
      <Group wrap="nowrap" align="start" gap="xs">
        <pre>{text}</pre>
        {/* A page that is not served over HTTPS has no clipboard. */}
        {isSecureContext && (
          <ActionIcon size="sm" aria-label={copied ? "Copied" : `Copy ${name}`} onClick={() => copy(text)}>
            {copied ? <Check size={14} /> : <Copy size={14} />}
          </ActionIcon>
        )}
      </Group>
    </Panel>
  );
}
