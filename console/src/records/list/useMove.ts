import { useMutation } from "@tanstack/react-query";
import { call, type EntityRecord, notifyError, refresh } from "@/api";
import type { Records } from "./useRecords";

/** Gives a function that puts a record before or after another in the manual order. */
export function useMove(key: string, { place }: Records) {
  const { mutate } = useMutation({
    scope: { id: `move ${key}` }, // One after another, so that each starts from the version that the last one left.
    async mutationFn({ record, beside, after }: { record: EntityRecord; beside: string; after: boolean }) {
      // A move overwrites no value, so it need not fail for someone else's edit.
      const { RowVersion } = await call("records.get", { key, id: record.Id });
      await call("records.move", { key, id: record.Id, body: { RowVersion, [after ? "AfterId" : "BeforeId"]: beside } });
    },
    onError: notifyError,
    onSettled: () => void refresh(["records.query"]),
  });
  return (record: EntityRecord, beside: string, after: boolean) => {
    place(record, beside, after);
    mutate({ record, beside, after });
  };
}
