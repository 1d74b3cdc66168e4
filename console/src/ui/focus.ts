import { useEffect, useState } from "react";

/** A ref for a form that puts the cursor in its first input, also in a dialog. */
export function focusFirst(form: HTMLElement | null) {
  const input = form?.querySelector<HTMLElement>(
    "input:not([type=hidden], [type=file], [readonly], .mantine-SegmentedControl-input), textarea",
  );
  input?.setAttribute("data-autofocus", "");
  input?.focus({ preventScroll: true });
}

/** For a dialog that is open while it is rendered: gives the focus back to where it was before. */
export function useFocusReturn() {
  const [opener] = useState(() => document.activeElement as HTMLElement | null);
  useEffect(() => () => opener?.focus(), [opener]);
}
