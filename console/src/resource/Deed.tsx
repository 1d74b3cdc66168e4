import { Text } from "@mantine/core";
import type { LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { PrincipalName } from "@/people/PrincipalName";
import classes from "./resource.module.css";

interface DeedProps {
  icon: LucideIcon;
  actor: ComponentProps<typeof PrincipalName>["id"];
  /** The words that follow the actor's name. */
  did: ReactNode;
  children: ReactNode;
}

/** An entry of a history: who did what, above its details. */
export function Deed({ icon: Icon, actor, did, children }: DeedProps) {
  return (
    <li className={classes.entry}>
      <span className={classes.mark}>
        <Icon size={13} />
      </span>
      <Text c="dimmed">
        <Text span inherit fw={500} c="var(--mantine-color-text)">
          <PrincipalName kind="users" id={actor} />
        </Text>{" "}
        {did}
      </Text>
      {children}
    </li>
  );
}
