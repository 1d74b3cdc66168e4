import type { Field, FieldType } from "./field";
import { address } from "./types/address";
import { boolean } from "./types/boolean";
import { date } from "./types/date";
import { dateTime } from "./types/dateTime";
import { decimal } from "./types/decimal";
import { file } from "./types/file";
import { integer } from "./types/integer";
import { json } from "./types/json";
import { markdown } from "./types/markdown";
import { money } from "./types/money";
import { multiSelect } from "./types/multiSelect";
import { principal } from "./types/principal";
import { inverseReference, reference } from "./types/reference";
import { responsibility } from "./types/responsibility";
import { select } from "./types/select";
import { string } from "./types/string";
import { tableOf } from "./types/table";
import { text } from "./types/text";
import { time } from "./types/time";

const types = {
  String: string,
  Text: text,
  Markdown: markdown,
  Integer: integer,
  Decimal: decimal,
  Money: money,
  Boolean: boolean,
  Date: date,
  Time: time,
  DateTime: dateTime,
  Select: select,
  MultiSelect: multiSelect,
  Address: address,
  Json: json,
  User: principal("users"),
  Role: principal("roles"),
  Group: principal("groups"),
  File: file,
  Responsibility: responsibility,
  Reference: reference,
  InverseReference: inverseReference,
  Table: tableOf(typeOf),
} satisfies Record<Field["Type"], unknown>;

/** The host vouches that a value has the shape of its field's type. */
export function typeOf(field: Field): FieldType<unknown> {
  const type = types[field.Type] as FieldType<unknown>;
  return field.Display ? { ...type, Display: field.Display } : type;
}
