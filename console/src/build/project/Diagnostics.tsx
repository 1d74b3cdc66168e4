import { Text, UnstyledButton } from "@mantine/core";
import { CircleAlert, TriangleAlert } from "lucide-react";
import classes from "./project.module.css";
import type { Diagnostic } from "./useProject";

export function Diagnostics({
  verdict,
  diagnostics,
  onShow,
}: {
  verdict: string;
  diagnostics: Diagnostic[];
  onShow?: (file: string, line?: number) => void;
}) {
  return (
    <div>
      <Text fw={600}>{verdict}</Text>
      {diagnostics.map(({ Severity, File, Line, Message }, place) => (
        <div key={place} className={classes.diagnostic}>
          {Severity === "Error" ? (
            <CircleAlert size={14} aria-label="Error" color="var(--mantine-color-error)" />
          ) : (
            <TriangleAlert size={14} aria-label="Warning" color="var(--mantine-color-yellow-7)" />
          )}
          <span>
            {File && (
              <UnstyledButton disabled={!onShow} onClick={() => onShow?.(File, Line)}>
                {Line ? `${File}:${Line}` : File}
              </UnstyledButton>
            )}{" "}
            {Message}
          </span>
        </div>
      ))}
    </div>
  );
}
