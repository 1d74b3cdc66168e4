// The two halves of a visit to an identity provider. The tab keeps the flow between them.
import { call } from "@/api";
import { paths } from "@/paths";

interface Flow {
  key: string;
  Flow: string;
  /** Whether it signs in, or links the user who is signed in. */
  purpose: "finish" | "link";
  returnTo: string;
}

const storageKey = "purlin.flow";

export async function startFlow(key: string, purpose: Flow["purpose"]) {
  const { AuthorizationUrl, Flow } = await call("auth.startProvider", { key, body: { RedirectUri: location.origin + paths.signedIn } });
  sessionStorage.setItem(storageKey, JSON.stringify({ key, Flow, purpose, returnTo: location.href } satisfies Flow));
  location.assign(AuthorizationUrl);
}

/** Reads what the provider sent the browser back with. It throws if that is a refusal. */
export function returningFlow() {
  const flow = JSON.parse(sessionStorage.getItem(storageKey) ?? "null") as Flow | null;
  const query = new URLSearchParams(location.search);
  const Code = query.get("code");
  if (!flow) throw new Error("This sign-in did not begin in this tab. Start it again.");
  if (!Code) throw new Error(`The provider refused: ${query.get("error_description") ?? query.get("error") ?? "it gave no reason"}.`);
  return { ...flow, proof: { Flow: flow.Flow, Code, State: query.get("state") ?? "", Issuer: query.get("iss") ?? "" } };
}

export function endFlow({ returnTo }: Flow) {
  sessionStorage.removeItem(storageKey);
  location.replace(returnTo);
}
