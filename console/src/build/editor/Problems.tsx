import { Alert, Anchor } from "@mantine/core";
import { CircleAlert } from "lucide-react";
import type { Problem } from "@/api";
import { humanize } from "@/format/labels";

/** "Fields[2].MaxLength" gives "Fields 3 › Max length". */
const placeOf = (path: string) =>
  path
    .replaceAll(/\[(\d+)]/g, (_, place: string) => ` ${Number(place) + 1}`)
    .split(".")
    .map(humanize)
    .join(" › ");

/** All that the host has refused, since some of it may be on another tab or in a closed row. */
export function Problems({ problems, onReveal }: { problems: Problem[]; onReveal: (path: string) => void }) {
  if (problems.length === 0) return null;
  return (
    <Alert color="red" icon={<CircleAlert />} p="sm">
      {problems.map(({ Field, Message }, place) => (
        <div key={place}>
          {Field && (
            <Anchor component="button" c="inherit" fw={600} underline="always" mr={6} onClick={() => onReveal(Field)}>
              {placeOf(Field)}
            </Anchor>
          )}
          {Message}
        </div>
      ))}
    </Alert>
  );
}
