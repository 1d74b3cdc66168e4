import type { ReactNode } from "react";
import { ApiError, type Result } from "@/api";
import type { Binding } from "./binding";

export type Preview = Result<"definitions.preview">;

/** A kind of document of the configuration, and the operations on one. */
export interface Kind<T> {
  noun: string;
  /** What its list is called. */
  plural: string;
  pathOf: (key?: string) => string;
  keyOf: (document: T) => string;
  titleOf: (document: T) => string;
  blank: T;
  create?: (document: T) => Promise<T>;
  replace: (key: string, document: T, allowRemoval: boolean) => Promise<T>;
  /** With it, a change is reviewed before it is applied. */
  preview?: (key: string, document: T) => Promise<Preview>;
  /** Makes what is sent of what was edited. */
  prepare?: (edited: T, stored: T) => T;
  remove?: { consequence: string; run: (key: string) => Promise<unknown> };
}

export interface Tab<T> {
  id: string;
  label: string;
  /** The members that it edits. Errors about any other are on the first tab. */
  members?: (keyof T)[];
  count?: number;
  content: ReactNode;
}

/** Gives the tabs for a document. `stored` is missing while that is being created. */
export type Tabs<T> = (document: Binding<T>, stored: T | undefined) => Tab<T>[];

/** For a kind that has only a PUT, with which a new one would silently replace its namesake. */
export function requireFreeKey(key: string | undefined, taken: (string | undefined)[]) {
  if (key && !taken.includes(key)) return key;
  throw new ApiError(422, [{ Code: "console.key", Field: "Key", Message: key ? "Another one has this key." : "It needs a key." }]);
}

/** The tabs of an editor that needs no more than one. */
export const onePage = (content: ReactNode) => [{ id: "settings", label: "Settings", content }];
