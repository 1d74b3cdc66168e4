import { useState } from "react";
import { useNavigate } from "react-router";
import { hasCode, notify, problemsOf, refresh } from "@/api";
import { afterSaving } from "@/ui/useUnsavedGuard";
import type { Kind, Preview } from "./kind";
import type { Draft } from "./useDraft";

/** Saves a draft, after a review if its kind has a preview. `reveal` gets the place of the first mistake. */
export function useSave<T extends object>(kind: Kind<T>, draft: Draft<T>, stored: T | undefined, reveal: (path: string) => void) {
  const navigate = useNavigate();
  const [busy, setBusy] = useState(false);
  const [preview, setPreview] = useState<Preview>();
  const edited = draft.root.value;
  const key = stored && kind.keyOf(stored);
  const body = () => (stored && kind.prepare ? kind.prepare(edited, stored) : edited);

  async function attempt(work: () => Promise<void>) {
    setBusy(true);
    draft.refuse(undefined);
    try {
      draft.requireReadable();
      await work();
    } catch (error) {
      setPreview(undefined);
      // The newer version then shows, with a choice of what to keep.
      if (hasCode(error, "security.concurrency.staleRowVersion")) await refresh();
      else draft.refuse(error);
      const place = problemsOf(error).find(({ Field }) => Field && Field !== "RowVersion")?.Field;
      if (place) reveal(place);
      else scrollTo({ top: 0 });
    }
    setBusy(false);
  }

  async function save(allowRemoval: boolean) {
    const saved = await (key ? kind.replace(key, body(), allowRemoval) : kind.create?.(body()));
    if (!saved) return;
    await refresh();
    draft.settle(edited, saved);
    setPreview(undefined);
    notify(`${kind.titleOf(saved)} is ${key ? "saved" : "created"}.`);
    if (kind.keyOf(saved) !== key) await navigate(kind.pathOf(kind.keyOf(saved)), { ...afterSaving, replace: true });
  }

  return {
    busy,
    submit: () => void attempt(async () => (key && kind.preview ? setPreview(await kind.preview(key, body())) : save(false))),
    review: preview && {
      preview,
      onApply: (allowRemoval: boolean) => void attempt(() => save(allowRemoval)),
      onClose: () => setPreview(undefined),
    },
  };
}
