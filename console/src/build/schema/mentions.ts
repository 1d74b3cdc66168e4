// Outside its expressions, a document names fields in its layout, its indexes and so on. These keep that in step with the fields.
import type { DeclaredField, Definition } from "@/api";

/** What definitions, boards and task forms have in common. */
export type Shape = Omit<Definition, "Key"> & { Statuses?: { Responsibility?: string }[] };

/** Gives the new text of a mention, or undefined if its field is gone. `role` is the kind of member that holds it. */
type Rewrite = (text: string, role: string) => string | undefined;

function rewriteMentions<T extends Shape>(shape: T, rewrite: Rewrite): T {
  const one = (text: string | undefined, role: string) => text && rewrite(text, role);
  const all = (texts: string[] | undefined, role: string) => texts?.flatMap((text) => rewrite(text, role) ?? []);
  // With one field fewer, a unique set would demand more than it did. So it goes whole.
  const sets = (indexes: Shape["Indexes"]) =>
    indexes?.flatMap((index) => {
      const Fields = all(index.Fields, "index");
      return Fields?.length === index.Fields?.length ? [{ ...index, Fields }] : [];
    });
  const rewritten: Shape = {
    DisplayField: one(shape.DisplayField, "display"),
    Parent: one(shape.Parent, "parent"),
    Search: all(shape.Search, "search"),
    Indexes: sets(shape.Indexes),
    Uniques: sets(shape.Uniques),
    Layout: shape.Layout?.flatMap((section) => {
      const Fields = all(section.Fields, "layout");
      return Fields?.length === 0 && section.Fields?.length ? [] : [{ ...section, Fields }];
    }),
    Rules: shape.Rules?.map((rule) => ({ ...rule, Field: one(rule.Field, "rule") })),
    Changes: shape.Changes?.flatMap((change) => {
      const Field = one(change.Field, "change");
      return Field === undefined ? [] : [{ ...change, Field }];
    }),
    // Without its Inherit a statement would allow more, so it keeps that, and the host asks for a decision.
    Access: shape.Access?.map((statement) => ({ ...statement, Inherit: one(statement.Inherit, "inherit") ?? statement.Inherit })),
  };
  return { ...shape, ...rewritten };
}

function repath(text: string, from: string, to: string | undefined) {
  const sign = text.startsWith("-") ? "-" : "";
  const path = text.slice(sign.length);
  return `${path}.`.startsWith(`${from}.`) ? to && sign + to + path.slice(from.length) : text;
}

/** Follows a field, such as "lines.price", to its new path, or with none drops it wherever it is named. */
export function followField<T extends Shape>(shape: T, from: string, to: string | undefined): T {
  return {
    ...rewriteMentions(shape, (text) => repath(text, from, to)),
    Statuses: shape.Statuses?.map((status) => (status.Responsibility === from ? { ...status, Responsibility: to } : status)),
  };
}

/** Every field, also those of tables, with its path. */
export const fieldPaths = (fields: DeclaredField[] = [], prefix = ""): { path: string; field: DeclaredField }[] =>
  fields.flatMap((field) => [{ path: prefix + field.Key, field }, ...fieldPaths(field.Fields, `${prefix}${field.Key}.`)]);

/**
 * The host follows a rename in each text that comes back unchanged. So a mention that it has already is sent in its old spelling:
 * otherwise two swapped keys would be swapped twice, and the expressions of a change would not follow.
 */
export function withStoredMentions<T extends Shape>(edited: T, stored: T): T {
  const oldPaths = new Map(fieldPaths(stored.Fields).map(({ path, field }) => [field.Id, path]));
  const deepestFirst = fieldPaths(edited.Fields).toReversed();
  const known = new Set<string>();
  rewriteMentions(stored, (text, role) => known.add(`${role} ${text}`) && text);
  return rewriteMentions(edited, (text, role) => {
    const named = deepestFirst.find(({ path }) => repath(text, path, undefined) === undefined);
    const old = named && repath(text, named.path, oldPaths.get(named.field.Id));
    return old && known.has(`${role} ${old}`) ? old : text;
  });
}
