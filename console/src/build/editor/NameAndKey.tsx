import { useState } from "react";
import { ParsedInput } from "@/fields/ParsedInput";
import { humanize } from "@/format/labels";
import type { Slot } from "./binding";
import { TextControl } from "./controls";
import classes from "./editor.module.css";

/** Makes a lower snake_case key of a name. With a `stem`, it is never empty. */
export function keyFrom(name: string, stem = "", taken: string[] = []) {
  const words =
    name
      .normalize("NFKD")
      .replaceAll(/\p{M}/gu, "")
      .toLowerCase()
      .match(/[a-z0-9]+/g) ?? [];
  const wanted = (/^[a-z]/.test(words[0] ?? "") || !stem ? words : [stem, ...words]).join("_");
  let key = wanted;
  for (let n = 2; taken.includes(key); n++) key = `${wanted}_${n}`;
  return key;
}

interface NameAndKeyProps {
  name: Slot<string>;
  keyed: Slot<string>;
  /** The key of one that has just been added, as "field" is. */
  stem?: string;
  /** The keys of its list. */
  among?: { Key?: string }[];
  onRename?: (from: string, to: string) => void;
  locked?: boolean;
  note?: string;
}

/** Two inputs. The key of something new follows its name, until it is given one of its own. */
export function NameAndKey({ name, keyed, stem, among = [], onRename, locked, note }: NameAndKeyProps) {
  const key = keyed.value ?? "";
  const taken = among.flatMap(({ Key }) => (Key && Key !== key ? [Key] : []));
  const [following, setFollowing] = useState(!locked && !name.value && key === keyFrom("", stem, taken));
  function rename(next: string) {
    keyed.set(next);
    if (key && next !== key) onRename?.(key, next);
  }
  function setName(next: string | undefined) {
    name.set(next);
    if (following) rename(keyFrom(next ?? "", stem, taken));
  }
  return (
    <>
      <TextControl label="Name" placeholder={humanize(key)} bind={{ ...name, set: setName }} />
      <ParsedInput
        label="Key"
        description={note}
        disabled={locked}
        spellCheck={false}
        classNames={{ input: classes.code }}
        error={keyed.error}
        text={key}
        parse={(typed) => (taken.includes(typed.trim()) ? undefined : typed.trim())}
        hint="Another one has this key."
        onChange={(next) => {
          setFollowing(false);
          if (next || !stem) rename(next ?? "");
        }}
      />
    </>
  );
}
