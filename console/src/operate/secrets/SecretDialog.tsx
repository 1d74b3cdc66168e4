import { Checkbox, Textarea, TextInput } from "@mantine/core";
import { useState } from "react";
import { type Item, useWrite } from "@/api";
import { FormDialog } from "../parts/FormDialog";
import { useDraft } from "../parts/useDraft";
import classes from "./secrets.module.css";

/** Sets the secret of a name, or without one makes a new secret. */
export function SecretDialog({ name, all, onClose }: { name?: string; all: Item<"secrets.list">[]; onClose: () => void }) {
  const find = (key = "") => all.find(({ Key }) => Key.toLowerCase() === key.toLowerCase());
  const stored = find(name);
  const [shown, setShown] = useState(false);
  const draft = useDraft({ Key: name ?? "", Value: "", Description: stored?.Description ?? "" });
  const put = useWrite("secrets.put", { form: draft, done: "The secret is set.", onSuccess: onClose });
  const { Key, Value, Description } = draft.values;
  function submit() {
    if (!stored && find(Key)) draft.setErrors({ Key: "A secret has this key already." });
    else put.mutate({ key: Key, body: { Value, Description, RowVersion: stored?.RowVersion } });
  }
  return (
    <FormDialog
      title={stored ? `A new value for ${stored.Key}` : "New secret"}
      action="Set secret"
      draft={draft}
      write={put}
      onClose={onClose}
      onSubmit={submit}
    >
      {!stored && <TextInput data-autofocus label="Key" required placeholder="mail.token" autoComplete="off" {...draft.input("Key")} />}
      {/* A password input would drop the line breaks of a pasted certificate. */}
      <Textarea
        data-autofocus
        label="Value"
        required
        rows={3}
        autoComplete="off"
        spellCheck={false}
        classNames={{ input: shown ? undefined : classes.masked }}
        description={
          Value === Value.trim() ? "Nobody can read it here again." : "It begins or ends with a space or a line break, which is stored too."
        }
        {...draft.input("Value")}
      />
      <Checkbox label="Show what I type" checked={shown} onChange={(event) => setShown(event.currentTarget.checked)} />
      <TextInput label="Description" {...draft.input("Description")} />
    </FormDialog>
  );
}
