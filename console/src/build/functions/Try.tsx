import { Button, Group, NumberInput, Paper, Select, Stack, Text, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { ApiError, call, refresh } from "@/api";
import { useSession } from "@/auth/session";
import { fieldsOfSchema } from "@/fields";
import { Holds } from "@/fields/hold";
import { ErrorAlert } from "@/ui/ErrorAlert";
import { JsonView } from "@/ui/JsonView";
import { useUrlState } from "@/ui/useUrlState";
import { bind, isWithin } from "../editor/binding";
import { Columns } from "../editor/controls";
import { SchemaInputs, startOf } from "../editor/SchemaInputs";
import { useDraft } from "../editor/useDraft";
import type { CatalogEntry } from "./catalog";
import { JobProgress } from "./runs";

/** Calls a command, enqueues a job, or sends an actor or a saga a command. */
export function Try({ entry }: { entry: CatalogEntry }) {
  const [delay, setDelay] = useState<string | number>("");
  const key = entry.Key;
  if (!entry.Enabled) return <Text c="dimmed">It is disabled.</Text>;
  if (entry.Commands?.length) return <Ask entry={entry} />;
  if (entry.Kind !== "Job")
    return <Call of={entry} verb="Run" send={async (body) => <JsonView value={await call("commands.call", { key, body })} />} />;
  return (
    <Call
      of={entry}
      verb="Enqueue"
      send={async (body) => (
        <JobProgress id={(await call("jobs.enqueue", { key, body, DelaySeconds: Number(delay) || undefined })).JobId} />
      )}
    >
      <NumberInput
        aria-label="Delay in seconds"
        placeholder="Delay in seconds"
        w={150}
        hideControls
        allowDecimal={false}
        allowNegative={false}
        value={delay}
        onChange={setDelay}
      />
    </Call>
  );
}

function Ask({ entry: { Key, Commands = [] } }: { entry: CatalogEntry }) {
  const [name, setName] = useUrlState("command", "");
  const [id, setId] = useInputState("");
  const command = Commands.find(({ Name }) => Name === name) ?? Commands[0];
  if (!command) return null;
  async function send(body: unknown) {
    if (!id.trim()) throw new Error("Give the id of the one to send it to.");
    return <JsonView value={await call("actors.ask", { type: Key, id: id.trim(), command: command?.Name ?? "", body })} />;
  }
  return (
    <>
      <Columns>
        <Select
          label="Command"
          allowDeselect={false}
          data={Commands.map(({ Name }) => Name)}
          value={command.Name}
          onChange={(next) => setName(next ?? "")}
        />
        <TextInput label="Id" withAsterisk description={command.Creates && "This command can create it."} value={id} onChange={setId} />
      </Columns>
      <Call key={command.Name} of={command} verb="Send" send={send} />
    </>
  );
}

interface CallProps {
  of: Pick<CatalogEntry, "Arguments" | "AnyAuthenticatedUser" | "Permissions">;
  verb: string;
  /** Gives what to show of the answer. */
  send: (body: unknown) => Promise<ReactNode>;
  children?: ReactNode;
}

function Call({ of: { Arguments: schema, AnyAuthenticatedUser, Permissions = [] }, verb, send, children }: CallProps) {
  const { holds } = useSession();
  const draft = useDraft<{ body: unknown }>({ body: startOf(schema) });
  const { value, update } = draft.root.at("body");
  const sending = useMutation({
    async mutationFn() {
      draft.refuse(undefined);
      draft.requireReadable();
      return { shown: await send(value ?? null) };
    },
    onError: draft.refuse,
    onSettled: () => void refresh(),
  });
  if (!AnyAuthenticatedUser && Permissions.length === 0)
    return <Text c="dimmed">It declares no access, so only the workspace's own code and schedules can start it.</Text>;
  if (!AnyAuthenticatedUser && !holds(...Permissions)) return <Text c="dimmed">You lack the permission {Permissions.join(" or ")}.</Text>;
  const keys = fieldsOfSchema(schema).map(({ Key }) => Key);
  const atInputs = draft.problems.filter(({ Field = "" }) => keys.some((key) => isWithin(Field, key)));
  return (
    <form
      noValidate
      onSubmit={(event) => {
        event.preventDefault();
        sending.mutate();
      }}
    >
      <Stack>
        <Holds value={draft.holds}>
          <SchemaInputs schema={schema} noun="arguments" bind={bind(value, update, atInputs)} />
        </Holds>
        <ErrorAlert
          error={
            new ApiError(
              422,
              draft.problems.filter((problem) => !atInputs.includes(problem)),
            )
          }
        />
        <Group gap="xs">
          <Button type="submit" loading={sending.isPending}>
            {verb}
          </Button>
          {children}
        </Group>
        {sending.data && (
          <Paper component="section" aria-label="Answer" withBorder p="sm">
            {sending.data.shown}
          </Paper>
        )}
      </Stack>
    </form>
  );
}
