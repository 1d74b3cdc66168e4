import { Archive, ArchiveRestore, Copy, Pencil, Play, ShieldQuestion, Trash2 } from "lucide-react";
import { useEffect, useEffectEvent } from "react";
import { useNavigate } from "react-router";
import { call, notify, refresh, useRead } from "@/api";
import { useSession } from "@/auth/session";
import { paths } from "@/paths";
import type { Command } from "@/shell/area";
import { confirm } from "@/ui/confirm";
import { useUrlState } from "@/ui/useUrlState";
import { offered } from "./offered";
import { numberOf, type Shown } from "./shown";

export interface RecordCommand extends Command {
  run: () => void;
  danger?: boolean;
}

const lifecycle = [
  {
    action: "Archive",
    name: "records.archive",
    icon: Archive,
    done: "archived",
    message: "It leaves the lists and cannot be edited, until someone restores it.",
  },
  {
    action: "Restore",
    name: "records.restore",
    icon: ArchiveRestore,
    done: "restored",
    message: "It returns to the lists, and can be edited again.",
  },
  {
    action: "Delete",
    name: "records.delete",
    icon: Trash2,
    done: "deleted",
    message: "Its comments, files and tags go with it. This cannot be undone.",
  },
] as const;

/** What the user may do with a record, for its menus. The palette gets the same. */
export function useCommands({ definition: { Key: key }, record }: Shown, editing: boolean, onDeleted: () => void) {
  const { Id: id, RowVersion, Actions = [] } = record;
  const number = numberOf(record);
  const { may, isAdmin } = useSession();
  const navigate = useNavigate();
  const [, setTab] = useUrlState("tab", "details");
  const [, setAt] = useUrlState("at", "");
  const [, setEdit] = useUrlState("edit", false);
  const [, setAction] = useUrlState("action", "");
  const actions = useRead("actions.ofRecord", { key, id }).data?.Items ?? [];

  function startEditing() {
    setTab("details");
    setAt("");
    setEdit(true);
  }
  const change = ({ action, name, icon, done, message }: (typeof lifecycle)[number]): RecordCommand => ({
    label: action,
    icon,
    danger: action === "Delete",
    run: () =>
      void confirm({
        title: `${action} ${number}?`,
        message,
        action,
        danger: action === "Delete",
        reason: "required",
        async run(Reason) {
          await call(name, { key, id, body: { RowVersion, Reason } });
          notify(`${number} is ${done}.`);
          if (action === "Delete") onDeleted();
        },
      }),
  });

  const edit = Actions.includes("Update") ? { label: "Edit", icon: Pencil, run: startEditing } : undefined;
  const launches = actions.map(({ Key, Name }): RecordCommand => ({ label: Name, icon: Play, run: () => setAction(Key) }));
  const others: RecordCommand[] = [
    ...(may("Create", key) ? [{ label: "Duplicate", icon: Copy, run: () => void navigate(paths.duplicateRecord(key, id)) }] : []),
    ...(isAdmin
      ? [{ label: "Explain access", icon: ShieldQuestion, run: () => void navigate(paths.operate.access({ entity: key, id })) }]
      : []),
    ...lifecycle.filter(({ action }) => Actions.includes(action)).map(change),
  ];

  const all = editing ? [] : [...(edit ? [edit] : []), ...launches, ...others];
  const latest = useEffectEvent(() => all.map((command) => ({ ...command, hint: number })));
  const stamp = JSON.stringify([RowVersion, all.map(({ label }) => label)]);
  useEffect(() => {
    function offer(commands: Command[]) {
      offered.commands = commands;
      void refresh(["commands"]);
    }
    offer(latest());
    return () => offer([]);
  }, [stamp]);

  return { edit, launches, others, actions };
}
