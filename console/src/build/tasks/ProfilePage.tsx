import { call, type Result, useRead } from "@/api";
import { labelOf } from "@/format/labels";
import { paths } from "@/paths";
import { Columns, NumberControl, SwitchControl } from "../editor/controls";
import { Editor } from "../editor/Editor";
import { type Kind, onePage } from "../editor/kind";
import { NameAndKey } from "../editor/NameAndKey";
import { Section } from "../editor/Section";

const kind: Kind<Result<"worker-profiles.get">> = {
  noun: "worker profile",
  plural: "Worker profiles",
  pathOf: paths.build.profiles,
  keyOf: ({ Key }) => Key,
  titleOf: labelOf,
  blank: { Key: "" },
  create: (body) => call("worker-profiles.create", { body }),
  replace: (key, body) => call("worker-profiles.put", { key, body }),
  remove: { consequence: "This cannot be undone.", run: (key) => call("worker-profiles.delete", { key }) },
};

export default function ProfilePage() {
  return (
    <Editor
      kind={kind}
      list={useRead("worker-profiles.list", {})}
      tabs={({ at }, stored) =>
        onePage(
          <>
            <Columns>
              <NameAndKey name={at("DisplayName")} keyed={at("Key")} locked={Boolean(stored)} />
            </Columns>
            <Section title="Limits" description="For each worker, over all their work. Lowering one takes nothing away.">
              <Columns of={3}>
                <NumberControl label="Most assigned" placeholder="No limit" bind={at("MaxAssigned")} />
                <NumberControl label="Most in progress" placeholder="No limit" bind={at("MaxExecuting")} />
                <NumberControl label="Most postponed" placeholder="No limit" bind={at("MaxPostponed")} />
              </Columns>
              <SwitchControl label="A dispatcher can assign more, with a reason" bind={at("AllowOverride")} />
            </Section>
          </>,
        )
      }
    />
  );
}
