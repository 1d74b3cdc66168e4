import { useLocalStorage } from "@mantine/hooks";
import { columnResizingFeature, columnSizingFeature, tableFeatures, useTable } from "@tanstack/react-table";
import { useMemo } from "react";
import type { EntityRecord } from "@/api";
import type { ListColumn } from "../list/columns";

const features = tableFeatures({ columnSizingFeature, columnResizingFeature });

// The host sorts and filters, and rows are drawn from the lines on screen. A row model would only be made anew with every page.
const noRows: EntityRecord[] = [];

/** The headers of the columns, with the widths that the user has dragged them to in this browser. */
export function useColumnWidths(entity: string, columns: ListColumn[]) {
  const [columnSizing, onColumnSizingChange] = useLocalStorage<Record<string, number>>({
    key: `purlin.widths.${entity}`,
    defaultValue: {},
    getInitialValueInEffect: false,
  });
  const table = useTable({
    features,
    data: noRows,
    columns: useMemo(() => columns.map(({ id, width }) => ({ id, size: width, minSize: 64, maxSize: 900 })), [columns]),
    columnResizeMode: "onChange",
    state: { columnSizing },
    onColumnSizingChange,
  });
  return { headers: table.getFlatHeaders(), total: table.getTotalSize() };
}

export type Headers = ReturnType<typeof useColumnWidths>["headers"];
