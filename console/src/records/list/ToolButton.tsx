import { Button, type ElementProps } from "@mantine/core";
import type { LucideIcon } from "lucide-react";
import type { Ref } from "react";
import classes from "./list.module.css";

interface ToolButtonProps extends ElementProps<"button", "color"> {
  icon: LucideIcon;
  label: string;
  /** Marks a tool that is not as it is by default. */
  set?: boolean;
  ref?: Ref<HTMLButtonElement>;
}

/** A button of the toolbar. A phone shows just its icon. */
export function ToolButton({ icon: Icon, label, set, ...rest }: ToolButtonProps) {
  return (
    <Button variant="default" {...rest} className={classes.tool} data-set={set || undefined} aria-label={label} leftSection={<Icon />}>
      {label}
    </Button>
  );
}
