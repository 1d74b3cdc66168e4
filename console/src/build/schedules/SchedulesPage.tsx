import { Code } from "@mantine/core";
import { CalendarClock } from "lucide-react";
import { useRead } from "@/api";
import { paths } from "@/paths";
import { Moment } from "@/ui/Moment";
import { StatusBadge } from "@/ui/StatusBadge";
import { Listing } from "../editor/Listing";
import { JobState } from "../functions/runs";

export default function SchedulesPage() {
  return (
    <Listing
      title="Schedules"
      list={useRead("schedules.list", {}, { every: 15_000 })}
      keyOf={({ Schedule }) => Schedule.Key ?? ""}
      nameOf={({ Schedule }) => Schedule.Key ?? ""}
      pathOf={paths.build.schedules}
      create={["schedule", "schedule"]}
      columns={[
        {
          title: "When",
          wideOnly: true,
          cell: ({ Schedule }) => (
            <>
              <Code>{Schedule.Cron}</Code> {Schedule.TimeZone}
            </>
          ),
        },
        {
          title: "Next",
          cell: ({ Paused, Disabled, NextSlot }) =>
            Paused || Disabled ? (
              <StatusBadge tone="warning">{Paused ? "Paused" : "Job disabled"}</StatusBadge>
            ) : (
              <Moment exact at={NextSlot} />
            ),
        },
        { title: "Last job", wideOnly: true, cell: ({ LastJobState }) => LastJobState && <JobState state={LastJobState} /> },
        { title: "Set", wideOnly: true, cell: ({ InCode }) => (InCode ? "In the code" : "Here") },
      ]}
      empty={{
        icon: CalendarClock,
        title: "No schedules yet",
        text: "A schedule starts one of your jobs at set times, once however many hosts there are.",
      }}
    />
  );
}
