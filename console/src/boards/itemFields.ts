// An item's own members as fields, so that they get the inputs and the errors that any field has.
import type { Field } from "@/fields";
import { labelOf } from "@/format/labels";

export const subjectField: Field = { Key: "Subject", Type: "String", MaxLength: 500 };
export const descriptionField: Field = { Key: "Description", Type: "Text" };
export const dueField: Field = { Key: "DueAt", DisplayName: "Due", Type: "DateTime" };

export const choiceField = (Key: string, choices: { Key: string; DisplayName?: string }[]): Field => ({
  Key,
  Type: "Select",
  Options: choices.map((choice) => ({ Key: choice.Key, DisplayName: labelOf(choice) })),
});

/** What stands before the key of a target's field, in the errors of a request that saves it with its item. */
export const recordErrors = "Record.Values.";
