import type { Result } from "@/api";
import { createNumbers } from "./numbers";

const spans = [
  ["year", 31_536_000],
  ["month", 2_592_000],
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
] as const;

/** Fills in one of the workspace's patterns from "2027-07-01" or "09:30:00", as sdk/format does. */
function fill(pattern: string, date: string, time: string) {
  const [yyyy = "", MM = "", dd = ""] = date.split("-");
  const [HH = "", mm = "", ss = "00"] = time.split(/[:.]/);
  const h = ((Number(HH) + 11) % 12) + 1;
  const pieces: Record<string, string | number> = {
    yyyy,
    yy: yyyy.slice(-2),
    MM,
    M: Number(MM),
    dd,
    d: Number(dd),
    HH,
    H: Number(HH),
    hh: String(h).padStart(2, "0"),
    h,
    mm,
    ss,
    tt: Number(HH) < 12 ? "AM" : "PM",
  };
  return pattern.replaceAll(/([A-Za-z])\1*/g, (letters) => String(pieces[letters] ?? letters));
}

export function createFormat(formats: Result<"settings.formats">) {
  const clock = new Intl.DateTimeFormat("en", {
    timeZone: formats.TimeZone,
    hourCycle: "h23",
    year: "numeric",
    month: "2-digit",
    day: "2-digit",
    hour: "2-digit",
    minute: "2-digit",
    second: "2-digit",
  });
  const relative = new Intl.RelativeTimeFormat("en", { numeric: "auto" });
  const numbers = createNumbers(formats.Locale);
  const date = (day: string) => fill(formats.DateFormat, day, "");
  const time = (ofDay: string) => fill(formats.TimeFormat, "", ofDay);

  /** What the calendar and the clock of the workspace's zone show at an instant, as a Date and a Time. */
  function split(at: string | number) {
    const part = Object.fromEntries(clock.formatToParts(new Date(at)).map(({ type, value }) => [type, value]));
    return { date: `${part.year?.padStart(4, "0")}-${part.month}-${part.day}`, time: `${part.hour}:${part.minute}:${part.second}` };
  }

  return {
    ...formats,
    ...numbers,
    date,
    time,
    split,
    /** The instant at which the workspace's clocks show this, the earlier of two, or undefined if they skip it. */
    join(day: string, ofDay: string) {
      const reading = (at: number) => Date.parse(`${split(at).date}T${split(at).time}Z`);
      const wanted = Date.parse(`${day}T${ofDay}Z`);
      if (Number.isNaN(wanted)) return undefined;
      const found = [wanted - 86_400_000, wanted + 86_400_000]
        .map((near) => wanted - (reading(near) - near))
        .find((at) => reading(at) === wanted);
      return found === undefined ? undefined : new Date(found).toISOString();
    },
    instant(at: string | number) {
      const wall = split(at);
      return `${date(wall.date)} ${time(wall.time)}`;
    },
    /** As in "3 hours ago". */
    relative(at: string, now: number) {
      const seconds = (Date.parse(at) - now) / 1000;
      const span = spans.find(([, length]) => Math.abs(seconds) >= length);
      return span ? relative.format(Math.round(seconds / span[1]), span[0]) : "just now";
    },
    /** As in "2.5 hr". */
    duration(milliseconds: number) {
      const [unit, length] = [...spans.slice(2), ["second", 1] as const].find(([, seconds]) => milliseconds >= seconds * 1000) ?? [
        "millisecond",
        0.001,
      ];
      return numbers.measure(milliseconds / 1000 / length, unit);
    },
  };
}

export type Format = ReturnType<typeof createFormat>;
