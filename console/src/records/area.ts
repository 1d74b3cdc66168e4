import { Download, Play, Table2, Upload } from "lucide-react";
import { call } from "@/api";
import type { Session } from "@/auth/session";
import { labelOf } from "@/format/labels";
import { paths } from "@/paths";
import type { Area, Command } from "@/shell/area";
import { searchRecords } from "./search";

export const mayImport = ({ may }: Session, key: string | undefined) => may("Create", key) || may("Update", key);

export const records: Area = {
  title: "Work",
  routes: [
    { path: "/records/:key", page: () => import("./list/ListPage"), allowed: ({ may }, { key }) => may("View", key) },
    { path: "/records/:key/import", page: () => import("./transfer/ImportPage"), allowed: (session, { key }) => mayImport(session, key) },
  ],
  navigation: ({ recordTypes, may }) =>
    recordTypes.map((type) => ({
      label: labelOf(type),
      icon: Table2,
      to: may("View", type.Key) ? paths.records(type.Key) : paths.newRecord(type.Key),
    })),
  search: searchRecords,
  async commands(session) {
    const actions = (await call("actions.global", {})).Items;
    return [
      ...actions.map(({ Key, Name }): Command => ({ label: Name, icon: Play, hint: "Action", run: paths.action(Key) })),
      ...session.recordTypes.flatMap((type) => [
        mayImport(session, type.Key) && { label: `Import into ${labelOf(type)}`, icon: Upload, run: paths.importRecords(type.Key) },
        session.may("View", type.Key) &&
          session.may("Export", type.Key) && {
            label: `Export ${labelOf(type)}`,
            icon: Download,
            run: paths.records(type.Key, { open: "export" }),
          },
      ]),
    ];
  },
};
