import { Text } from "@mantine/core";
import { useNavigate } from "react-router";
import { call, type Item, notify, type Values } from "@/api";
import { fieldsOfSchema, useValuesForm } from "@/fields";
import { paths } from "@/paths";
import { FormDialog } from "./FormDialog";
import { numberOf, type Shown } from "./shown";

/** Asks for an action's input, and launches it on the record. */
export function ActionDialog({ record, action, onClose }: Shown & { action: Item<"actions.ofRecord">; onClose: () => void }) {
  const navigate = useNavigate();
  const form = useValuesForm({ fields: fieldsOfSchema(action.Input), errorPrefix: "Input." });
  async function launch(values: Values) {
    const target = action.Scope === "Selection" ? { Ids: [record.Id] } : { Id: record.Id, RowVersion: record.RowVersion };
    const Input = Object.fromEntries(Object.entries(values).filter(([, value]) => value !== null));
    const { Message, Open } = await call("actions.launch", { key: action.Key, body: { ...target, Input } });
    notify(Message || `${action.Name} is done.`);
    onClose();
    if (Open && Open.Id !== record.Id) await navigate(paths.record(Open.Entity, Open.Id));
  }
  return (
    <FormDialog
      title={action.Name}
      action={action.Name}
      form={form}
      onSave={launch}
      onClose={onClose}
      before={<Text c="dimmed">{action.Description || `This acts on ${numberOf(record)}.`}</Text>}
    />
  );
}
