import { ActionIcon, Button, Menu } from "@mantine/core";
import { useHotkeys } from "@mantine/hooks";
import { Download, Ellipsis, Play, Plus, Settings2, Upload } from "lucide-react";
import { Link, useNavigate } from "react-router";
import { type EntityRecord, useRead } from "@/api";
import { useSession } from "@/auth/session";
import { paths } from "@/paths";
import ActionDialog from "@/resource/ActionDialog";
import { useUrlState } from "@/ui/useUrlState";
import { mayImport } from "../area";
import { ExportDialog } from "../transfer/ExportDialog";
import type { ListColumn } from "./columns";
import type { Listing } from "./listing";
import { unlessInDialog } from "./shortcuts";
import type { matchOf } from "./state";

interface ListActionsProps {
  listing: Listing;
  match: ReturnType<typeof matchOf>;
  sort: string[];
  shown: ListColumn[];
  selected: EntityRecord[];
}

/** What can be done with a list as a whole. */
export function ListActions({ listing: { key }, match, sort, shown, selected }: ListActionsProps) {
  const session = useSession();
  const { may } = session;
  const navigate = useNavigate();
  const [open, setOpen] = useUrlState("open", "");
  const [actionKey, setActionKey] = useUrlState("action", "");
  const actions = (useRead("actions.ofDefinition", { key }).data?.Items ?? []).filter(
    ({ Scope, AlsoArchived }) => Scope === "Collection" && (AlsoArchived || match.Archived === "Exclude"),
  );
  const action = actions.find(({ Key }) => Key === actionKey);
  useHotkeys([["C", unlessInDialog(() => may("Create", key) && navigate(paths.newRecord(key)))]]);

  return (
    <>
      {(actions.length > 0 || mayImport(session, key) || may("Export", key) || session.isConfigurator) && (
        <Menu>
          <Menu.Target>
            <ActionIcon variant="default" size={32} aria-label="More">
              <Ellipsis />
            </ActionIcon>
          </Menu.Target>
          <Menu.Dropdown miw={200}>
            {mayImport(session, key) && (
              <Menu.Item component={Link} to={paths.importRecords(key)} leftSection={<Upload />}>
                Import
              </Menu.Item>
            )}
            {may("Export", key) && (
              <Menu.Item leftSection={<Download />} onClick={() => setOpen("export")}>
                Export
              </Menu.Item>
            )}
            {session.isConfigurator && (
              <Menu.Item component={Link} to={paths.build.definitions(key)} leftSection={<Settings2 />}>
                Edit the record type
              </Menu.Item>
            )}
            {actions.length > 0 && <Menu.Label>For every record in this list</Menu.Label>}
            {actions.map(({ Key, Name }) => (
              <Menu.Item key={Key} leftSection={<Play />} onClick={() => setActionKey(Key)}>
                {Name}
              </Menu.Item>
            ))}
          </Menu.Dropdown>
        </Menu>
      )}
      {may("Create", key) && (
        <Button component={Link} to={paths.newRecord(key)} leftSection={<Plus />}>
          New
        </Button>
      )}
      {open === "export" && may("Export", key) && (
        <ExportDialog entity={key} match={match} sort={sort} shown={shown} selected={selected} onClose={() => setOpen("")} />
      )}
      {action && (
        <ActionDialog
          action={action}
          target={{ Query: { ...match, Archived: action.AlsoArchived ? match.Archived : undefined } }}
          scope={match.Filter || match.Search ? "It runs on every record that matches this list." : "It runs on every record."}
          onClose={() => setActionKey("")}
        />
      )}
    </>
  );
}
