import { Box, Group } from "@mantine/core";
import { useState } from "react";
import { useFormat } from "@/auth/session";
import { Moment } from "@/ui/Moment";
import { Composite } from "../Composite";
import { type FieldType, type InputProps, nameOf } from "../field";
import { useHold } from "../hold";
import { DayInput } from "./date";
import { ClockInput } from "./time";

interface Wall {
  date: string | null;
  time: string | null;
}

/** A day and a time on the workspace's clocks. */
function Input({ value, onChange, framing }: InputProps<string>) {
  const format = useFormat();
  // What stands for no instant yet: a time without its day, or one that the clocks skip.
  const [partial, setPartial] = useState<Wall>();
  const wall = partial ?? (value ? format.split(value) : { date: null, time: null });
  const skipped = Boolean(partial?.date) && `The clocks in ${format.TimeZone} skip this time.`;
  useHold(skipped);

  function change(next: Wall) {
    const instant = next.date ? format.join(next.date, next.time ?? "00:00:00") : null;
    setPartial(instant || !(next.date ?? next.time) ? undefined : next);
    if (instant !== undefined) onChange(instant);
  }

  const name = nameOf(framing);
  return (
    <Composite framing={{ ...framing, label: framing.label && `${name} (${format.TimeZone})`, error: skipped || framing.error }}>
      <Group gap={6} wrap="nowrap" align="start">
        <Box flex={1} miw={130}>
          <DayInput
            aria-label={`${name}, date`}
            error={Boolean(framing.error)}
            value={wall.date}
            onChange={(date) => change({ ...wall, date })}
          />
        </Box>
        <Box w={96}>
          <ClockInput aria-label={`${name}, time`} value={wall.time} onChange={(time) => change({ ...wall, time })} />
        </Box>
      </Group>
    </Composite>
  );
}

export const dateTime: FieldType<string> = { Input, Display: ({ value }) => <Moment at={value} exact /> };
