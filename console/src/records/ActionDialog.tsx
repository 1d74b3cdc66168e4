import { Text } from "@mantine/core";
import { useNavigate } from "react-router";
import { type Body, call, type Item, notify } from "@/api";
import { fieldsOfSchema, useValuesForm, ValuesForm } from "@/fields";
import { paths } from "@/paths";
import { FormDialog } from "./FormDialog";
import { useCounted } from "./words";

export type OfferedAction = Item<"actions.global">;

interface ActionDialogProps {
  action: OfferedAction;
  target?: Body<"actions.launch">;
  /** Says which records it is for. */
  scope?: string;
  onClose: () => void;
}

/** Launches an action on a selection, on a collection, or on nothing. */
export default function ActionDialog({ action, target, scope, onClose }: ActionDialogProps) {
  const navigate = useNavigate();
  const counted = useCounted();
  const form = useValuesForm({ fields: fieldsOfSchema(action.Input), errorPrefix: "Input." });
  const launch = form.onSubmit(async (changed) => {
    const Input = Object.fromEntries(Object.entries(changed).filter(([, value]) => value !== null));
    const { Message, Open, Skipped } = (await call("actions.launch", { key: action.Key, body: { ...target, Input } })) ?? {};
    notify(`${Message || `${action.Name} is done.`}${Skipped ? ` It was not allowed for ${counted(Skipped)}.` : ""}`);
    onClose();
    if (Open) await navigate(paths.record(Open.Entity, Open.Id));
  });
  return (
    <FormDialog title={action.Name} action="Run" busy={form.saving} onSubmit={launch} onClose={onClose}>
      {(action.Description || scope) && (
        <Text>
          {action.Description} {scope}
        </Text>
      )}
      <ValuesForm form={form} />
    </FormDialog>
  );
}
