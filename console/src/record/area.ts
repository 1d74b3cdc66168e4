import { Plus } from "lucide-react";
import { labelOf } from "@/format/labels";
import { paths } from "@/paths";
import type { Area } from "@/shell/area";
import { offered } from "./offered";

export const record: Area = {
  title: "Record",
  routes: [
    { path: "/records/:key/new", page: () => import("./NewRecordPage"), allowed: ({ may }, { key }) => may("Create", key) },
    { path: "/records/:key/:id", page: () => import("./RecordPage"), allowed: ({ may }, { key }) => may("View", key) },
  ],
  commands: ({ recordTypes, may }) => [
    ...offered.commands,
    ...recordTypes.map((type) => may("Create", type.Key) && { label: `New ${labelOf(type)}`, icon: Plus, run: paths.newRecord(type.Key) }),
  ],
};
