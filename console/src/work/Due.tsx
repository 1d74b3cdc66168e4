import { Moment, useNow } from "@/ui/Moment";

/** A due date, which stands out once unfinished work is past it. */
export function Due({ at, finished, exact }: { at: string; finished: boolean; exact?: boolean }) {
  const late = useNow() > Date.parse(at) && !finished;
  return (
    <span style={late ? { color: "var(--mantine-color-error)" } : undefined}>
      <Moment at={at} exact={exact} />
      {late && exact && ", overdue"}
    </span>
  );
}
