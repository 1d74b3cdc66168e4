import { useMemo } from "react";
import { useParams } from "react-router";
import { call, type Result, useRead } from "@/api";
import { humanize } from "@/format/labels";
import { paths } from "@/paths";
import { SwitchControl, TextControl } from "../editor/controls";
import { Editor } from "../editor/Editor";
import { Facts } from "../editor/Facts";
import { type Kind, onePage } from "../editor/kind";
import { SchemaInputs } from "../editor/SchemaInputs";
import { Section } from "../editor/Section";

export default function InvariantPage() {
  const { key } = useParams();
  const list = useRead("project.invariants", {});
  const data = useMemo(() => list.data && { Items: list.data.Items.map(({ Id, Setting }) => ({ ...Setting, Id })) }, [list.data]);
  const entry = list.data?.Items.find(({ Id }) => Id === key);
  const kind: Kind<Result<"invariants.get">> = {
    noun: "invariant",
    plural: "Invariants",
    pathOf: paths.build.invariants,
    keyOf: ({ Id = "" }) => Id,
    titleOf: ({ Id = "" }) => entry?.Name || Id,
    blank: {},
    replace: (id, setting) => call("invariants.put", { key: id, body: { ...setting, Enabled: Boolean(setting.Enabled) } }),
  };
  return (
    <Editor
      kind={kind}
      list={{ ...list, data }}
      tabs={({ at }) =>
        onePage(
          entry && (
            <>
              <SwitchControl label="Enabled" description="It then binds everyone: owners, jobs and imports too." bind={at("Enabled")} />
              <Facts facts={{ About: entry.Description, "On records of": humanize(entry.Entity), Guards: entry.Operations?.join(", ") }} />
              <Section title="Parameters">
                <SchemaInputs noun="parameters" schema={entry.Schema} bind={at("Parameters")} />
              </Section>
              <Section
                title="Messages"
                description="What a denial says. {Name} stands for a parameter, and an empty one keeps the code's text."
              >
                {entry.Denials?.map(({ Code, Message }) => (
                  <TextControl key={Code} label={Code} placeholder={Message} bind={at("Messages").at(Code)} />
                ))}
              </Section>
            </>
          ),
        )
      }
    />
  );
}
