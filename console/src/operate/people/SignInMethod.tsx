import { Button, Group, Select, Text, TextInput } from "@mantine/core";
import { call, useRead, useWrite } from "@/api";
import { useSession } from "@/auth/session";
import { labelOf } from "@/format/labels";
import { confirm } from "@/ui/confirm";
import { PageSection } from "@/ui/Page";
import { useUrlState } from "@/ui/useUrlState";
import { FormDialog } from "../parts/FormDialog";
import { useDraft } from "../parts/useDraft";
import { NewPassword } from "./NewPassword";
import { nameOf, type User } from "./UsersTable";

/** How a person signs in, and for administrators the ways to change that. */
export function SignInMethod({ user, mayChange }: { user: User; mayChange: boolean }) {
  const { me } = useSession();
  const [dialog, setDialog] = useUrlState("set", "");
  const providers = useRead("providers.list", mayChange ? {} : null).data?.Items ?? [];
  const issuers = [
    ...new Map(
      providers.map(({ Issuer, Key = "", DisplayName }) => [Issuer, { value: Issuer, label: labelOf({ Key, DisplayName }) }]),
    ).values(),
  ];
  const unlink = () =>
    confirm({
      title: `Unlink ${nameOf(user)}?`,
      message: "They cannot sign in until you set a password or link them again.",
      action: "Unlink",
      danger: true,
      run: () => call("users.unlink", { id: user.Id, body: { RowVersion: user.RowVersion } }),
    });
  const method = user.Identity
    ? `Through ${user.Identity.Issuer}, as ${user.Identity.Subject}.`
    : user.HasPassword
      ? "With a password."
      : "They have no password and no provider, so they cannot sign in.";
  return (
    <PageSection title="Sign-in" description={method}>
      {mayChange && (
        <Group gap="xs">
          {user.Identity ? (
            <Button variant="default" onClick={() => void unlink()}>
              Unlink
            </Button>
          ) : (
            <Button variant="default" onClick={() => setDialog("password")}>
              {user.HasPassword ? "Reset password" : "Set password"}
            </Button>
          )}
          {!user.Identity && issuers.length > 0 && user.Id !== me.Id && (
            <Button variant="default" onClick={() => setDialog("identity")}>
              Link to a provider
            </Button>
          )}
        </Group>
      )}
      {mayChange && dialog === "password" && <SetPassword user={user} onClose={() => setDialog("")} />}
      {mayChange && dialog === "identity" && <LinkIdentity user={user} issuers={issuers} onClose={() => setDialog("")} />}
    </PageSection>
  );
}

function SetPassword({ user, onClose }: { user: User; onClose: () => void }) {
  const draft = useDraft({ Password: "" });
  const set = useWrite("users.update", { form: draft, done: "The password is set.", onSuccess: onClose });
  return (
    <FormDialog
      title={`A password for ${nameOf(user)}`}
      action="Set password"
      draft={draft}
      write={set}
      onClose={onClose}
      onSubmit={() => set.mutate({ id: user.Id, body: { RowVersion: user.RowVersion, ...draft.values } })}
    >
      <Text>This signs them out everywhere. Purlin sends no mail, so pass the password on yourself.</Text>
      <NewPassword data-autofocus label="New password" required {...draft.input("Password")} />
    </FormDialog>
  );
}

function LinkIdentity({ user, issuers, onClose }: { user: User; issuers: { value: string; label: string }[]; onClose: () => void }) {
  const draft = useDraft({ Issuer: issuers[0]?.value ?? "", Subject: "" });
  const link = useWrite("users.link", { form: draft, done: "The user is linked.", onSuccess: onClose });
  return (
    <FormDialog
      title={`Link ${nameOf(user)}`}
      action="Link"
      draft={draft}
      write={link}
      onClose={onClose}
      onSubmit={() => link.mutate({ id: user.Id, body: { RowVersion: user.RowVersion, ...draft.values } })}
    >
      <Text>The link takes the place of their password, and signs them out everywhere.</Text>
      <Select
        label="Provider"
        data={issuers}
        allowDeselect={false}
        {...draft.input("Issuer")}
        onChange={(issuer) => draft.set("Issuer", issuer ?? "")}
      />
      <TextInput
        data-autofocus
        label="Subject"
        required
        description="The provider's id for them. A sign-in that finds no user shows it."
        {...draft.input("Subject")}
      />
    </FormDialog>
  );
}
