import { Text, Textarea, TextInput } from "@mantine/core";
import { Variable } from "lucide-react";
import { call, type Item, useRead, useWrite } from "@/api";
import { paths, withQuery } from "@/paths";
import { confirm } from "@/ui/confirm";
import { EmptyState } from "@/ui/EmptyState";
import { Loaded } from "@/ui/Loading";
import { RowsTable } from "@/ui/PagedTable";
import { useUrlState } from "@/ui/useUrlState";
import { ActionMenu } from "../parts/ActionMenu";
import { Mono } from "../parts/Code";
import { FormDialog } from "../parts/FormDialog";
import { matches } from "../parts/matches";
import { useDraft } from "../parts/useDraft";

export function Variables({ search, adding, onAdded }: { search: string; adding: boolean; onAdded: () => void }) {
  const [editing, setEditing] = useUrlState("edit", "");
  const variables = useRead("variables.list", {});
  const remove = (key: string) =>
    confirm({
      title: `Delete ${key}?`,
      message: "Functions that read it will no longer find it.",
      action: "Delete",
      danger: true,
      run: () => call("variables.delete", { key }),
    });
  return (
    <Loaded query={variables}>
      {({ Items }) => (
        <>
          <RowsTable
            label="Variables"
            rows={Items.filter(({ Key, Value }) => matches(search, Key, Value))}
            rowKey={({ Key = "" }) => Key}
            rowLink={({ Key }) => withQuery(paths.operate.secrets(), { tab: "variables", search, edit: Key })}
            empty={
              <EmptyState icon={Variable} title={search ? "No variable matches" : "No variables yet"}>
                A variable is a text that differs between installations, such as a partner's address. Functions read it with sdk.Variable.
              </EmptyState>
            }
            columns={[
              { title: "Key", cell: (variable) => variable.Key },
              {
                title: "Value",
                cell: (variable) => (
                  <Text lineClamp={2}>
                    <Mono>{variable.Value}</Mono>
                  </Text>
                ),
              },
              {
                title: "Actions",
                untitled: true,
                align: "right",
                cell: ({ Key = "" }) => (
                  <ActionMenu
                    of={Key}
                    actions={[
                      { label: "Edit", run: () => setEditing(Key) },
                      { label: "Delete", danger: true, run: () => remove(Key) },
                    ]}
                  />
                ),
              },
            ]}
          />
          {(editing || adding) && <VariableDialog name={editing} all={Items} onClose={editing ? () => setEditing("") : onAdded} />}
        </>
      )}
    </Loaded>
  );
}

function VariableDialog({ name, all, onClose }: { name: string; all: Item<"variables.list">[]; onClose: () => void }) {
  const stored = all.find(({ Key }) => Key === name);
  const draft = useDraft({ Key: name, Value: stored?.Value ?? "" });
  const set = useWrite("variables.set", { form: draft, onSuccess: onClose });
  const { Key: key, Value } = draft.values;
  function submit() {
    if (!stored && all.some(({ Key }) => Key === key)) draft.setErrors({ Key: "A variable has this key already." });
    else set.mutate({ key, body: { Value } });
  }
  return (
    <FormDialog title={stored ? name : "New variable"} action="Save" draft={draft} write={set} onClose={onClose} onSubmit={submit}>
      {!stored && <TextInput data-autofocus label="Key" required placeholder="billing.url" {...draft.input("Key")} />}
      <Textarea
        data-autofocus
        label="Value"
        rows={3}
        resize="vertical"
        description="Configurators and the audit trail see it. Keep a password in a secret."
        {...draft.input("Value")}
      />
    </FormDialog>
  );
}
