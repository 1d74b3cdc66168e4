import { Button, Divider, PasswordInput, Stack, Text, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { call, refresh, useRead } from "@/api";
import { keepCredential } from "@/api/credential";
import { ErrorAlert } from "@/ui/ErrorAlert";
import { Doorway } from "./Doorway";
import { startFlow } from "./providers";

async function signIn(name: string, Password: string) {
  // With the token of an earlier sign-in, the wrong guesses of others at this address do not lock this browser out.
  const device = `purlin.device.${name.trim().toLowerCase()}`;
  const session = await call("auth.login", {
    body: { UserNameOrEmail: name, Password, DeviceToken: localStorage.getItem(device) ?? undefined },
  });
  if (session.DeviceToken) localStorage.setItem(device, session.DeviceToken);
  keepCredential({ token: session.AccessToken, userId: session.UserId });
  void refresh();
}

export default function SignIn({ expired }: { expired: boolean }) {
  const [name, setName] = useInputState("");
  const [password, setPassword] = useInputState("");
  const providers = useRead("auth.providers", {}).data?.Items ?? [];
  const withPassword = useMutation({ mutationFn: () => signIn(name, password) });
  const withProvider = useMutation({ mutationFn: (key: string) => startFlow(key, "finish") });
  return (
    <Doorway title="Sign in to Purlin">
      {expired && <Text c="dimmed">Your session has ended. Sign in to go on where you were.</Text>}
      <ErrorAlert error={withPassword.error ?? withProvider.error} />
      <form
        onSubmit={(event) => {
          event.preventDefault();
          withPassword.mutate();
        }}
      >
        <Stack>
          <TextInput
            label="User name or email"
            name="username"
            autoComplete="username"
            autoCapitalize="none"
            required
            withAsterisk={false}
            value={name}
            onChange={setName}
          />
          <PasswordInput
            label="Password"
            name="password"
            autoComplete="current-password"
            required
            withAsterisk={false}
            value={password}
            onChange={setPassword}
          />
          <Button type="submit" mt={4} loading={withPassword.isPending}>
            Sign in
          </Button>
        </Stack>
      </form>
      {providers.length > 0 && <Divider label="or" />}
      {providers.map(({ Key, DisplayName }) => (
        <Button
          key={Key}
          variant="default"
          loading={withProvider.isPending && withProvider.variables === Key}
          onClick={() => withProvider.mutate(Key)}
        >
          Continue with {DisplayName || Key}
        </Button>
      ))}
    </Doorway>
  );
}
