import type { ComponentType } from "react";
import type { DeclaredField, Values } from "@/api";
import type { Framing } from "@/ui/Picker";

/** A field of a definition, or one that is made from a function's schema. */
export interface Field extends DeclaredField {
  Description?: string;
  /** A Decimal that is sent as a JSON number. */
  Float?: boolean;
  /** Shows a value in place of what its type would. */
  Display?: FieldType<unknown>["Display"];
}

/** Whose fields a form has. Its references then offer only what is eligible, and it can take files. */
export interface FieldOwner {
  kind: "EntityInstance" | "BoardItem" | "Task";
  key: string;
  /** Which of a task's forms it is. Those take no files. */
  part?: "Input" | "Working";
  /** Missing while it is being created. */
  id?: string;
}

export interface InputProps<T> {
  field: Field;
  value: T | null;
  onChange: (value: T | null) => void;
  /** The label, the error and so on, to be spread on the input. */
  framing: Framing;
  owner?: FieldOwner;
  /** The key, or in a table "lines.product". */
  path: string;
  /** What the form or the row has now, which decides what is eligible. */
  draft?: Values;
}

export interface DisplayProps<T> {
  field: Field;
  value: T;
  /** On one line, as in a list. */
  compact?: boolean;
}

export interface FieldType<T> {
  Input: ComponentType<InputProps<T>>;
  /** It never gets an empty value. */
  Display: ComponentType<DisplayProps<T>>;
  /** It takes a whole row of a form. */
  wide?: boolean;
  /** A column of it is aligned to the right. */
  numeric?: boolean;
}

export const isEmpty = (value: unknown) => value == null || value === "" || (Array.isArray(value) && value.length === 0);

export const nameOf = (framing: Framing) => framing.label ?? framing["aria-label"] ?? "";

/** Where the files of a field are uploaded to. */
export const placementOf = ({ owner, path }: { owner?: FieldOwner; path: string }) =>
  owner && !owner.part ? { OwnerKind: owner.kind, OwnerContext: owner.key, Field: path } : undefined;
