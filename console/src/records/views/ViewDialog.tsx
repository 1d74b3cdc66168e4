import { Checkbox, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { hasCode, problemsOf, refresh } from "@/api";
import { useSession } from "@/auth/session";
import { ErrorAlert } from "@/ui/ErrorAlert";
import { FormDialog } from "@/ui/FormDialog";
import type { SavedView } from "../list/state";

interface ViewDialogProps {
  /** Missing for a new one. */
  view?: SavedView;
  save: (named: { Name: string; Shared: boolean }) => Promise<void>;
  onClose: () => void;
}

/** Asks for a view's name, and whom it is for. */
export function ViewDialog({ view, save, onClose }: ViewDialogProps) {
  const { isConfigurator } = useSession();
  const [Name, setName] = useInputState(view?.Name ?? "");
  const [Shared, setShared] = useInputState(view?.Shared ?? false);
  const { mutate, isPending, error } = useMutation({
    mutationFn: () => save({ Name, Shared }),
    onSettled: () => refresh(["views"]),
    onSuccess: onClose,
  });
  const ofName = error && (hasCode(error, "views.nameTaken") || problemsOf(error)[0]?.Field === "Name");
  return (
    <FormDialog
      title={view ? "Edit the view" : "Save as a new view"}
      action="Save"
      busy={isPending}
      onSubmit={() => mutate()}
      onClose={onClose}
    >
      <TextInput
        label="Name"
        description={view ? undefined : "It keeps the search, the filter, the order and the columns."}
        maxLength={100}
        value={Name}
        onChange={setName}
        error={ofName && error.message}
      />
      {isConfigurator && (
        <Checkbox
          label="Share with everyone who may see these records"
          description="Nobody is shown a field that is hidden from them, or a view that filters by one."
          checked={Shared}
          onChange={setShared}
        />
      )}
      {!ofName && <ErrorAlert error={error} />}
    </FormDialog>
  );
}
