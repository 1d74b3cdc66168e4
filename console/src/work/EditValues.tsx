import { Button, Group, Stack } from "@mantine/core";
import { notify, refresh, type Values } from "@/api";
import { useValuesForm, ValuesForm, ValuesView } from "@/fields";
import { refreshIfStale } from "@/fields/stale";
import type { ValuesFormOptions } from "@/fields/useValuesForm";
import { useUnsaved } from "./unsaved";

interface EditValuesProps extends ValuesFormOptions {
  label: string;
  editable: boolean;
  /** Offers to save also with no change, as for a form that was never saved. */
  neverSaved?: boolean;
  save: (changed: Values) => Promise<unknown>;
}

/** Stored values that are edited in place. Its buttons appear with the first change. */
export function EditValues({ label, editable, neverSaved, save, ...options }: EditValuesProps) {
  const form = useValuesForm(options);
  useUnsaved(form.dirty);
  if (!editable && !form.dirty) return <ValuesView fields={options.fields} values={options.stored} />;
  const submit = form.onSubmit(async (changed) => {
    const saved = await save(changed).catch(refreshIfStale);
    await refresh();
    notify("Your changes are saved.");
    return saved;
  });
  return (
    <form aria-label={label} onSubmit={submit} noValidate>
      <Stack gap="sm">
        <ValuesForm form={form} />
        {(form.dirty || form.saving || neverSaved) && (
          <Group gap="xs">
            <Button type="submit" variant={form.dirty ? "filled" : "default"} loading={form.saving} disabled={form.conflicts.length > 0}>
              Save
            </Button>
            <Button variant="default" onClick={form.reset} disabled={!form.dirty}>
              Discard
            </Button>
          </Group>
        )}
      </Stack>
    </form>
  );
}
