import { Anchor, Stack, Switch } from "@mantine/core";
import { Link } from "react-router";
import { call, type Result, useRead } from "@/api";
import { paths } from "@/paths";
import { PrincipalPicker } from "@/people/PrincipalPicker";
import type { Binding } from "../editor/binding";
import { choicesOf, Columns, NumberControl, SelectControl, SwitchControl, TextControl, WordsControl } from "../editor/controls";
import { Editor } from "../editor/Editor";
import { type Kind, onePage, requireFreeKey } from "../editor/kind";
import { Section } from "../editor/Section";
import { useDefinitions } from "../schema/names";
import { Deliveries } from "./Deliveries";
import { HeaderList } from "./HeaderList";

type Webhook = Result<"webhooks.get">;

const usualTypes = [
  "record",
  "record.Create",
  "record.Update",
  "record.Archive",
  "record.Restore",
  "record.Delete",
  "responsibility",
  "comment",
  "attachment",
  "tag",
  "boardItem",
  "cycle",
  "task",
  "job.Failed",
];

export default function WebhookPage() {
  const list = useRead("webhooks.list", {});
  const put = (key: string, body: Webhook) => call("webhooks.put", { key, body });
  const kind: Kind<Webhook> = {
    noun: "webhook",
    plural: "Webhooks",
    pathOf: paths.build.webhooks,
    keyOf: ({ Key = "" }) => Key,
    titleOf: ({ Key = "" }) => Key,
    blank: { Url: "", UserId: "" },
    create: (body) => put(requireFreeKey(body.Key, list.data?.Items.map(({ Key }) => Key) ?? []), body),
    replace: put,
    remove: { consequence: "Deliveries that are still waiting will fail.", run: (key) => call("webhooks.delete", { key }) },
  };
  return (
    <Editor
      kind={kind}
      list={list}
      tabs={(webhook, stored) => [
        ...onePage(<Settings webhook={webhook} saved={Boolean(stored)} />),
        ...(stored?.Key ? [{ id: "deliveries", label: "Deliveries", content: <Deliveries webhook={stored.Key} /> }] : []),
      ]}
    />
  );
}

function Settings({ webhook: { at, value }, saved }: { webhook: Binding<Webhook>; saved: boolean }) {
  const secrets = useRead("project.surface", {}).data?.Secrets;
  const unlimited = value.UserId === "system";
  return (
    <>
      <Stack>
        <Columns>
          <TextControl required code label="Key" disabled={saved} bind={at("Key")} />
          <TextControl label="Description" bind={at("Description")} />
        </Columns>
        <TextControl
          required
          code
          label="URL"
          placeholder="https://"
          description="Here and in a header, ${secret:KEY} and ${variable:KEY} stand for this installation's values."
          bind={at("Url")}
        />
        <WordsControl
          required
          label="Signed with"
          suggestions={secrets}
          bind={at("Secrets")}
          description={
            <>
              The keys of 1 to 4{" "}
              <Anchor component={Link} underline="always" to={paths.operate.secrets()} target="_blank">
                secrets
              </Anchor>
              , each whsec_ and then 24 or more random bytes in base64.
            </>
          }
        />
        <SwitchControl label="Disabled" description="Events get no delivery meanwhile." bind={at("Disabled")} />
      </Stack>
      <Section title="What it sends">
        <Columns>
          <WordsControl
            required
            label="Types of event"
            description="A start, such as record, stands for all of its kind."
            suggestions={usualTypes}
            bind={at("Types")}
          />
          <SelectControl label="Only about records of" placeholder="Any type" choices={choicesOf(useDefinitions())} bind={at("Context")} />
        </Columns>
        {!unlimited && (
          <PrincipalPicker
            kind="users"
            label="Limited to what this service user may see"
            withAsterisk
            error={at("UserId").error}
            value={value.UserId}
            onChange={(id) => at("UserId").set(id ?? "")}
          />
        )}
        <Switch
          label="No limit: send every record and field"
          checked={unlimited}
          onChange={(event) => at("UserId").set(event.currentTarget.checked ? "system" : "")}
        />
        <SwitchControl label="Include the whole record" bind={at("IncludeRecord")} />
      </Section>
      <Section title="Headers" description="A password or a token must come from a secret.">
        <HeaderList headers={at("Headers")} />
      </Section>
      <Section title="Retries" description="The pause doubles after each failure, up to an hour.">
        <Columns of={3}>
          <NumberControl label="Attempts" placeholder="80" bind={at("Attempts")} />
          <NumberControl fractions label="Time-out in seconds" placeholder="15" bind={at("TimeoutSeconds")} />
          <NumberControl fractions label="First pause in seconds" placeholder="5" bind={at("BackoffSeconds")} />
        </Columns>
      </Section>
    </>
  );
}
