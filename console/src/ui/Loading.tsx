import { Loader } from "@mantine/core";
import type { ReactNode } from "react";
import { ErrorAlert } from "./ErrorAlert";
import classes from "./parts.module.css";

/** Appears only if the wait is long enough to notice. */
export function Loading() {
  return (
    <output aria-busy aria-label="Loading" className={classes.loading}>
      <Loader color="gray" />
    </output>
  );
}

interface LoadedProps<T> {
  query: { data: T | undefined; error: unknown; refetch: () => unknown };
  children: (data: T) => ReactNode;
}

/** Shows a read's data once it is there, and until then the wait or the error. A reload that fails keeps the data, under its error. */
export function Loaded<T>({ query: { data, error, refetch }, children }: LoadedProps<T>) {
  return (
    <>
      <ErrorAlert error={error} onRetry={() => void refetch()} />
      {data === undefined ? !error && <Loading /> : children(data)}
    </>
  );
}
