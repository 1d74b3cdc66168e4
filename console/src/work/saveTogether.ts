import type { SyntheticEvent } from "react";
import { ApiError, problemsOf } from "@/api";
import type { ValuesFormState } from "@/fields";

/**
 * Makes the handler that saves several forms in one request. Each comes with its errorPrefix, and gets the errors of its own
 * fields. The first also gets those of nobody's.
 */
export function saveTogether(forms: [form: ValuesFormState, errorPrefix?: string][], save: () => Promise<unknown>) {
  function ownerOf(at: string) {
    const place = forms.findIndex(
      ([{ fields }, prefix = ""]) => at.startsWith(prefix) && fields.some(({ Key }) => Key === at.slice(prefix.length).split(/[.[]/)[0]),
    );
    return Math.max(place, 0);
  }
  return (event?: SyntheticEvent) => {
    event?.preventDefault();
    if (forms.some(([form]) => form.saving)) return;
    const held = forms.some(([form]) => form.holds.size > 0);
    const saving = held ? Promise.reject(new ApiError(422, [])) : save();
    saving.catch(() => undefined); // A form that is held says so itself, and does not wait for this.
    for (const [place, [form]] of forms.entries()) {
      form.onSubmit(() =>
        saving.catch((error: unknown) => {
          throw new ApiError(
            422,
            problemsOf(error).filter(({ Field = "" }) => ownerOf(Field) === place),
          );
        }),
      )(event);
    }
  };
}
