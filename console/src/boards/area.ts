import { SquareKanban } from "lucide-react";
import { call } from "@/api";
import { labelOf } from "@/format/labels";
import { paths } from "@/paths";
import type { Area } from "@/shell/area";

export const boards: Area = {
  title: "Boards",
  routes: [],
  navigation: async () =>
    (await call("boards.outlines", {})).Items.map((board) => ({ label: labelOf(board), icon: SquareKanban, to: paths.board(board.Key) })),
};
