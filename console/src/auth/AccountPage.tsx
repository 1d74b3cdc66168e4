import { Badge, Button, Group, PasswordInput, Stack, Text } from "@mantine/core";
import { matchesField, useForm } from "@mantine/form";
import { notifyError, usePages, useRead, useWrite } from "@/api";
import { Avatar } from "@/people/Avatar";
import { PrincipalName } from "@/people/PrincipalName";
import { ErrorAlert } from "@/ui/ErrorAlert";
import { Page, PageSection } from "@/ui/Page";
import { startFlow } from "./providers";
import { useSession } from "./session";
import { SessionsTable } from "./SessionsTable";

export default function AccountPage() {
  const { me, name } = useSession();
  const providers = useRead("auth.providers", {}).data?.Items ?? [];
  return (
    <Page title="My account" width="narrow">
      <Stack gap={36}>
        <Group wrap="nowrap">
          <Avatar name={name} size={52} />
          <Stack gap={4}>
            <Text fz="lg" fw={600}>
              {name}
            </Text>
            <Group gap={6}>
              <Text c="dimmed" mr={4}>
                {me.Email ?? me.UserName}
              </Text>
              {me.RoleIds?.filter((id) => id !== "everyone").map((id) => (
                <Badge key={id}>
                  <PrincipalName kind="roles" id={id} />
                </Badge>
              ))}
            </Group>
          </Stack>
        </Group>
        <PageSection
          title="Password"
          description={me.Identity ? `You sign in through ${me.Identity.Issuer}.` : "Changing it ends your other sessions."}
        >
          {me.HasPassword && <PasswordForm />}
        </PageSection>
        {me.HasPassword && providers.length > 0 && (
          <PageSection title="Single sign-on" description="A link to a provider takes the place of your password.">
            <Group gap="xs">
              {providers.map(({ Key, DisplayName }) => (
                <Button key={Key} variant="default" onClick={() => void startFlow(Key, "link").catch(notifyError)}>
                  Link {DisplayName || Key}
                </Button>
              ))}
            </Group>
          </PageSection>
        )}
        <PageSection title="Sessions" description="Where you are signed in.">
          <Sessions />
        </PageSection>
      </Stack>
    </Page>
  );
}

function PasswordForm() {
  const form = useForm({
    initialValues: { CurrentPassword: "", NewPassword: "", repeated: "" },
    validate: { repeated: matchesField("NewPassword", "The two passwords differ.") },
  });
  const change = useWrite("auth.changePassword", { form, done: "Your password is changed.", onSuccess: form.reset });
  return (
    <form onSubmit={form.onSubmit(({ CurrentPassword, NewPassword }) => change.mutate({ body: { CurrentPassword, NewPassword } }))}>
      <Stack maw={340} gap="sm">
        <ErrorAlert error={change.error} besides={form} />
        <PasswordInput
          label="Current password"
          autoComplete="current-password"
          required
          withAsterisk={false}
          {...form.getInputProps("CurrentPassword")}
        />
        <PasswordInput
          label="New password"
          autoComplete="new-password"
          required
          withAsterisk={false}
          {...form.getInputProps("NewPassword")}
        />
        <PasswordInput label="Repeat it" autoComplete="new-password" required withAsterisk={false} {...form.getInputProps("repeated")} />
        <Group>
          <Button type="submit" variant="default" loading={change.isPending}>
            Change password
          </Button>
        </Group>
      </Stack>
    </form>
  );
}

function Sessions() {
  const end = useWrite("auth.endSession", { done: "The session is ended." });
  return <SessionsTable list={usePages("auth.sessions", {})} onEnd={(token) => end.mutate({ token })} />;
}
