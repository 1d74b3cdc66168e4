import { TextInput } from "@mantine/core";
import { useNavigate } from "react-router";
import { useWrite } from "@/api";
import { paths } from "@/paths";
import { afterSaving } from "@/ui/useUnsavedGuard";
import { FormDialog } from "../parts/FormDialog";
import { useDraft } from "../parts/useDraft";

const idOf = (name: string) =>
  name
    .normalize("NFKD")
    .toLowerCase()
    .replaceAll(/\p{M}/gu, "")
    .match(/[a-z\d]+/g)
    ?.join("_") ?? "";

/** Makes a role or a group. Its id follows its name, unless one is typed. */
export function NewNamed({ noun, onClose }: { noun: "role" | "group"; onClose: () => void }) {
  const navigate = useNavigate();
  const draft = useDraft({ Name: "", Id: "" });
  const create = useWrite(`${noun}s.create`, {
    form: draft,
    onSuccess: ({ Id }) => navigate(paths.operate[`${noun}s`](Id), { ...afterSaving, replace: true }),
  });
  const { Name, Id } = draft.values;
  return (
    <FormDialog
      title={`New ${noun}`}
      action={`Create ${noun}`}
      draft={draft}
      write={create}
      onClose={onClose}
      onSubmit={() => create.mutate({ body: { Name, Id: Id || idOf(Name) } })}
    >
      <TextInput data-autofocus label="Name" required {...draft.input("Name")} />
      <TextInput
        label="Id"
        placeholder={idOf(Name) || "Made for you"}
        description="Access statements and code name it by this. It never changes."
        {...draft.input("Id")}
      />
    </FormDialog>
  );
}
