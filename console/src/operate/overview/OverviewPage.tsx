import { Paper, SimpleGrid, Stack, Text } from "@mantine/core";
import { useRead } from "@/api";
import { useFormat } from "@/auth/session";
import { Loaded } from "@/ui/Loading";
import { Page } from "@/ui/Page";
import { useUrlState } from "@/ui/useUrlState";
import { oneOf } from "../parts/Filter";
import { Views } from "../parts/Views";
import { Attention } from "./Attention";
import { Chart, type Overview } from "./Chart";
import { FailingTable } from "./FailingTable";

export default function OverviewPage() {
  const [period, setPeriod] = useUrlState("period", "Day");
  const Period = oneOf(["Hour", "Day", "Week"], period) ?? "Day";
  const overview = useRead("overview.get", { Period }, { every: 15_000, keepPrevious: true });
  return (
    <Page
      title="Overview"
      actions={<Views label="Period" views={{ Hour: "Hour", Day: "Day", Week: "Week" }} value={Period} onChange={setPeriod} />}
    >
      <Loaded query={overview}>
        {(figures) => (
          <Stack gap="lg">
            <Attention failing={figures.Failing ?? []} />
            <Totals figures={figures} />
            <Chart
              title="Requests"
              figures={figures}
              height={200}
              series={[
                { name: "Answered", label: "Answered", color: "accent.4" },
                { name: "Refused", label: "Refused", color: "yellow.5" },
                { name: "Failed", label: "Failed", color: "red.5" },
              ]}
            />
            <SimpleGrid cols={{ base: 1, md: 2 }} spacing="lg">
              <Chart
                title="Failed runs"
                figures={figures}
                height={140}
                series={[{ name: "FailedRuns", label: "Failed or refused", color: "red.5" }]}
              />
              <Chart
                title="Backlog"
                figures={figures}
                height={140}
                series={[{ name: "Backlog", label: "Most jobs waiting", color: "teal.5" }]}
              />
            </SimpleGrid>
            <FailingTable figures={figures} />
          </Stack>
        )}
      </Loaded>
    </Page>
  );
}

function Totals({ figures: { Points = [], Backlog, Partial } }: { figures: Overview }) {
  const format = useFormat();
  const sum = (name: "Answered" | "Refused" | "Failed" | "FailedRuns") => Points.reduce((total, point) => total + point[name], 0);
  const requests = sum("Answered") + sum("Refused") + sum("Failed");
  const share = format.measure((100 * sum("Failed")) / (requests || 1), "percent");
  const totals = [
    ["Requests", format.number(requests), `${format.number(sum("Refused"))} refused`],
    ["Failed requests", format.number(sum("Failed")), `${share} of all`],
    ["Failed runs", `${format.number(sum("FailedRuns"))}${Partial ? "+" : ""}`, "Refusals included"],
    ["Jobs waiting now", format.number(Backlog), `${format.number(Math.max(...Points.map((point) => point.Backlog)))} at most`],
  ];
  return (
    <SimpleGrid cols={{ base: 2, md: 4 }} spacing={{ base: "xs", md: "lg" }}>
      {totals.map(([name, figure, note]) => (
        <Paper key={name} withBorder radius="lg" p="md">
          <Text c="dimmed">{name}</Text>
          <Text fz={24} fw={600} lh={1.4}>
            {figure}
          </Text>
          <Text size="xs" c="dimmed">
            {note}
          </Text>
        </Paper>
      ))}
    </SimpleGrid>
  );
}
