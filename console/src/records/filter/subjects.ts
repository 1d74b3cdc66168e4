import type { RecordForm } from "@/api";
import type { Field } from "@/fields";
import { humanize, labelOf } from "@/format/labels";
import { type Listing, members } from "../list/listing";
import { byType, forNumber, forStatement, forTags, type Operator } from "./operators";

/** Something that a condition can be about. */
export interface Subject {
  /** As an expression has it: "record.customer.name". */
  path: string;
  label: string;
  group: string;
  field: Field;
  operators: Operator[];
}

export const tagsPath = "record.Tags";

const addressParts = ["Line1", "City", "Region", "PostalCode", "Country"];

function subjectsOfField(field: Field, within: string, before: string, group: string): Subject[] {
  const subject = (Type: Field["Type"], part?: string, label = part && `${labelOf(field)}: ${humanize(part).toLowerCase()}`): Subject => ({
    path: [within, field.Key, part].filter(Boolean).join("."),
    label: before + (label ?? labelOf(field)),
    group,
    field: { ...field, Type },
    operators: byType[Type],
  });
  if (field.Type === "Money") return [subject("Decimal", "Amount", labelOf(field)), subject("String", "CurrencyCode")];
  if (field.Type === "Address") return [subject("Address"), ...addressParts.map((part) => subject("String", part))];
  return [subject(field.Type)];
}

/** The record's own fields and members, its named conditions, and the fields of what it refers to. */
export function subjectsOf({ form, can }: Listing, targets: RecordForm[]): Subject[] {
  const own = (form.Fields ?? []).filter(({ Key }) => can.Fields?.some(({ Path, Filter }) => Filter && Path === Key));
  const special = (path: string, label: string, group: string, operators: Operator[]): Subject => {
    return { path, label, group, operators, field: { Key: label, Type: "String" } };
  };
  const beyond = (reference: Field) =>
    (targets.find(({ Key }) => Key === reference.Target)?.Fields ?? [])
      .filter(({ Type }) => Type !== "InverseReference")
      .flatMap((field) => subjectsOfField(field, `record.${reference.Key}`, `${labelOf(reference)} › `, "Related records"));
  return [
    ...own.flatMap((field) => subjectsOfField(field, "record", "", "Fields")),
    ...(can.Tags ? [special(tagsPath, "Tags", "Record", forTags)] : []),
    special("record.Number", "Number", "Record", forNumber),
    ...members.flatMap((field) => subjectsOfField(field, "record", "", "Record")),
    ...(can.Statements ?? []).map((key) => special(`statement.${key}`, humanize(key), "Named conditions", forStatement)),
    ...own.filter(({ Type }) => Type === "Reference").flatMap(beyond),
  ];
}

/** The field whose input edits the value of a condition. */
export const valueFieldOf = ({ field }: Subject, { takes }: Operator): Field => ({ ...field, Type: takes ?? field.Type });
