import { ActionIcon, Button, Menu } from "@mantine/core";
import { ChevronDown, Ellipsis, Pencil } from "lucide-react";
import type { RecordCommand } from "./useCommands";

const itemsOf = (commands: RecordCommand[], hiddenFrom?: string) =>
  commands.map(({ label, icon: Icon, danger, run }, place) => (
    <Menu.Item key={place} leftSection={<Icon />} color={danger ? "red" : undefined} hiddenFrom={hiddenFrom} onClick={run}>
      {label}
    </Menu.Item>
  ));

/** The buttons in a record's header. On a phone, its actions join the last menu. */
export function Menus({ edit, launches, others }: { edit?: RecordCommand; launches: RecordCommand[]; others: RecordCommand[] }) {
  return (
    <>
      {launches.length > 0 && (
        <Menu>
          <Menu.Target>
            <Button variant="default" visibleFrom="xs" rightSection={<ChevronDown size={14} />}>
              Actions
            </Button>
          </Menu.Target>
          <Menu.Dropdown miw={180}>{itemsOf(launches)}</Menu.Dropdown>
        </Menu>
      )}
      {edit && (
        <Button variant="default" leftSection={<Pencil size={14} />} aria-keyshortcuts="e" title="Edit (E)" onClick={edit.run}>
          Edit
        </Button>
      )}
      {launches.length + others.length > 0 && (
        <Menu>
          <Menu.Target>
            <ActionIcon variant="default" size={32} aria-label="More" hiddenFrom={others.length > 0 ? undefined : "xs"}>
              <Ellipsis />
            </ActionIcon>
          </Menu.Target>
          <Menu.Dropdown miw={180}>
            {itemsOf(others)}
            {itemsOf(launches, "xs")}
          </Menu.Dropdown>
        </Menu>
      )}
    </>
  );
}
