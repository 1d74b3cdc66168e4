import { FileText } from "lucide-react";
import { call, queryClient, readOptions, type RecordType } from "@/api";
import type { Session } from "@/auth/session";
import { labelOf } from "@/format/labels";
import { paths } from "@/paths";
import type { Command } from "@/shell/area";

const perType = 4;

/** Finds records for the palette, in each record type that has search targets. One that fails does not hide the others. */
export async function searchRecords({ recordTypes, may }: Session, Search: string, signal: AbortSignal) {
  async function find(type: RecordType): Promise<Command[]> {
    const key = type.Key;
    const can = await queryClient.query({ ...readOptions("records.capabilities", { key }), staleTime: 60_000 });
    if (!can.Search?.length) return [];
    const { Items } = await call(
      "records.query",
      { key, body: { Search, Sort: ["-Number"], Select: ["DisplayName"], Limit: perType } },
      signal,
    );
    return Items.map(({ Id, DisplayName = "", Number }) => ({
      label: DisplayName,
      hint: `${labelOf(type)} ${Number}`,
      icon: FileText,
      run: paths.record(key, Id),
    }));
  }
  const found = await Promise.allSettled(recordTypes.filter(({ Key }) => may("View", Key)).map(find));
  return found.flatMap((result) => (result.status === "fulfilled" ? result.value : []));
}
