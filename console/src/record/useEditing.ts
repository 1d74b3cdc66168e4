import { call, hasCode, notify, queryClient, readOptions } from "@/api";
import { useValuesForm } from "@/fields";
import { confirmDiscard } from "@/ui/confirm";
import { useUnsavedGuard } from "@/ui/useUnsavedGuard";
import { useUrlState } from "@/ui/useUrlState";
import { fieldsOf, type Shown } from "./shown";

/** The form over a record, and the ways into and out of it. */
export function useEditing({ definition, record }: Shown) {
  const key = definition.Key;
  const { Id: id, RowVersion } = record;
  const [asked, setAsked] = useUrlState("edit", false);
  const mayUpdate = Boolean(record.Actions?.includes("Update"));
  const form = useValuesForm({
    fields: fieldsOf(definition),
    stored: record.Values ?? {},
    readOnly: record.ReadOnly,
    owner: { kind: "EntityInstance", key, id },
    dryRun: mayUpdate ? (Values, signal) => call("records.validate", { key, body: { Id: id, RowVersion, Values } }, signal) : undefined,
  });
  useUnsavedGuard(form.dirty);
  const read = readOptions("records.get", { key, id, WithActions: true });

  const save = form.onSubmit(async (Values) => {
    const update = (version: string) => call("records.update", { key, id, body: { RowVersion: version, Values, WithActions: true } });
    let saved = record;
    if (Object.keys(Values).length > 0) {
      saved = await update(RowVersion).catch(async (error: unknown) => {
        if (!hasCode(error, "security.concurrency.staleRowVersion")) throw error;
        // Someone saved just before. That matters only if they changed the same fields.
        const newer = await queryClient.query({ ...read, staleTime: 0 });
        if (form.conflictsWith(newer.Values).length > 0) throw new Error("Nothing is saved yet, because someone else saved first.");
        return update(newer.RowVersion);
      });
      if (saved.Number) queryClient.setQueryData(read.queryKey, saved);
      notify("Your changes are saved.");
    }
    setAsked(false);
    return saved;
  });

  async function cancel() {
    if (form.dirty && !(await confirmDiscard())) return;
    form.reset();
    setAsked(false);
  }

  // What is typed stays on screen, also if the record is archived or locked meanwhile.
  return { form, editing: form.dirty || (asked && mayUpdate), save, cancel };
}
