import { BarChart } from "@mantine/charts";
import "@mantine/charts/styles.css";
import { Box, Group, Paper, Text, Title } from "@mantine/core";
import type { Result } from "@/api";
import { useFormat } from "@/auth/session";

export type Overview = Result<"overview.get">;

interface ChartProps {
  title: string;
  figures: Overview;
  height: number;
  series: { name: Exclude<keyof NonNullable<Overview["Points"]>[number], "At">; label: string; color: string }[];
}

/** Some of the figures as stacked bars, one for each step. */
export function Chart({ title, figures: { Points = [], StepSeconds }, height, series }: ChartProps) {
  const format = useFormat();
  const spansDays = Points.length * StepSeconds > 86_400;
  const data = Points.map((point) => ({ ...point, when: format.instant(point.At) }));
  const wallOf = new Map(data.map(({ when, At }) => [when, format.split(At)]));
  const tickOf = (when: string) => {
    const wall = wallOf.get(when);
    return wall ? (spansDays ? format.date(wall.date) : format.time(wall.time)) : "";
  };
  const ticks = data
    .map(({ when }) => when)
    .filter((when, place, all) => (spansDays ? place > 0 && tickOf(when) !== tickOf(all[place - 1] ?? "") : place % 6 === 3));
  const compact = new Intl.NumberFormat(format.Locale, { notation: "compact", numberingSystem: "latn" });
  return (
    <Paper component="section" withBorder radius="lg" p="md" miw={0}>
      <Group gap="md" mb="md">
        <Title order={2} mr="auto">
          {title}
        </Title>
        {series.map(({ label, color }) => (
          <Group key={label} gap={6}>
            <Box w={8} h={8} bdrs={2} bg={color} />
            <Text size="xs" c="dimmed">
              {label}
            </Text>
          </Group>
        ))}
      </Group>
      <BarChart
        h={height}
        type="stacked"
        data={data}
        dataKey="when"
        series={series}
        tickLine="none"
        strokeDasharray="0"
        gridColor="var(--line)"
        valueFormatter={format.number}
        xAxisProps={{ ticks, tickFormatter: tickOf, minTickGap: 24 }}
        yAxisProps={{ width: 40, allowDecimals: false, tickCount: 4, tickFormatter: (value: number) => compact.format(value) }}
        barProps={{ isAnimationActive: false }}
        barChartProps={{ barCategoryGap: "14%", margin: { top: 10 }, title: `${title} for each ${format.duration(StepSeconds * 1000)}` }}
      />
    </Paper>
  );
}
