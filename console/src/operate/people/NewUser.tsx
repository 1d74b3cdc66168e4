import { SimpleGrid, Text, TextInput } from "@mantine/core";
import { useNavigate } from "react-router";
import { useWrite } from "@/api";
import { paths } from "@/paths";
import { PrincipalsPicker } from "@/people/PrincipalPicker";
import { afterSaving } from "@/ui/useUnsavedGuard";
import { FormDialog } from "../parts/FormDialog";
import { useDraft } from "../parts/useDraft";
import { Views } from "../parts/Views";
import { NewPassword } from "./NewPassword";
import type { User } from "./UsersTable";

export function NewUser({ kind, onKind, onClose }: { kind: User["Kind"]; onKind: (kind: string) => void; onClose: () => void }) {
  const navigate = useNavigate();
  const draft = useDraft({
    UserName: "",
    DisplayName: "",
    Email: "",
    Password: "",
    Id: "",
    RoleIds: [] as string[],
    GroupIds: [] as string[],
  });
  const create = useWrite("users.create", {
    form: draft,
    onSuccess: ({ Id }) => navigate(paths.operate.users(Id), { ...afterSaving, replace: true }),
  });
  const person = kind === "Person";
  return (
    <FormDialog
      title="New user"
      action="Create user"
      size="lg"
      draft={draft}
      write={create}
      onClose={onClose}
      onSubmit={() => create.mutate({ body: { ...draft.values, Kind: kind, ...(!person && { Email: "", Password: "" }) } })}
    >
      <Views label="Kind" views={{ Person: "A person", Service: "A service" }} value={kind} onChange={onKind} />
      {!person && (
        <Text c="dimmed">A service is a program. It has roles and groups as a person does, and API keys instead of a password.</Text>
      )}
      <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
        <TextInput data-autofocus label="User name" required autoComplete="off" {...draft.input("UserName")} />
        <TextInput label="Display name" {...draft.input("DisplayName")} />
      </SimpleGrid>
      {person && <TextInput label="Email" inputMode="email" autoComplete="off" {...draft.input("Email")} />}
      {person && (
        <NewPassword
          label="Password"
          description="At least 8 characters. Leave it empty for someone who will sign in through a provider."
          {...draft.input("Password")}
        />
      )}
      <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
        <PrincipalsPicker kind="roles" label="Roles" {...draft.input("RoleIds")} />
        <PrincipalsPicker kind="groups" label="Groups" {...draft.input("GroupIds")} />
      </SimpleGrid>
      <TextInput
        label="Id"
        placeholder="Made for you"
        description="Choose one to match another system's. It never changes."
        {...draft.input("Id")}
      />
    </FormDialog>
  );
}
