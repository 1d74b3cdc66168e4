import { Group, Stack, Text, Title } from "@mantine/core";
import { useRead } from "@/api";
import { PageSection } from "@/ui/Page";
import { CopyBlock, Mono } from "../parts/Code";
import { curlOf } from "./curl";
import type { Operation, Reference } from "./document";
import { ErrorsTable } from "./ErrorsTable";
import classes from "./reference.module.css";
import { Member, Members } from "./SchemaTree";

export const Method = ({ method }: { method: string }) => (
  <b className={classes.method} data-method={method}>
    {method}
  </b>
);

export function OperationView({ reference, operation }: { reference: Reference; operation: Operation }) {
  const { resolve } = reference;
  const { summary, description, method, path, parameters, requestBody, responses } = operation;
  const body = requestBody?.content["application/json"]?.schema;
  const data = responses["200"]?.content["application/json"]?.schema?.properties?.Data;
  const stream = responses["200"]?.content["text/event-stream"];
  const codes = new Set(
    Object.entries(responses).flatMap(([status, response]) => (Number(status) >= 400 ? response.description.split(", ") : [])),
  );
  const errors = useRead("api.errors", {}).data?.Items.filter(({ Code }) => codes.has(Code));
  return (
    <Stack gap="xl">
      <Stack gap={6}>
        <Title order={2} fz="lg">
          {summary}
        </Title>
        <Group gap="xs" wrap="nowrap" align="baseline">
          <Method method={method} />
          <Mono>{path}</Mono>
        </Group>
        <Text c="dimmed">{description}</Text>
      </Stack>
      <CopyBlock name="the command" text={curlOf(reference, operation)} />
      {parameters.length > 0 && (
        <PageSection title="Parameters">
          <div className={classes.members}>
            {parameters.map((parameter) => (
              <Member
                key={parameter.in + parameter.name}
                resolve={resolve}
                name={parameter.name}
                schema={parameter.schema}
                required={parameter.required}
                place={parameter.in}
                note={parameter.description}
              />
            ))}
          </div>
        </PageSection>
      )}
      {requestBody && (
        <PageSection title="Body" description={body ? undefined : "The bytes of the file."}>
          {body && <Members resolve={resolve} schema={body} marksRequired />}
        </PageSection>
      )}
      <PageSection
        title="Result"
        description={
          data
            ? `The Data of the envelope.${stream ? " With Accept: text/event-stream, the answer is a stream of events instead." : ""}`
            : "The content itself, with no envelope."
        }
      >
        {data && <Members resolve={resolve} schema={data} />}
      </PageSection>
      {errors && (
        <PageSection title="Errors" description="The workspace's own rules and code may add others.">
          <ErrorsTable errors={errors} />
        </PageSection>
      )}
    </Stack>
  );
}
