import "@mantine/dates/styles.css";
import { ActionIcon, Popover } from "@mantine/core";
import { DatePicker, type DayOfWeek } from "@mantine/dates";
import { useDisclosure } from "@mantine/hooks";
import { Calendar } from "lucide-react";
import { useFormat } from "@/auth/session";
import { parseDate } from "@/format/typed";
import type { Framing } from "@/ui/Picker";
import type { DisplayProps, FieldType } from "../field";
import { ParsedInput } from "../ParsedInput";

const ariaLabels = {
  nextMonth: "Next month",
  previousMonth: "Previous month",
  nextYear: "Next year",
  previousYear: "Previous year",
  nextDecade: "Next decade",
  previousDecade: "Previous decade",
};

type WeekLocale = Intl.Locale & { getWeekInfo?: () => { firstDay: number } };

const firstDayOf = (locale: string) => (((new Intl.Locale(locale) as WeekLocale).getWeekInfo?.().firstDay ?? 1) % 7) as DayOfWeek;

/** A day, typed in the workspace's format or chosen in a calendar. */
export function DayInput({ value, onChange, ...framing }: Framing & { value: string | null; onChange: (day: string | null) => void }) {
  const format = useFormat();
  const [open, { toggle, close }] = useDisclosure();
  const [picks, { toggle: picked }] = useDisclosure();
  const calendar = (
    <Popover opened={open} onDismiss={close} position="bottom-end" trapFocus returnFocus>
      <Popover.Target>
        <ActionIcon size="sm" aria-label="Open the calendar" onClick={toggle}>
          <Calendar size={14} />
        </ActionIcon>
      </Popover.Target>
      <Popover.Dropdown p="xs">
        <DatePicker
          ariaLabels={ariaLabels}
          firstDayOfWeek={firstDayOf(format.Locale)}
          highlightToday
          hideOutsideDates
          weekendDays={[]}
          defaultDate={value ?? undefined}
          value={value}
          onChange={(day) => {
            onChange(day);
            picked();
            close();
          }}
        />
      </Popover.Dropdown>
    </Popover>
  );
  return (
    <ParsedInput
      key={String(picks)}
      placeholder={format.DateFormat.toLowerCase()}
      {...framing}
      rightSection={calendar}
      text={value ? format.date(value) : ""}
      parse={(typed) => parseDate(typed, format.DateFormat)}
      hint={`Enter a date, such as ${format.date("2027-12-31")}.`}
      onChange={onChange}
    />
  );
}

function Display({ value }: DisplayProps<string>) {
  return useFormat().date(value);
}

export const date: FieldType<string> = {
  Input: ({ value, onChange, framing }) => <DayInput {...framing} value={value} onChange={onChange} />,
  Display,
};
