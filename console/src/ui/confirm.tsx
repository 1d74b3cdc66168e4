import { lazy, type ReactNode, Suspense, useEffect, useState } from "react";

export interface Question {
  title: string;
  message?: ReactNode;
  /** The verb on the button. */
  action: string;
  danger?: boolean;
  reason?: "required" | "optional";
  /** Runs while the dialog waits. If it fails, the dialog shows why and keeps the reason. After it, every read is loaded again. */
  run?: (reason: string) => unknown;
}

interface Asked extends Question {
  answer: (confirmed: boolean) => void;
}

const ConfirmDialog = lazy(() => import("./ConfirmDialog"));

let ask: ((asked: Asked) => void) | undefined;

/** Asks the user, and tells whether they agreed and `run` succeeded. */
export const confirm = (question: Question) => new Promise<boolean>((answer) => ask?.({ ...question, answer }));

/** The shell's place for the dialog. */
export function ConfirmHost() {
  const [asked, setAsked] = useState<Asked>();
  useEffect(() => {
    ask = setAsked;
  }, []);
  if (!asked) return null;
  return (
    <Suspense>
      <ConfirmDialog
        question={asked}
        onAnswer={(confirmed) => {
          setAsked(undefined);
          asked.answer(confirmed);
        }}
      />
    </Suspense>
  );
}

export const confirmDiscard = () => confirm({ title: "Discard your changes?", action: "Discard changes", danger: true });
