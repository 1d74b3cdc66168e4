import { createContext, use, useEffect, useId } from "react";

/** The reasons for which a form cannot be sent yet, by the input that gives each. */
export const Holds = createContext<Map<string, string> | null>(null);

/** Keeps the form from being sent while an input has something that its value lacks, such as a file on its way. */
export function useHold(reason: string | false) {
  const holds = use(Holds);
  const id = useId();
  useEffect(() => {
    if (reason) holds?.set(id, reason);
    return () => void holds?.delete(id);
  }, [holds, id, reason]);
}
