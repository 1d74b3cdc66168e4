import { Activity, lazy, type ReactNode, Suspense } from "react";
import { refresh } from "@/api";
import { useToken } from "@/api/credential";
import { ErrorAlert } from "@/ui/ErrorAlert";
import { Loading } from "@/ui/Loading";
import { Doorway } from "./Doorway";
import { SessionContext, useLoadedSession } from "./session";

const SignIn = lazy(() => import("./SignIn"));

/** Shows the sign-in at whatever address was asked for. When a session expires, the page waits behind it with what was typed. */
export function Gate({ children }: { children: ReactNode }) {
  const signedIn = Boolean(useToken());
  const { session, error } = useLoadedSession(signedIn);
  return (
    <>
      {!signedIn && (
        <Suspense>
          <SignIn expired={Boolean(session)} />
        </Suspense>
      )}
      {signedIn &&
        !session &&
        (error ? (
          <Doorway title="Purlin cannot start">
            <ErrorAlert error={error} onRetry={() => void refresh()} />
          </Doorway>
        ) : (
          <Loading />
        ))}
      {session && (
        <SessionContext value={session}>
          <Activity mode={signedIn ? "visible" : "hidden"}>{children}</Activity>
        </SessionContext>
      )}
    </>
  );
}
