import { useSessionStorage } from "@mantine/hooks";
import type { Attachment, Item } from "@/api";
import { useSession } from "@/auth/session";

export type Comment = Item<"comments.list">;

/** A comment that is being written. */
export interface Draft {
  text: string;
  /** Set for an internal note. */
  roles?: string[];
  relations: NonNullable<Comment["Relations"]>;
  files: Attachment[];
  quote?: { Id: string; CreatedBy: string; Excerpt: string };
}

export type SetDraft = (change: ((was: Draft) => Draft) | undefined) => void;

const blank: Draft = { text: "", relations: [], files: [] };

export const draftOf = ({ Text = "", Roles, Relations = [], Files = [], Quote }: Comment): Draft => ({
  text: Text,
  roles: Roles?.length ? Roles : undefined,
  relations: Relations,
  files: Files,
  quote: Quote ?? undefined,
});

export const contentOf = ({ text, roles = [], relations, files, quote }: Draft) => ({
  Text: text,
  Roles: roles,
  Relations: relations,
  FileIds: files.map((file) => file.Id),
  QuotedId: quote?.Id,
});

/** A draft that outlasts its screen and a reload, until it is set to undefined. The last member tells whether there is one. */
export function useDraft(name: string, initial = blank): [Draft, SetDraft, boolean] {
  const key = `purlin.draft.${useSession().me.Id}.${name}`;
  const [kept, keep] = useSessionStorage<Draft | null>({ key, defaultValue: null, getInitialValueInEffect: false, sync: false });
  return [kept ?? initial, (change) => keep((was) => change?.(was ?? initial) ?? null), kept !== null];
}
