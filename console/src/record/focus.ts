/** A ref for a form that puts the cursor in its first input, also in a dialog. */
export function focusFirst(form: HTMLElement | null) {
  const input = form?.querySelector<HTMLElement>("input:not([type=hidden], [type=file]), textarea");
  input?.setAttribute("data-autofocus", "");
  input?.focus({ preventScroll: true });
}
