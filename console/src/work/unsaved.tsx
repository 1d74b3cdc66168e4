import { createContext, type ReactNode, use, useEffect, useState } from "react";
import { useUnsavedGuard } from "@/ui/useUnsavedGuard";

const Count = createContext<(change: (count: number) => number) => void>(() => undefined);

/** Whether a form within the UnsavedScope has changes. */
export const HasUnsaved = createContext(false);

/** One guard for all the forms of a page, since the router takes no more. */
export function UnsavedScope({ children }: { children: ReactNode }) {
  const [count, setCount] = useState(0);
  useUnsavedGuard(count > 0);
  return (
    <Count value={setCount}>
      <HasUnsaved value={count > 0}>{children}</HasUnsaved>
    </Count>
  );
}

export function useUnsaved(dirty: boolean) {
  const setCount = use(Count);
  useEffect(() => {
    if (!dirty) return undefined;
    setCount((count) => count + 1);
    return () => setCount((count) => count - 1);
  }, [dirty, setCount]);
}
