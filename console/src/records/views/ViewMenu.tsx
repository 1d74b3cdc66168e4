import { Button, Menu, Text } from "@mantine/core";
import { BookmarkPlus, Check, ChevronDown, Lock, Pencil, Rows3, Save, Trash2, Undo2, Users } from "lucide-react";
import { useState } from "react";
import { Link, useNavigate } from "react-router";
import { call, refresh, useWrite } from "@/api";
import { useSession } from "@/auth/session";
import { paths } from "@/paths";
import { confirm } from "@/ui/confirm";
import { type ListState, type SavedView, viewQueryOf } from "../list/state";
import { ViewDialog } from "./ViewDialog";

interface ViewMenuProps {
  entity: string;
  views: SavedView[];
  view?: SavedView;
  state: ListState;
  modified: boolean;
}

/** Switches between the saved views, and keeps them. */
export function ViewMenu({ entity: key, views, view, state, modified }: ViewMenuProps) {
  const { isConfigurator } = useSession();
  const navigate = useNavigate();
  const [dialog, setDialog] = useState<"new" | "rename">();
  const addressOf = (id?: string) => paths.records(key, { view: id });
  async function show(id: string) {
    await refresh(["views"]);
    await navigate(addressOf(id), { replace: id === view?.Id });
  }
  const update = useWrite("views.update", { done: "The view is saved.", outdates: [], onSuccess: ({ Id }) => show(Id) });

  const save = ({ Id, RowVersion, Name, Shared }: SavedView) =>
    update.mutate({ key, id: Id, body: { RowVersion, Name, Shared, Query: viewQueryOf(state) } });
  const remove = ({ Id, RowVersion, Name, Shared }: SavedView) =>
    confirm({
      title: `Delete the view “${Name}”?`,
      message: `${Shared ? "It goes for everyone. " : ""}Its records stay as they are.`,
      action: "Delete",
      danger: true,
      run: () => call("views.delete", { key, id: Id, body: { RowVersion } }).then(() => navigate(addressOf(), { replace: true })),
    });
  const tick = (id?: string) => id === view?.Id && <Check size={14} />;

  return (
    <>
      <Menu position="bottom-start" width={260}>
        <Menu.Target>
          <Button variant="subtle" color="gray" size="xs" fz="sm" miw={0} maw="min(280px, 30vw)" rightSection={<ChevronDown size={14} />}>
            <Text span inherit truncate>
              {view?.Name ?? (modified ? "Unsaved view" : "All records")}
              {view && modified && " (changed)"}
            </Text>
          </Button>
        </Menu.Target>
        <Menu.Dropdown mah="80dvh" maw={340} style={{ overflowY: "auto", overflowWrap: "anywhere" }}>
          <Menu.Item component={Link} to={addressOf()} leftSection={<Rows3 />} rightSection={!modified && tick()}>
            All records
          </Menu.Item>
          {[...Map.groupBy(views, ({ Shared }) => Shared)].map(([shared, some]) => [
            <Menu.Label key={String(shared)}>{shared ? "Shared" : "Only for you"}</Menu.Label>,
            some.map(({ Id, Name }) => (
              <Menu.Item key={Id} component={Link} to={addressOf(Id)} leftSection={shared ? <Users /> : <Lock />} rightSection={tick(Id)}>
                {Name}
              </Menu.Item>
            )),
          ])}
          <Menu.Divider />
          {view && modified && (
            <Menu.Item component={Link} to={addressOf(view.Id)} leftSection={<Undo2 />}>
              Discard the changes
            </Menu.Item>
          )}
          <Menu.Item leftSection={<BookmarkPlus />} onClick={() => setDialog("new")}>
            Save as a new view
          </Menu.Item>
          {view && (isConfigurator || !view.Shared) && (
            <>
              {(modified || view.Outdated) && (
                <Menu.Item leftSection={<Save />} onClick={() => save(view)}>
                  {view.Shared ? "Save for everyone" : "Save the changes"}
                </Menu.Item>
              )}
              <Menu.Item leftSection={<Pencil />} onClick={() => setDialog("rename")}>
                {isConfigurator ? "Rename or share" : "Rename"}
              </Menu.Item>
              <Menu.Item leftSection={<Trash2 />} onClick={() => void remove(view)}>
                Delete the view
              </Menu.Item>
            </>
          )}
        </Menu.Dropdown>
      </Menu>
      {dialog && (
        <ViewDialog
          view={dialog === "rename" ? view : undefined}
          onClose={() => setDialog(undefined)}
          save={async (named) => {
            if (dialog === "new") await show((await call("views.create", { key, body: { ...named, Query: viewQueryOf(state) } })).Id);
            else if (view) await call("views.update", { key, id: view.Id, body: { ...named, RowVersion: view.RowVersion } });
          }}
        />
      )}
    </>
  );
}
