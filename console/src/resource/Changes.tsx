import { Box, VisuallyHidden } from "@mantine/core";
import { ArrowRight } from "lucide-react";
import type { Item } from "@/api";
import { type Field, FieldValue, isEmpty, typeOf } from "@/fields";
import { labelOf } from "@/format/labels";
import classes from "./resource.module.css";

export type FieldChanges = Item<"records.changes">["Changes"];

/** What some fields had before and after a save. The `first` save has nothing to compare with. */
export function Changes({ changes = {}, fields, first }: { changes: FieldChanges; fields: Field[]; first?: boolean }) {
  const known = fields.filter(({ Key }) => Object.hasOwn(changes, Key));
  // A field may have left the definition since.
  const others = Object.entries(changes)
    .filter(([key]) => !known.some(({ Key }) => Key === key))
    .map(([Key, { Old, New }]): Field => ({ Key, Type: typeof (New ?? Old) === "string" ? "String" : "Json" }));
  if (known.length + others.length === 0) return null;
  return (
    <dl className={classes.changes} data-first={first || undefined}>
      {[...known, ...others].map((field) => {
        const { Old, New } = changes[field.Key] ?? {};
        const { wide } = typeOf(field);
        const say = (word: string) => !first && (wide ? <small>{word}</small> : <VisuallyHidden>{word}: </VisuallyHidden>);
        return (
          <div key={field.Key}>
            <dt>{labelOf(field)}</dt>
            <dd data-wide={wide}>
              {!isEmpty(Old) && (
                <>
                  <Box component="del" tabIndex={wide ? 0 : undefined}>
                    {say("Before")}
                    <FieldValue field={field} value={Old} />
                  </Box>
                  {!wide && <ArrowRight size={13} />}
                </>
              )}
              <Box component="ins" tabIndex={wide ? 0 : undefined}>
                {say("After")}
                <FieldValue field={field} value={New} />
              </Box>
            </dd>
          </div>
        );
      })}
    </dl>
  );
}
