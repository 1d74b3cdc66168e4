import { Box, VisuallyHidden } from "@mantine/core";
import { ArrowRight } from "lucide-react";
import type { Item } from "@/api";
import { type Field, FieldValue, isEmpty, typeOf } from "@/fields";
import { labelOf } from "@/format/labels";
import classes from "./resource.module.css";

export type FieldChanges = Item<"records.changes">["Changes"];

/** What some fields had before and after a save. */
export function Changes({ changes = {}, fields }: { changes: FieldChanges; fields: Field[] }) {
  const known = fields.filter(({ Key }) => Object.hasOwn(changes, Key));
  // A field may have left the definition since.
  const others = Object.entries(changes)
    .filter(([key]) => !known.some(({ Key }) => Key === key))
    .map(([Key, { Old, New }]): Field => ({ Key, Type: typeof (New ?? Old) === "string" ? "String" : "Json" }));
  if (known.length + others.length === 0) return null;
  return (
    <dl className={classes.changes}>
      {[...known, ...others].map((field) => {
        const { Old, New } = changes[field.Key] ?? {};
        const { wide } = typeOf(field);
        return (
          <div key={field.Key}>
            <dt>{labelOf(field)}</dt>
            <dd data-wide={wide}>
              {!isEmpty(Old) && (
                <>
                  <Box component="del" tabIndex={wide ? 0 : undefined}>
                    <VisuallyHidden>Before: </VisuallyHidden>
                    <FieldValue field={field} value={Old} />
                  </Box>
                  {!wide && <ArrowRight size={13} />}
                </>
              )}
              <Box component="ins" tabIndex={wide ? 0 : undefined}>
                <VisuallyHidden>After: </VisuallyHidden>
                <FieldValue field={field} value={New} />
              </Box>
            </dd>
          </div>
        );
      })}
    </dl>
  );
}
