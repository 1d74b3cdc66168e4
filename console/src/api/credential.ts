// The session's token, which the tabs of a browser share.
import { useSyncExternalStore } from "react";

interface Credential {
  /** Missing once the session has expired. */
  token?: string;
  userId?: string;
}

const storageKey = "purlin.credential";
const listeners = new Set<() => void>();
const stored = () => JSON.parse(localStorage.getItem(storageKey) ?? "{}") as Credential;

let current = stored();
let shownTo = current.token && current.userId;

function adopt() {
  current = stored();
  // A new page is the sure way to keep what one user saw from the next.
  if (shownTo && shownTo !== current.userId) return location.reload();
  shownTo ??= current.token && current.userId;
  for (const listener of listeners) listener();
}

addEventListener("storage", adopt);

export const currentToken = () => current.token;

export function keepCredential(credential: Credential) {
  localStorage.setItem(storageKey, JSON.stringify(credential));
  adopt();
}

/** Asks for a new sign-in, unless one has happened since this token was sent. */
export function expire(token: string | undefined) {
  if (token && token === current.token) keepCredential({ userId: current.userId });
}

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export const useToken = () => useSyncExternalStore(subscribe, currentToken);
