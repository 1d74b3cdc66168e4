import { Table2 } from "lucide-react";
import { labelOf } from "@/format/labels";
import { paths } from "@/paths";
import type { Area } from "@/shell/area";

export const records: Area = {
  title: "Work",
  routes: [],
  navigation: ({ recordTypes, may }) =>
    recordTypes.map((type) => ({
      label: labelOf(type),
      icon: Table2,
      to: may("View", type.Key) ? paths.records(type.Key) : paths.newRecord(type.Key),
    })),
};
