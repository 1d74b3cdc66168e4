import { call, useRead } from "@/api";
import { ErrorAlert } from "@/ui/ErrorAlert";
import { Loaded } from "@/ui/Loading";
import { PageSection } from "@/ui/Page";
import { EditValues } from "@/work/EditValues";
import { partTitles, type Task } from "../parts";

/** One of a task's two forms. */
export function Part({ task, part, editable }: { task: Task; part: "Input" | "Working"; editable: boolean }) {
  const args = { id: task.Id, part };
  const { data: form, error } = useRead("tasks.form", args);
  const stored = useRead("tasks.part", args);
  if (!form) return <ErrorAlert error={error} />;
  const title = form.DisplayName || partTitles[part];
  return (
    <PageSection title={title}>
      <Loaded query={stored}>
        {({ Values = {}, RowVersion: PartRowVersion, ReadOnly }) => (
          <EditValues
            label={title}
            editable={editable}
            neverSaved={PartRowVersion === "0"}
            fields={form.Fields ?? []}
            stored={Values}
            readOnly={ReadOnly}
            owner={{ kind: "Task", key: task.Definition, ...args }}
            errorPrefix={`${part}.`}
            save={async (changed) => {
              // The Part's own version guards its values, so a command that came in between need not refuse the save.
              const { RowVersion } = await call("tasks.get", { id: task.Id });
              return call("tasks.editPart", { ...args, body: { RowVersion, PartRowVersion, Values: changed } });
            }}
          />
        )}
      </Loaded>
    </PageSection>
  );
}
