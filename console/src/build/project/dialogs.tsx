import { Button, Group, Modal, Radio, Select, Stack, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { type ReactNode, useState } from "react";
import { notify, useRead } from "@/api";
import { addFunction, type Files, handlesIn, templates } from "./templates";

interface DialogProps {
  files: Files;
  /** Gets all the files, and the one to show. */
  onDone: (files: Files, shown: string) => void;
  onClose: () => void;
}

function Dialog({
  title,
  action,
  ready,
  onSubmit,
  onClose,
  children,
}: {
  title: string;
  action: string;
  ready: boolean;
  onSubmit: () => void;
  onClose: () => void;
  children: ReactNode;
}) {
  return (
    <Modal opened title={title} onClose={onClose}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          onSubmit();
        }}
      >
        <Stack>
          {children}
          <Group justify="end" gap="xs">
            <Button variant="default" onClick={onClose}>
              Cancel
            </Button>
            <Button type="submit" disabled={!ready}>
              {action}
            </Button>
          </Group>
        </Stack>
      </form>
    </Modal>
  );
}

export function NewFunction({ files, onDone, onClose }: DialogProps) {
  const handles = handlesIn(useRead("project.surface", {}).data?.Schema ?? "");
  const [kind, setKind] = useState<keyof typeof templates>("Validation");
  const [chosen, choose] = useState<string | null>(null);
  const [key, setKey] = useInputState("");
  const template = templates[kind];
  const on = handles.find((handle) => handle.key === chosen) ?? handles[0];
  function add() {
    const added = addFunction(files, template, key.trim(), on);
    if (added.unserved) notify(`Add ${added.unserved} to your call of sdk.Serve.`);
    onDone(added.files, added.file);
  }
  return (
    <Dialog
      title="New function"
      action="Add"
      ready={key.trim() !== "" && (!template.bound || Boolean(on))}
      onSubmit={add}
      onClose={onClose}
    >
      <Radio.Group aria-label="Kind" value={kind} onChange={setKind}>
        <Stack gap="xs">
          {Object.entries(templates).map(([value, { label, about }]) => (
            <Radio key={value} value={value} label={label} description={about} />
          ))}
        </Stack>
      </Radio.Group>
      {template.bound && (
        <Select
          label="Record type"
          placeholder="Define a record type first"
          allowDeselect={false}
          data={handles.map((handle) => handle.key)}
          value={on?.key ?? null}
          onChange={choose}
        />
      )}
      <TextInput data-autofocus label="Key" description="Such as order.limit." autoComplete="off" value={key} onChange={setKey} />
    </Dialog>
  );
}

/** Names a new file, or gives the one in `from` another name. */
export function NameFile({ files, from, onDone, onClose }: DialogProps & { from?: string }) {
  const [typed, setName] = useInputState(from ?? "");
  const name = typed.trim();
  const taken = name !== from && Object.hasOwn(files, name) && files[name] !== undefined;
  const blank = name.endsWith(".go") ? `package ${name.split("/").at(-2) ?? "main"}\n` : "";
  const done = () => onDone(from ? { ...files, [from]: undefined, [name]: files[from] } : { ...files, [name]: blank }, name);
  return (
    <Dialog
      title={from ? `Rename ${from}` : "New file"}
      action={from ? "Rename" : "Add"}
      ready={name !== "" && !taken}
      onSubmit={done}
      onClose={onClose}
    >
      <TextInput
        data-autofocus
        label="Path"
        description="Such as orders.go or pricing/rates.go."
        autoComplete="off"
        error={taken && "Another file has this path."}
        value={typed}
        onChange={setName}
      />
    </Dialog>
  );
}
