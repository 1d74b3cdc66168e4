import { Button, Stack } from "@mantine/core";
import { useQueries } from "@tanstack/react-query";
import { ClipboardList } from "lucide-react";
import { useState } from "react";
import { useNavigate } from "react-router";
import { call, type Item, notify, readOptions, type Result, useRead } from "@/api";
import { type Field, isEmpty, useValuesForm, ValuesForm } from "@/fields";
import { stacked } from "@/fields/ValuesDialog";
import { labelOf } from "@/format/labels";
import { paths } from "@/paths";
import { EmptyState } from "@/ui/EmptyState";
import { Loaded, Loading } from "@/ui/Loading";
import { Page, PageSection } from "@/ui/Page";
import { RowsTable } from "@/ui/PagedTable";
import { afterSaving, useUnsavedGuard } from "@/ui/useUnsavedGuard";
import { useUrlState } from "@/ui/useUrlState";
import { messagesOf } from "@/work/problems";
import { saveTogether } from "@/work/saveTogether";
import { type About, ContextInput } from "./ContextInput";
import { Instructions } from "./Instructions";
import { members, myWorkCrumb, needed, partTitles, useQueues } from "./parts";

/** What the address says of the new task. */
function useWanted() {
  return {
    definition: useUrlState("definition", "")[0],
    queue: useUrlState("queue", "")[0],
    entity: useUrlState("entity", "")[0],
    id: useUrlState("id", "")[0],
  };
}

export default function NewTaskPage() {
  const { definition } = useWanted();
  const outlines = useRead("tasks.outlines", definition ? null : {});
  if (definition) return <OfDefinition key={definition} definition={definition} />;
  return <Loaded query={outlines}>{({ Items }) => <Choose outlines={Items} />}</Loaded>;
}

function Choose({ outlines }: { outlines: Item<"tasks.outlines">[] }) {
  const wanted = useWanted();
  const forms = useQueries({ queries: wanted.entity ? outlines.map(({ Key }) => readOptions("tasks.createForm", { key: Key })) : [] });
  if (forms.some(({ isPending }) => isPending)) return <Loading />;
  const fitting = outlines.filter(
    ({ Queues }, place) =>
      (!wanted.queue || Queues?.includes(wanted.queue)) && (!wanted.entity || forms[place]?.data?.Contexts?.includes(wanted.entity)),
  );
  if (fitting.length === 1 && fitting[0]) return <OfDefinition definition={fitting[0].Key} />;
  return (
    <Page title="New task" crumbs={[myWorkCrumb]} width="narrow">
      <RowsTable
        label="Kinds of task"
        rows={fitting}
        rowKey={({ Key }) => Key}
        rowLink={({ Key }) => paths.newTask({ ...wanted, definition: Key })}
        columns={[
          { title: "Kind of task", cell: labelOf },
          { title: "Goes to", cell: ({ Mode }) => (Mode === "Queue" ? "A queue" : "A worker") },
        ]}
        empty={
          <EmptyState icon={ClipboardList} title="There is no kind of task that you may create">
            {wanted.entity && "None of those that you may use can be about this record. "}A task definition's grants say who may.
          </EmptyState>
        }
      />
    </Page>
  );
}

function OfDefinition({ definition }: { definition: string }) {
  return <Loaded query={useRead("tasks.createForm", { key: definition })}>{(form) => <NewTask definition={form} />}</Loaded>;
}

function NewTask({ definition }: { definition: Result<"tasks.createForm"> }) {
  const { Key: key, Contexts = [], Queues = [], Mode } = definition;
  const wanted = useWanted();
  const navigate = useNavigate();
  const known = useQueues();
  const [about, setAbout] = useState<About>(
    Contexts.includes(wanted.entity) ? { Entity: wanted.entity, Id: wanted.id } : { Entity: Contexts[0] ?? "" },
  );
  const queues = Queues.map((Key) => ({ Key, DisplayName: known.find((queue) => queue.Key === Key)?.DisplayName }));
  const responsible: Field = {
    Key: "ResponsibleWorkerId",
    DisplayName: "Responsible",
    Type: "Select",
    Options: definition.Workers,
    Description: Mode === "Queue" ? "Who manages it. The queue finds its performer." : undefined,
  };
  const own = useValuesForm({
    fields: [
      ...needed(members.Subject, definition.Subject),
      members.Description,
      ...needed({ Key: "Queue", Type: "Select", Options: queues }, Mode === "Queue" ? "Required" : "None"),
      ...needed(responsible, definition.Responsible),
      ...needed(members.DueAt, definition.DueAt),
      members.Priority,
    ],
    given: { Queue: Queues.find((queue) => queue === wanted.queue || Queues.length === 1) },
  });
  // It has no inputs of its own, and is here to be given the Context's errors.
  const context = useValuesForm({ fields: Contexts.length === 0 ? [] : [{ Key: "Context", Type: "Json" }] });
  const people = {
    Queue: (own.values.Queue as string | null) ?? undefined,
    ResponsibleWorkerId: (own.values.ResponsibleWorkerId as string | null) ?? undefined,
  };
  const mayFillWorking = useRead("tasks.createForm", definition.Working ? { key, ...people } : null, { keepPrevious: true }).data
    ?.MayFillWorking;
  const input = useValuesForm({
    fields: definition.Input?.Fields ?? [],
    owner: { kind: "Task", key, part: "Input" },
    errorPrefix: "Input.",
  });
  const working = useValuesForm({
    fields: (mayFillWorking && definition.Working?.Fields) || [],
    owner: { kind: "Task", key, part: "Working" },
    errorPrefix: "Working.",
  });
  useUnsavedGuard(own.dirty || input.dirty || working.dirty);

  const create = saveTogether([[own], [context], [input, "Input."], [working, "Working."]], async () => {
    const task = await call("tasks.create", {
      body: {
        Definition: key,
        ...Object.fromEntries(Object.entries(own.changed).filter(([, value]) => !isEmpty(value))),
        Context: about.Id ? about : undefined,
        Input: definition.Input ? input.changed : undefined,
        Working: working.dirty ? working.changed : undefined,
      },
    });
    notify(task ? `Task ${task.Number} is created.` : "The task is created.");
    await navigate(task ? paths.task(task.Id) : paths.myWork, afterSaving);
  });
  return (
    <form onSubmit={create} noValidate>
      <Page
        title={`New ${labelOf(definition)}`}
        crumbs={[myWorkCrumb]}
        width="narrow"
        actions={
          <Button type="submit" loading={own.saving}>
            Create
          </Button>
        }
      >
        <Stack gap="xl">
          <Instructions instructions={definition.Instructions} />
          {definition.Context !== "None" && Contexts.length > 0 && (
            <ContextInput
              entities={Contexts}
              of={{ key }}
              withAsterisk={definition.Context === "Required"}
              error={messagesOf(context.problems.map(({ problem }) => problem))}
              value={about}
              onChange={(chosen) => {
                setAbout(chosen);
                context.reset();
              }}
            />
          )}
          <ValuesForm form={own} layout={stacked("Subject", "Description")} />
          {definition.Input && (
            <PageSection title={definition.Input.DisplayName || partTitles.Input}>
              <ValuesForm form={input} />
            </PageSection>
          )}
          {working.fields.length > 0 && (
            <PageSection title={definition.Working?.DisplayName || partTitles.Working} description="This can also be filled in later.">
              <ValuesForm form={working} />
            </PageSection>
          )}
        </Stack>
      </Page>
    </form>
  );
}
