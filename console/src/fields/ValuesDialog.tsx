import type { ReactNode } from "react";
import type { Section, Values } from "@/api";
import { FormDialog } from "@/ui/FormDialog";
import { refreshIfStale } from "./stale";
import { useValuesForm, type ValuesFormOptions } from "./useValuesForm";
import { ValuesForm } from "./ValuesForm";

interface ValuesDialogProps<Saved> extends ValuesFormOptions {
  title: string;
  action?: string;
  size?: number;
  /** What stands above the fields. */
  before?: ReactNode;
  save: (changed: Values) => Promise<Saved>;
  /** Runs once it has closed, as a way to another page must. */
  onSaved?: (saved: Saved) => unknown;
  onClose: () => void;
}

/** A layout that gives each of these fields a whole row. */
export const stacked = (...keys: string[]): Section[] => [{ Columns: 1, Fields: keys }];

/** Asks for a few values, and closes once they are saved. */
export function ValuesDialog<Saved>({
  title,
  action = "Save",
  size,
  before,
  save,
  onSaved,
  onClose,
  ...options
}: ValuesDialogProps<Saved>) {
  const form = useValuesForm(options);
  const submit = form.onSubmit(async (changed) => {
    if (options.stored && !form.dirty) return onClose();
    const saved = await save(changed).catch(refreshIfStale);
    onClose();
    await onSaved?.(saved);
  });
  return (
    <FormDialog title={title} action={action} size={size} dirty={form.dirty} busy={form.saving} onSubmit={submit} onClose={onClose}>
      {before}
      <div inert={form.saving}>
        <ValuesForm form={form} layout={stacked(...options.fields.map(({ Key }) => Key))} />
      </div>
    </FormDialog>
  );
}
