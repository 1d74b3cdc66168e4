import { Button, Divider, Group, Paper, Progress, SimpleGrid, Stack, Text } from "@mantine/core";
import { Gauge } from "lucide-react";
import { useRead, useWrite } from "@/api";
import { useSession } from "@/auth/session";
import { humanize, labelOf } from "@/format/labels";
import { EmptyState } from "@/ui/EmptyState";
import { Loaded } from "@/ui/Loading";
import { useNow } from "@/ui/Moment";
import { PageSection } from "@/ui/Page";
import { type Measure, nearLimit } from "./limits";

export function Usage() {
  const { format, recordTypes } = useSession();
  const now = useNow();
  const usage = useRead("usage.get", {});
  const count = useWrite("usage.count");
  const typeName = (Key: string) => labelOf(recordTypes.find((type) => type.Key === Key) ?? { Key });
  return (
    <Loaded query={usage}>
      {({ CountedAt, Records, Storage }) => (
        <PageSection
          title="Usage"
          description={
            CountedAt ? `Counted ${format.relative(CountedAt, now)}. The operator sets the limits when starting the host.` : undefined
          }
          actions={
            <Button variant="default" loading={count.isPending} onClick={() => count.mutate({})}>
              Count now
            </Button>
          }
        >
          {CountedAt ? (
            <SimpleGrid cols={{ base: 1, xs: 2 }}>
              <Meter title="Active records" measure={Records} write={format.number} nameOf={typeName} />
              <Meter title="Storage" measure={Storage} write={(size) => format.bytes(size)} nameOf={humanize} />
            </SimpleGrid>
          ) : (
            <EmptyState icon={Gauge} title="Not counted yet">
              With no limit set, records and storage are counted only when you ask.
            </EmptyState>
          )}
        </PageSection>
      )}
    </Loaded>
  );
}

function Meter({
  title,
  measure,
  write,
  nameOf,
}: {
  title: string;
  measure: Measure;
  write: (amount: number) => string;
  nameOf: (part: string) => string;
}) {
  const { Used, Limit, Reached, Parts = {} } = measure;
  return (
    <Paper withBorder radius="lg" p="md">
      <Stack gap={6}>
        <Text c="dimmed">{title}</Text>
        <Group gap={6} align="baseline">
          <Text fz={24} fw={600} lh={1.2}>
            {write(Used)}
          </Text>
          <Text c="dimmed">{Limit ? `of ${write(Limit)}` : "with no limit"}</Text>
        </Group>
        {Limit ? (
          <Progress
            aria-label={title}
            value={Math.min((100 * Used) / Limit, 100)}
            color={Reached ? "red" : nearLimit(measure) ? "yellow" : undefined}
          />
        ) : null}
        {Reached && <Text c="var(--mantine-color-error)">The limit is reached, so no record can be added.</Text>}
        <Divider my={6} color="var(--line)" />
        {Object.entries(Parts)
          .toSorted(([, a], [, b]) => b - a)
          .map(([part, amount]) => (
            <Group key={part} justify="space-between" wrap="nowrap">
              <Text truncate>{nameOf(part)}</Text>
              <Text c="dimmed">{write(amount)}</Text>
            </Group>
          ))}
      </Stack>
    </Paper>
  );
}
