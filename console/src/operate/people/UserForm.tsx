import { SimpleGrid, Stack, TextInput } from "@mantine/core";
import { call } from "@/api";
import { PrincipalsPicker } from "@/people/PrincipalPicker";
import { PageSection } from "@/ui/Page";
import { DraftForm } from "../parts/DraftForm";
import { useDraft } from "../parts/useDraft";
import { NotesInput } from "./NotesInput";
import { givenRoles, type User } from "./UsersTable";

export function UserForm({ user, readOnly }: { user: User; readOnly: boolean }) {
  const draft = useDraft({
    UserName: user.UserName,
    DisplayName: user.DisplayName,
    Email: user.Email ?? "",
    RoleIds: givenRoles(user),
    GroupIds: user.GroupIds ?? [],
    ExtendedData: Object.entries(user.ExtendedData ?? {}),
  });
  const { ExtendedData, ...changes } = draft.changes;
  const save = () =>
    call("users.update", {
      id: user.Id,
      body: { RowVersion: user.RowVersion, ...changes, ExtendedData: ExtendedData && Object.fromEntries(ExtendedData) },
    });
  const disabled = Boolean(user.Identity);
  return (
    <DraftForm draft={draft} save={save} readOnly={readOnly}>
      <PageSection title="Profile" description={disabled ? "The identity provider keeps the names and the address up to date." : undefined}>
        <Stack gap="sm">
          <SimpleGrid cols={{ base: 1, xs: user.Kind === "Person" ? 3 : 2 }} spacing="sm">
            <TextInput label="User name" required disabled={disabled} {...draft.input("UserName")} />
            <TextInput label="Display name" disabled={disabled} {...draft.input("DisplayName")} />
            {user.Kind === "Person" && <TextInput label="Email" inputMode="email" disabled={disabled} {...draft.input("Email")} />}
          </SimpleGrid>
          <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
            <PrincipalsPicker kind="roles" label="Roles" disabled={readOnly} {...draft.input("RoleIds")} />
            <PrincipalsPicker kind="groups" label="Groups" disabled={readOnly} {...draft.input("GroupIds")} />
          </SimpleGrid>
          <NotesInput {...draft.input("ExtendedData")} />
        </Stack>
      </PageSection>
    </DraftForm>
  );
}
