import { Text } from "@mantine/core";
import { useNavigate } from "react-router";
import { type Body, call, type Item, notify, type Values } from "@/api";
import { useFormat } from "@/auth/session";
import { fieldsOfSchema } from "@/fields";
import { ValuesDialog } from "@/fields/ValuesDialog";
import { paths } from "@/paths";

export type OfferedAction = Item<"actions.global">;

interface ActionDialogProps {
  action: OfferedAction;
  target?: Body<"actions.launch">;
  /** Says which records it is for. */
  scope?: string;
  onClose: () => void;
}

/** Asks for an action's input, and launches it on a record, a selection, a collection, or nothing. */
export default function ActionDialog({ action, target, scope, onClose }: ActionDialogProps) {
  const navigate = useNavigate();
  const format = useFormat();
  async function launch(values: Values) {
    const Input = Object.fromEntries(Object.entries(values).filter(([, value]) => value !== null));
    const { Message, Open, Skipped } = (await call("actions.launch", { key: action.Key, body: { ...target, Input } })) ?? {};
    notify(`${Message || `${action.Name} is done.`}${Skipped ? ` It was not allowed for ${format.number(Skipped)} of the records.` : ""}`);
    return Open;
  }
  return (
    <ValuesDialog
      title={action.Name}
      action={action.Name}
      fields={fieldsOfSchema(action.Input)}
      errorPrefix="Input."
      before={
        (action.Description || scope) && (
          <Text c="dimmed">
            {action.Description} {scope}
          </Text>
        )
      }
      save={launch}
      onSaved={(open) => open && open.Id !== target?.Id && navigate(paths.record(open.Entity, open.Id))}
      onClose={onClose}
    />
  );
}
