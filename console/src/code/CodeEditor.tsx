import { Box } from "@mantine/core";
import { lazy, Suspense } from "react";

export interface Diagnostic {
  /** Lines and columns count from 1. Without a column, it marks the line. */
  line: number;
  column?: number;
  message: string;
  severity?: "error" | "warning";
}

export interface CodeEditorProps {
  /** Its name for screen readers. Give it a `key` for each document, or undo crosses from one to the next. */
  label: string;
  language: "go" | "json" | "yaml" | "expression" | "text";
  value: string;
  /** Without it, the text is read-only. */
  onChange?: (text: string) => void;
  diagnostics?: Diagnostic[];
  /** Words to offer, such as "record.status". */
  completions?: string[];
  placeholder?: string;
  /** Moves the cursor there whenever it is another object. */
  reveal?: { line: number };
  /** Shows how the text differs from this one. */
  original?: string;
  /** A CSS height. By default it grows with its text. */
  height?: string;
  invalid?: boolean;
}

const Editor = lazy(() => import("./Editor"));

/** CodeMirror, which loads when it is first shown. */
export function CodeEditor(props: CodeEditorProps) {
  return (
    <Suspense fallback={<Box aria-busy h={props.height ?? 32} />}>
      <Editor {...props} />
    </Suspense>
  );
}
