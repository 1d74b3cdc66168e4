// Dates and times as people type them. Each reader gives the API's spelling, or undefined.
const two = (digits = "0") => digits.padStart(2, "0");

/** Reads three numbers in the order of the workspace's format, or with the year first. A year of two digits is in this century. */
export function parseDate(typed: string, pattern: string) {
  const numbers = typed.match(/\d+/g) ?? [];
  const letters: string[] = pattern.match(/y+|M+|d+/g)?.map((run) => run.charAt(0)) ?? [];
  const order = (numbers[0]?.length === 4 && letters[0] !== "y") || letters.length !== 3 ? ["y", "M", "d"] : letters;
  const [year = "", month, day] = ["y", "M", "d"].map((letter) => numbers[order.indexOf(letter)]);
  const date = `${year.length === 2 ? `20${year}` : year}-${two(month)}-${two(day)}`;
  const real = numbers.length === 3 && !/[a-z]/i.test(typed) && new Date(date).toJSON()?.startsWith(`${date}T`);
  return real ? date : undefined;
}

/** Reads "9", "9:30", "0930", "21.30.15" and "9:30 pm". */
export function parseTime(typed: string) {
  const [, hour, minute, second, half] =
    /^(\d\d?)(?:[:.]?([0-5]\d))?(?:[:.]([0-5]\d))?\s*(?:([ap])\.?m?\.?)?$/.exec(typed.trim().toLowerCase()) ?? [];
  if (!hour || Number(hour) > (half ? 12 : 23)) return undefined;
  return `${two(half ? String((Number(hour) % 12) + (half === "p" ? 12 : 0)) : hour)}:${two(minute)}:${two(second)}`;
}
