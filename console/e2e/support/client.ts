import type { BrowserContext } from "@playwright/test";
import { type Arguments, type Name, type Result, requestOf, unwrap } from "../../src/api/protocol.ts";
import { password } from "./host.ts";

export type Client = Awaited<ReturnType<typeof connect>>;

/** Signs in to a host as a user of the demo, to make the console's typed calls from Node. */
export async function connect(url: string, user: string) {
  const headers: Record<string, string> = {};
  async function call<N extends Name>(name: N, args: Arguments<N>, content?: Blob): Promise<Result<N>> {
    const request = requestOf(name, args);
    const answer = await fetch(url + request.url, { method: request.method, headers, body: content ?? request.body });
    return unwrap(answer.status, await answer.text()) as Result<N>;
  }
  const { AccessToken: token, UserId: userId } = await call("auth.login", { body: { UserNameOrEmail: user, Password: password } });
  headers.Authorization = `Bearer ${token}`;
  return {
    call,
    token,
    /** Gives a browser this session. */
    lendTo: (browser: BrowserContext) =>
      browser.addInitScript((stored) => localStorage.setItem("purlin.credential", stored), JSON.stringify({ token, userId })),
  };
}
