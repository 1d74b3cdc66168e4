import { call, type Result, useRead } from "@/api";
import { paths } from "@/paths";
import { PrincipalPicker } from "@/people/PrincipalPicker";
import { Columns, SelectControl, SwitchControl } from "../editor/controls";
import { Editor } from "../editor/Editor";
import { type Kind, onePage } from "../editor/kind";
import { NameAndKey } from "../editor/NameAndKey";
import { useProfileChoices } from "./Pool";

const kind: Kind<Result<"workers.get">> = {
  noun: "worker",
  plural: "Workers",
  pathOf: paths.build.workers,
  keyOf: ({ Id }) => Id,
  titleOf: ({ Id, DisplayName }) => DisplayName || Id,
  blank: { Id: "", UserId: "" },
  create: (body) => call("workers.create", { body }),
  replace: (key, body) => call("workers.put", { key, body }),
  remove: {
    consequence: "A worker whom a task names cannot be deleted. Make them inactive instead.",
    run: (key) => call("workers.delete", { key }),
  },
};

export default function WorkerPage() {
  const profiles = useProfileChoices();
  return (
    <Editor
      kind={kind}
      list={useRead("workers.list", {})}
      tabs={({ at, value }, stored) =>
        onePage(
          <>
            <Columns>
              <NameAndKey name={at("DisplayName")} keyed={at("Id")} locked={Boolean(stored)} />
              <PrincipalPicker
                kind="users"
                label="User"
                withAsterisk
                description={stored && "Another user gets this worker's part in every task."}
                error={at("UserId").error}
                value={value.UserId}
                onChange={(id) => at("UserId").set(id ?? "")}
              />
              <SelectControl label="Profile" placeholder="No limits" choices={profiles} bind={at("Profile")} />
            </Columns>
            <SwitchControl label="Inactive" description="They get no new work, and can finish what they have." bind={at("Inactive")} />
          </>,
        )
      }
    />
  );
}
