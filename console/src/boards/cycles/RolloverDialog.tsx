import { Alert, Anchor, Select, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "react-router";
import { call, useWrite } from "@/api";
import { useFormat } from "@/auth/session";
import { labelOf } from "@/format/labels";
import { paths } from "@/paths";
import { ErrorAlert } from "@/ui/ErrorAlert";
import { FormDialog } from "@/ui/FormDialog";
import { type Cycle, useBoard } from "../board";
import { noCycle } from "../filters/match";

const listed = 10;

/** Takes a cycle's open items elsewhere, and perhaps closes it. A dry run shows beforehand what that comes to. */
export function RolloverDialog({ cycle, closing, onClose }: { cycle: Cycle; closing: boolean; onClose: () => void }) {
  const { Key: key, openCycles } = useBoard();
  const format = useFormat();
  const name = labelOf(cycle);
  const others = openCycles.filter(({ Key }) => Key !== cycle.Key).toReversed();
  const [to, setTo] = useState(others[0]?.Key ?? noCycle);
  const body = { RowVersion: cycle.RowVersion ?? "", To: to === noCycle ? "" : to, Close: closing };
  const args = { key, cycle: cycle.Key, body };
  // Not among the reads that events load again, since the board's writes wait for it.
  const trial = useQuery({
    queryKey: ["rollover", args],
    queryFn: () => call("cycles.rollover", { ...args, body: { ...body, DryRun: true } }),
    gcTime: 0,
    refetchOnWindowFocus: false,
  });
  const rollover = useWrite("cycles.rollover", {
    inline: true,
    done: closing ? `${name} is closed.` : "The items are moved.",
    onSuccess: onClose,
  });
  const count = trial.data?.Items;
  const refusals = trial.data?.Errors ?? [];
  return (
    <FormDialog
      title={closing ? `Close ${name}` : `Move the open items of ${name}`}
      action={closing ? "Close the cycle" : "Move the items"}
      dirty={false}
      busy={rollover.isPending}
      disabled={refusals.length > 0 || (!closing && count === 0)}
      onSubmit={() => rollover.mutate(args)}
      onClose={onClose}
    >
      <Text aria-busy={trial.isPending}>
        {count === undefined
          ? "Checking its items…"
          : `It has ${count === 0 ? "no" : format.number(count)} open ${count === 1 ? "item" : "items"}.`}{" "}
        Closed items stay in it.{closing && " A closed cycle cannot be started again."}
      </Text>
      {count !== 0 && (
        <Select
          label="Move open items to"
          allowDeselect={false}
          data={[...others.map((other) => ({ value: other.Key, label: labelOf(other) })), { value: noCycle, label: "No cycle" }]}
          value={to}
          onChange={(chosen) => setTo(chosen ?? to)}
        />
      )}
      {refusals.length > 0 && (
        <Alert color="red" p="sm">
          {refusals.slice(0, listed).map(({ Message, Metadata }, place) => (
            <div key={place}>
              {Message}{" "}
              {typeof Metadata?.ItemId === "string" && (
                <Anchor component={Link} to={paths.item(key, Metadata.ItemId)} underline="always">
                  Open the item
                </Anchor>
              )}
            </div>
          ))}
          {refusals.length > listed && `And ${format.number(refusals.length - listed)} more.`}
        </Alert>
      )}
      <ErrorAlert error={rollover.error ?? trial.error} />
    </FormDialog>
  );
}
