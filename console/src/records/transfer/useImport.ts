import { useDebouncedValue } from "@mantine/hooks";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";
import { ApiError, newId, problemsOf, refresh } from "@/api";
import { type FileColumn, importFile, type Progress, type Settings } from "./importFile";

/** The import of one file: a dry run whenever its settings change, and then the real one. */
export function useImport(key: string, file: File) {
  const [id] = useState(newId);
  const [settings, setSettings] = useState<Settings>({});
  const [settled] = useDebouncedValue(settings, 400);
  const [progress, onProgress] = useState<Progress>();
  /** As the host last described them. They stay while it asks about something else. */
  const [columns, setColumns] = useState<FileColumn[]>([]);
  const [operationKey, setOperationKey] = useState(newId);
  const stopper = useRef<AbortController>(undefined);
  useEffect(() => () => stopper.current?.abort(), []);

  const run = useMutation({
    mutationFn() {
      stopper.current = new AbortController();
      onProgress(undefined);
      return importFile({ key, ...settings }, file, { onProgress, operationKey, signal: stopper.current.signal });
    },
    retry: (failures, error) => failures < 3 && error instanceof ApiError && error.transient,
    onSettled: () => void refresh(),
  });

  const trial = useQuery({
    queryKey: ["import", id, settled],
    async queryFn({ signal }) {
      onProgress(undefined);
      try {
        const result = await importFile({ key, ...settled, DryRun: true }, file, { onProgress, signal });
        setColumns(result.Columns ?? []);
        return result;
      } catch (error) {
        const listed = problemsOf(error)[0]?.Metadata?.Columns as FileColumn[] | undefined;
        if (listed) setColumns(listed);
        throw error;
      }
    },
    staleTime: Infinity,
    gcTime: 0,
  });

  return {
    settings,
    change: (patch: Settings) => {
      // Columns are mapped by their places, which another way of reading the file shifts.
      const reshapes = ["Sheet", "Separator", "HeaderRow"].some((name) => name in patch);
      setSettings((old) => ({ ...old, ...(reshapes && { Mapping: undefined }), ...patch }));
      setOperationKey(newId());
    },
    columns,
    progress,
    trial,
    checking: settings !== settled || trial.isFetching,
    run,
    stop: () => stopper.current?.abort(new Error("You stopped the import.")),
  };
}

export type Import = ReturnType<typeof useImport>;
