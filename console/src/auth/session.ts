import { createContext, use, useMemo } from "react";
import { type Action, call, hasCode, notifyError, type RecordType, type Result, useRead } from "@/api";
import { keepCredential } from "@/api/credential";
import { createFormat } from "@/format/format";

function createSession(me: Result<"auth.me">, formats: Result<"settings.formats">, recordTypes: RecordType[]) {
  const hasRole = (...roles: string[]) => roles.some((role) => me.RoleIds?.includes(role));
  const isAdmin = hasRole("owner", "admin");
  return {
    me,
    name: me.DisplayName || me.UserName,
    /** The definitions that the user may use. */
    recordTypes,
    format: createFormat(formats),
    /** An owner or an administrator. */
    isAdmin,
    /** Either of those, or a configurator. */
    isConfigurator: isAdmin || hasRole("configurator"),
    /** Whether the user holds one of these permissions. */
    holds: (...permissions: string[]) => isAdmin || permissions.some((permission) => me.Permissions?.includes(permission)),
    /** Whether the user may do this with at least some records of a definition. */
    may: (action: Action, key: string | undefined) => recordTypes.some((type) => type.Key === key && type.Actions?.includes(action)),
    /** Changes whenever the above would answer differently. */
    stamp: JSON.stringify([me.RoleIds, me.Permissions, recordTypes]),
  };
}

/** Who is signed in, and what they may use. It decides what is shown; the host decides what is allowed. */
export type Session = ReturnType<typeof createSession>;

export const SessionContext = createContext<Session | null>(null);

export function useSession() {
  const session = use(SessionContext);
  if (!session) throw new Error("Nobody is signed in.");
  return session;
}

/** Writes dates and numbers as the workspace does. */
export const useFormat = () => useSession().format;

export function useLoadedSession(signedIn: boolean) {
  const args = {};
  const me = useRead("auth.me", args, { paused: !signedIn });
  const formats = useRead("settings.formats", args, { paused: !signedIn });
  const types = useRead("records.types", args, { paused: !signedIn });
  const session = useMemo(
    () => me.data && formats.data && types.data && createSession(me.data, formats.data, types.data.Items),
    [me.data, formats.data, types.data],
  );
  return { session, error: me.error ?? formats.error ?? types.error };
}

export function signOut() {
  call("auth.logout", {}).then(
    () => keepCredential({}),
    (error: unknown) => (hasCode(error, "auth.invalidToken") ? keepCredential({}) : notifyError(error)),
  );
}
