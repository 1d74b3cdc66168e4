import type { Field } from "@/fields";

export interface Operator {
  label: string;
  /** Its expression, with $f for the subject and $v for the value. */
  form: string;
  /** What the value is, if not one of the subject's own type. */
  takes?: Field["Type"];
  /** Stands after the value. */
  unit?: string;
}

const of = (forms: Record<string, string>, more: Partial<Operator> = {}): Operator[] =>
  Object.entries(forms).map(([label, form]) => ({ label, form, ...more }));

const empty = of({ "is empty": "$f == null", "is not empty": "$f != null" });
const equal = of({ is: "$f == $v", "is not": "$f != $v" });
const counted = of({ "is empty": "len($f) == 0", "is not empty": "len($f) > 0" });
const has = { includes: "$v in $f", "does not include": "$v not in $f" };
const words = of(
  { contains: "$f contains $v", "does not contain": "!($f contains $v)", "starts with": "$f startsWith $v", "ends with": "$f endsWith $v" },
  { takes: "String" },
);
const sized = of({ "is less than": "$f < $v", "is at most": "$f <= $v", "is more than": "$f > $v", "is at least": "$f >= $v" });
const timed = of({ "is before": "$f < $v", "is after": "$f > $v", "is no later than": "$f <= $v", "is no earlier than": "$f >= $v" });
const lately = (hours: number) => `now - duration('${hours}h') <= $f <= now`;

export const byType: Record<Field["Type"], Operator[]> = {
  String: [...words, ...equal, ...empty],
  Text: [...words, ...empty],
  Markdown: [...words, ...empty],
  Integer: [...equal, ...sized, ...empty],
  Decimal: [...equal, ...sized, ...empty],
  Boolean: [...of({ "is yes": "$f == true", "is no": "$f == false" }), ...empty],
  Date: [
    ...equal,
    ...timed,
    ...of({ "is today": "$f == today", "is in the past": "$f < today", "is in the future": "$f > today" }),
    ...of(
      { "is in the last": "today - $v <= $f <= today", "is in the next": "today <= $f <= today + $v" },
      { takes: "Integer", unit: "days" },
    ),
    ...empty,
  ],
  Time: [...equal, ...timed, ...empty],
  DateTime: [
    ...timed,
    ...of({ "is in the last 24 hours": lately(24), "is in the last 7 days": lately(168), "is in the last 30 days": lately(720) }),
    ...of({ "is in the past": "$f < now", "is in the future": "$f > now" }),
    ...empty,
  ],
  Select: [...equal, ...of({ "is any of": "$f in $v", "is none of": "$f not in $v" }, { takes: "MultiSelect" }), ...empty],
  MultiSelect: [...of(has, { takes: "Select" }), ...counted],
  Reference: [...equal, ...empty],
  User: [...of({ "is me": "$f == user.Id", "is not me": "$f != user.Id" }), ...equal, ...empty],
  Role: [...equal, ...of({ "is one of mine": "$f in user.Roles" }), ...empty],
  Group: [...equal, ...of({ "is one of mine": "$f in user.Groups" }), ...empty],
  Responsibility: [
    ...of({ "is me or my group": "responsible($f)" }),
    ...of({ "is the user": "assignedToUser($f, $v)" }, { takes: "User" }),
    ...of({ "is the group": "assignedToGroup($f, $v)" }, { takes: "Group" }),
    ...of({ "is anyone": "assigned($f)", "is nobody": "!assigned($f)" }),
  ],
  Money: empty,
  Address: empty,
  Json: empty,
  File: empty,
  Table: counted,
  InverseReference: counted,
};

export const forTags = [...of(has), ...counted];
export const forNumber = [...equal, ...sized];
export const forStatement = of({ holds: "$f", "does not hold": "!$f" });

export const takesValue = ({ form }: Operator) => form.includes("$v");
