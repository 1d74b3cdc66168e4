import type { EntityRecord, RecordForm } from "@/api";
import type { Field } from "@/fields";

/** The record that a page shows. It has its Actions. */
export interface Shown {
  definition: RecordForm;
  record: EntityRecord;
}

export const ownerOf = ({ definition, record }: Shown) => ({ Kind: "EntityInstance", Context: definition.Key, Id: record.Id });

/** A record's number, as it stands in a sentence. */
export const numberOf = ({ Number: number = "" }: EntityRecord) => number.replace(/^\d+$/, "#$&");

/** A definition's fields, with a word on those that fill themselves. */
export const fieldsOf = ({ Fields = [], Derived = [] }: RecordForm): Field[] =>
  Fields.map((field) => (Derived.includes(field.Key) ? { ...field, Description: "Filled in for you, unless you enter a value." } : field));
