import type { Item } from "@/api";
import { humanize } from "@/format/labels";
import { paths } from "@/paths";
import { PrincipalName } from "@/people/PrincipalName";
import { TextLink } from "../parts/TextLink";

export type Entry = Item<"audit.list">;

const resourceName = (resource: string) => (resource === "apiKey" ? "API key" : humanize(resource));

/** The resources to filter by. An address may name any other. */
export const resources = [
  "user",
  "role",
  "group",
  "session",
  "apiKey",
  "identityProvider",
  "secret",
  "variable",
  "settings",
  "masterKey",
  "definition",
  "responsibility",
  "build",
  "revision",
  "schedule",
  "webhook",
  "job",
  "saga",
  "import",
  "export",
  "file",
].map((value) => ({ value, label: resourceName(value) }));

/** Makes words of a kind: "user.ResetPassword" gives "User: reset password". */
export function titleOf({ Kind }: Pick<Entry, "Kind">) {
  const [resource = "", ...verb] = Kind.split(".");
  return `${resourceName(resource)}: ${humanize(verb.join(" ")).toLowerCase()}`;
}

const principals = new Map<string, "users" | "roles" | "groups">([
  ["user", "users"],
  ["session", "users"],
  ["apiKey", "users"],
  ["role", "roles"],
  ["group", "groups"],
]);

/** What an entry is about, by name where it has one. */
export function Subject({ entry: { Kind, Context, Detail } }: { entry: Entry }) {
  const kind = principals.get(Kind.split(".")[0] ?? "");
  if (!kind) {
    const key = (Detail as { Key?: unknown } | null | undefined)?.Key;
    return typeof key === "string" ? key : Context;
  }
  const name = <PrincipalName kind={kind} id={Context} />;
  return Kind.endsWith(".Delete") ? name : <TextLink to={paths.operate[kind](Context)}>{name}</TextLink>;
}
