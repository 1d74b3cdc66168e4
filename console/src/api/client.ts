import { notifications } from "@mantine/notifications";
import { currentToken, expire } from "./credential";
import { ApiError, type Arguments, hasCode, type Name, openEnvelope, requestOf, type Result } from "./protocol";
import { newId } from "./uuid";

const retryDelays = [300, 1000, 3000];

export const unreachable = () =>
  new ApiError(0, [{ Code: "console.unreachable", Message: "The host does not answer. Check your connection." }]);

/** Gives the data of an answer to a request with this token, shows its warnings, and notices the end of the session. */
export function receive(status: number, text: string, token: string | undefined) {
  try {
    const { Data, Warnings = [] } = openEnvelope(status, text);
    for (const { Code, Message } of Warnings) notifications.show({ id: Code + Message, color: "yellow", message: Message });
    return Data;
  } catch (error) {
    if (hasCode(error, "auth.invalidToken")) expire(token);
    throw error;
  }
}

/** Sends a request once. It gives the answer of a success unread, and throws an ApiError for anything else. */
export async function send<N extends Name>(
  name: N,
  args: Arguments<N>,
  init: { headers?: Record<string, string>; signal?: AbortSignal; content?: Blob } = {},
) {
  const { method, url, body } = requestOf(name, args);
  const token = currentToken();
  const headers = {
    ...(token && { Authorization: `Bearer ${token}` }),
    ...(body && { "Content-Type": "application/json" }),
    ...init.headers,
  };
  const answer = await fetch(url, { method, body: init.content ?? body, headers, signal: init.signal }).catch(() => {
    init.signal?.throwIfAborted();
    throw unreachable();
  });
  if (!answer.ok) receive(answer.status, await answer.text(), token);
  return answer;
}

/** The keys of the writes whose outcome is unknown, by request. Pressing the button again then cannot write twice. */
const unsettled = new Map<string, string>();

/** Runs attempts at a write under one operation key, until one has a certain outcome. */
export async function withKey<T>(request: string, attempt: (key: string) => Promise<T>): Promise<T> {
  const key = unsettled.get(request) ?? newId();
  unsettled.delete(request);
  for (let tries = 0; ; tries++) {
    try {
      return await attempt(key);
    } catch (error) {
      if (!(error instanceof ApiError && error.transient)) throw error;
      if (tries === retryDelays.length || error.status === 504) {
        unsettled.set(request, key);
        throw error;
      }
      await new Promise((resolve) => setTimeout(resolve, retryDelays[tries]));
    }
  }
}

/** Calls an operation, and gives its data. */
export function call<N extends Name>(name: N, args: Arguments<N>, signal?: AbortSignal): Promise<Result<N>> {
  async function attempt(key?: string) {
    const answer = await send(name, args, { signal, headers: key ? { "Idempotency-Key": key } : {} });
    const text = await answer.text().catch(() => Promise.reject(unreachable()));
    return receive(answer.status, text, undefined) as Result<N>;
  }
  const { method, url, body, takesKey } = requestOf(name, args);
  return takesKey ? withKey(`${method} ${url} ${body}`, attempt) : attempt();
}
