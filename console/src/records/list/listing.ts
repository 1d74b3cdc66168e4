import { useQueries } from "@tanstack/react-query";
import { readOptions, type RecordForm, type Result } from "@/api";
import { useSession } from "@/auth/session";
import type { Field } from "@/fields";

/** What a list knows of its definition. */
export interface Listing {
  key: string;
  form: RecordForm;
  can: Result<"records.capabilities">;
}

/** The members that every record has, as if they were fields. */
export const members: Field[] = [
  { Key: "CreatedAt", DisplayName: "Created", Type: "DateTime" },
  { Key: "CreatedBy", DisplayName: "Created by", Type: "User" },
  { Key: "UpdatedAt", DisplayName: "Updated", Type: "DateTime" },
  { Key: "UpdatedBy", DisplayName: "Updated by", Type: "User" },
  { Key: "ArchivedAt", DisplayName: "Archived", Type: "DateTime" },
];

const loadedForms = (results: { data?: RecordForm; isPending: boolean }[]) => ({
  targets: results.flatMap(({ data }) => data ?? []),
  pending: results.some(({ isPending }) => isPending),
});

/** The definitions that a definition refers to, as far as the user may view them. */
export function useTargets({ Fields = [] }: RecordForm) {
  const { may } = useSession();
  const keys = new Set(Fields.flatMap(({ Type, Target = "" }) => (Type === "Reference" && may("View", Target) ? [Target] : [])));
  return useQueries({ queries: [...keys].map((key) => readOptions("records.form", { key })), combine: loadedForms });
}
