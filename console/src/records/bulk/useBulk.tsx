import { Alert, Progress, ScrollArea } from "@mantine/core";
import { CircleAlert } from "lucide-react";
import { useState } from "react";
import { ApiError, type EntityRecord, notify, type Problem, problemsOf, refresh } from "@/api";
import { recordName } from "@/fields/RecordLink";
import { useCounted } from "../words";

export interface BulkProps {
  entity: string;
  records: EntityRecord[];
  /** Gets the ids of the records that are still to do. */
  onLeft: (ids: string[]) => void;
  onClose: () => void;
}

export interface Refusal {
  record: EntityRecord;
  problems: Problem[];
}

const atOnce = 4;

/** Does one thing to many records, each of which may be refused alone. Those that are stay selected, for another try. */
export function useBulk({ records, onLeft, onClose }: BulkProps, done: string) {
  const counted = useCounted();
  const [progress, setProgress] = useState<number>();
  const [outcome, setOutcome] = useState<{ passed: number; refusals: Refusal[] }>();

  function settle(refusals: Refusal[]) {
    const passed = records.length - refusals.length;
    void refresh();
    setOutcome({ passed, refusals });
    onLeft(refusals.map(({ record }) => record.Id));
    if (refusals.length > 0) return;
    notify(`${done} ${counted(passed)}.`);
    onClose();
  }

  async function each(write: (record: EntityRecord) => Promise<unknown>) {
    const refusals: Refusal[] = [];
    const queue = records.values();
    let outage: unknown; // Once the host does not answer, the rest are not tried.
    async function work() {
      for (const record of queue) {
        try {
          if (outage) throw outage;
          await write(record);
        } catch (error) {
          if (error instanceof ApiError && error.transient) outage = error;
          refusals.push({ record, problems: problemsOf(error) });
        }
        setProgress((share = 0) => share + 100 / records.length);
      }
    }
    setProgress(0);
    await Promise.all(Array.from({ length: atOnce }, work));
    setProgress(undefined);
    settle(refusals);
  }

  const report = outcome && (
    <Alert
      color="red"
      icon={<CircleAlert />}
      p="sm"
      title={`${outcome.passed > 0 ? `${done} ${counted(outcome.passed)}. ` : ""}${counted(outcome.refusals.length)} refused:`}
    >
      <ScrollArea.Autosize mah={180} type="auto" viewportProps={{ tabIndex: 0 }}>
        {outcome.refusals.map(({ record, problems }) => (
          <div key={record.Id}>
            <b>{recordName(record)}</b>: {problems.map(({ Message }) => Message).join(" ")}
          </div>
        ))}
      </ScrollArea.Autosize>
    </Alert>
  );
  return {
    each,
    settle,
    busy: progress !== undefined,
    /** Shows the progress, and then the refusals. */
    status: progress === undefined ? report : <Progress value={progress} aria-label="Progress" />,
  };
}
