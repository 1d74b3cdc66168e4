import { useCallback, useMemo } from "react";
import { useLocation, useNavigate } from "react-router";
import { parseJson } from "@/api";

const write = (value: unknown) => (typeof value === "string" ? value : JSON.stringify(value));

function read(text: string | null, fallback: unknown) {
  if (text === null || typeof fallback === "string") return text ?? fallback;
  try {
    const value = parseJson(text);
    return value !== null && typeof value === typeof fallback && Array.isArray(value) === Array.isArray(fallback) ? value : fallback;
  } catch {
    return fallback; // Someone cut or edited the address.
  }
}

/**
 * State in one member of the address's query: a string as it is, anything else as JSON, and the fallback not at all.
 * The address changes a moment later, so an input keeps its own text, as SearchInput does.
 */
export function useUrlState(name: string, fallback: string): [string, (value: string) => void];
export function useUrlState<T>(name: string, fallback: T): [T, (value: T) => void];
export function useUrlState(name: string, fallback: unknown) {
  const navigate = useNavigate();
  const text = new URLSearchParams(useLocation().search).get(name);
  const fallbackJson = JSON.stringify(fallback);
  const value = useMemo(() => read(text, JSON.parse(fallbackJson)), [text, fallbackJson]);
  const set = useCallback(
    (next: unknown) => {
      const query = new URLSearchParams(location.search); // The window's own, which has the changes made just before this one.
      if (JSON.stringify(next) === fallbackJson) query.delete(name);
      else query.set(name, write(next));
      void navigate({ pathname: location.pathname, search: query.toString() }, { replace: true, preventScrollReset: true });
    },
    [name, fallbackJson, navigate],
  );
  return [value, set];
}
