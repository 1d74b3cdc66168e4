import { Badge, Button, Group, TagsInput, Text, TextInput } from "@mantine/core";
import { call, type Item, useRead, useWrite } from "@/api";
import { useFormat } from "@/auth/session";
import { confirm } from "@/ui/confirm";
import { Loaded } from "@/ui/Loading";
import { PageSection } from "@/ui/Page";
import { RowsTable } from "@/ui/PagedTable";
import { useUrlState } from "@/ui/useUrlState";
import { ActionMenu } from "../parts/ActionMenu";
import { Facts } from "../parts/Facts";
import { FormDialog } from "../parts/FormDialog";
import { useDraft } from "../parts/useDraft";

type Rule = Item<"file-types.list">;

export function FileTypes() {
  const format = useFormat();
  const [editing, setEditing] = useUrlState("edit", "");
  const [adding, setAdding] = useUrlState<boolean>("new", false);
  const capabilities = useRead("uploads.capabilities", {});
  const own = useRead("file-types.list", {}).data?.Items;
  const isOwn = (key: string) => Boolean(own?.some(({ Key }) => Key === key));
  const remove = (key: string) =>
    confirm({
      title: `Delete the rule ${key}?`,
      message: "Stored files stay. A built-in rule of this key applies again.",
      action: "Delete",
      danger: true,
      run: () => call("file-types.delete", { key }),
    });
  return (
    <Loaded query={capabilities}>
      {({ FileTypeRules: rules = [], MaxFileSize, Storage }) => (
        <>
          <PageSection title="Uploads" description="The operator sets these when starting the host.">
            <Facts of={{ "Largest file": format.bytes(MaxFileSize), "Stored in": Storage }} />
          </PageSection>
          <PageSection
            title="Types of file"
            description="A file is taken if one rule has both its extension and its media type."
            actions={
              <Button variant="default" onClick={() => setAdding(true)}>
                New rule
              </Button>
            }
          >
            <RowsTable
              label="Types of file"
              rows={rules}
              rowKey={({ Key = "" }) => Key}
              columns={[
                {
                  title: "Rule",
                  width: 170,
                  cell: ({ Key = "" }) => (
                    <Group gap={6}>
                      <Text fw={500}>{Key}</Text>
                      {own && !isOwn(Key) && <Badge>Built in</Badge>}
                    </Group>
                  ),
                },
                {
                  title: "Extensions",
                  cell: ({ Extensions = [] }) => (
                    <Text lineClamp={2}>{Extensions.map((extension) => extension || "(none)").join(", ")}</Text>
                  ),
                },
                {
                  title: "Media types",
                  wideOnly: true,
                  width: 240,
                  cell: ({ MediaTypes = [] }) => (
                    <Text c="dimmed" lineClamp={2}>
                      {MediaTypes.join(", ") || "None: refused"}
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
                        { label: isOwn(Key) ? "Edit" : "Replace", run: () => setEditing(Key) },
                        isOwn(Key) && { label: "Delete", danger: true, run: () => remove(Key) },
                      ]}
                    />
                  ),
                },
              ]}
            />
          </PageSection>
          {(adding || editing) && <RuleDialog rules={rules} name={editing} onClose={() => (editing ? setEditing("") : setAdding(false))} />}
        </>
      )}
    </Loaded>
  );
}

function RuleDialog({ rules, name, onClose }: { rules: Rule[]; name: string; onClose: () => void }) {
  const stored = rules.find(({ Key }) => Key === name);
  const draft = useDraft({ Key: name, Extensions: stored?.Extensions ?? [], MediaTypes: stored ? (stored.MediaTypes ?? []) : ["*"] });
  const put = useWrite("file-types.put", { form: draft, onSuccess: onClose });
  const { Key: key, Extensions, MediaTypes } = draft.values;
  function submit() {
    if (!stored && rules.some(({ Key }) => Key === key)) draft.setErrors({ Key: "A rule has this key already." });
    else
      put.mutate({ key, body: { Extensions: Extensions.map((extension) => extension.replace(/^\*?\./, "").toLowerCase()), MediaTypes } });
  }
  return (
    <FormDialog
      title={stored ? `The rule ${name}` : "New rule"}
      action="Save"
      size="lg"
      draft={draft}
      write={put}
      onClose={onClose}
      onSubmit={submit}
    >
      {!stored && <TextInput data-autofocus label="Key" required placeholder="macros" {...draft.input("Key")} />}
      <TagsInput
        label="Extensions"
        splitChars={[",", " "]}
        description="Such as xlsm or tar.gz. * stands for any that no rule names."
        {...draft.input("Extensions")}
      />
      <TagsInput
        label="Media types"
        splitChars={[",", " "]}
        description="Such as image/png, application/* or *. With none, these extensions are refused."
        {...draft.input("MediaTypes")}
      />
    </FormDialog>
  );
}
