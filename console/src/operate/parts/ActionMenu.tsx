import { ActionIcon, Menu } from "@mantine/core";
import { Ellipsis } from "lucide-react";

export interface MenuAction {
  label: string;
  danger?: boolean;
  run: () => unknown;
}

/** The rarer things to do with something. An action that is false is left out. */
export function ActionMenu({ of, actions }: { of: string; actions: (MenuAction | false)[] }) {
  const offered = actions.filter((action) => action !== false);
  if (offered.length === 0) return null;
  return (
    <Menu>
      <Menu.Target>
        <ActionIcon aria-label={`Actions for ${of}`}>
          <Ellipsis />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown miw={160}>
        {offered.map(({ label, danger, run }) => (
          <Menu.Item key={label} c={danger ? "var(--mantine-color-error)" : undefined} onClick={() => void run()}>
            {label}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}
