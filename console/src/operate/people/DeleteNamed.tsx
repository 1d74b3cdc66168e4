import { useNavigate } from "react-router";
import { call, type Item } from "@/api";
import { paths } from "@/paths";
import { confirm } from "@/ui/confirm";
import { afterSaving } from "@/ui/useUnsavedGuard";
import { ActionMenu } from "../parts/ActionMenu";

const conditions = {
  role: "A role cannot be deleted while someone holds it or the configuration names it.",
  group: "Only an empty group can be deleted. Its id stays taken.",
};

/** The menu that deletes a role or a group. */
export function DeleteNamed({
  noun,
  named: { Id: id = "", Name, RowVersion = "" },
}: {
  noun: "role" | "group";
  named: Item<"groups.list">;
}) {
  const navigate = useNavigate();
  async function run() {
    await call(`${noun}s.delete`, { id, body: { RowVersion } });
    await navigate(paths.operate[`${noun}s`](), afterSaving);
  }
  return (
    <ActionMenu
      of={Name}
      actions={[
        {
          label: "Delete",
          danger: true,
          run: () => confirm({ title: `Delete ${Name}?`, message: conditions[noun], action: "Delete", danger: true, run }),
        },
      ]}
    />
  );
}
