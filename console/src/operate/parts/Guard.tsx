import { useUnsavedGuard } from "@/ui/useUnsavedGuard";

/** Guards the page while it is shown. A page with several forms so has a guard only for the one with changes. */
export function Guard() {
  useUnsavedGuard(true);
  return null;
}
