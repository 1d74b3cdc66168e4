import { Button, PasswordInput, Text } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useLoaderData } from "react-router";
import { call, useWrite } from "@/api";
import { keepCredential } from "@/api/credential";
import { paths } from "@/paths";
import { ErrorAlert } from "@/ui/ErrorAlert";
import { Loading } from "@/ui/Loading";
import { Doorway } from "./Doorway";
import { endFlow, returningFlow } from "./providers";

/** A code works once, so the route's loader sends it, and no effect. */
export async function loader(): Promise<{ linking?: ReturnType<typeof returningFlow>; error?: unknown }> {
  try {
    const flow = returningFlow();
    if (flow.purpose === "link") return { linking: flow };
    const session = await call("auth.finishProvider", { key: flow.key, body: flow.proof });
    keepCredential({ token: session.AccessToken, userId: session.UserId });
    endFlow(flow);
    return {};
  } catch (error) {
    return { error };
  }
}

export function Component() {
  const { linking, error } = useLoaderData<typeof loader>();
  const [Password, setPassword] = useInputState("");
  const link = useWrite("auth.linkProvider", { inline: true, onSuccess: () => linking && endFlow(linking) });
  if (!linking && !error) return <Loading />;
  return (
    <Doorway title={linking ? "Link your account" : "You are not signed in"}>
      <ErrorAlert error={error ?? link.error} />
      {linking && (
        <form
          onSubmit={(event) => {
            event.preventDefault();
            link.mutate({ key: linking.key, body: { ...linking.proof, Password } });
          }}
        >
          <Text c="dimmed">From now on you will sign in through the provider, and your password will no longer work.</Text>
          <PasswordInput
            my="md"
            label="Your password here"
            autoComplete="current-password"
            required
            value={Password}
            onChange={setPassword}
          />
          <Button type="submit" fullWidth loading={link.isPending}>
            Link account
          </Button>
        </form>
      )}
      <Button component="a" href={paths.home} variant="default">
        Back to Purlin
      </Button>
    </Doorway>
  );
}
