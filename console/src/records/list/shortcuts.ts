/** Keeps a shortcut of the page from firing while the keyboard is in a dialog, a menu or the filter. */
export const unlessInDialog = (run: () => unknown) => (event: KeyboardEvent) => {
  if (!(event.target instanceof Element && event.target.closest("[role=dialog], [role=menu], form"))) run();
};
