import type { Section, Values } from "@/api";
import { type Field, useValuesForm, ValuesForm } from "@/fields";
import { refreshIfStale } from "./EditValues";
import { SubmitDialog } from "./SubmitDialog";

interface EditDialogProps {
  title: string;
  action?: string;
  fields: Field[];
  /** Left out for something new. */
  stored?: Values;
  given?: Values;
  save: (changed: Values) => Promise<unknown>;
  onClose: () => void;
}

/** A layout that gives each of these fields a whole row. */
export const stacked = (...keys: string[]): Section[] => [{ Columns: 1, Fields: keys }];

/** Asks for a few values, and closes once they are saved. */
export function EditDialog({ title, action = "Save", fields, stored, given, save, onClose }: EditDialogProps) {
  const form = useValuesForm({ fields, stored, given });
  const submit = form.onSubmit(async (changed) => {
    if (!stored || form.dirty) await save(changed).catch(refreshIfStale);
    onClose();
  });
  return (
    <SubmitDialog
      title={title}
      action={action}
      dirty={form.dirty}
      saving={form.saving}
      disabled={form.conflicts.length > 0}
      onSubmit={submit}
      onClose={onClose}
    >
      <ValuesForm form={form} layout={stacked(...fields.map(({ Key }) => Key))} />
    </SubmitDialog>
  );
}
