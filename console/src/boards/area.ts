import { IterationCw, LayoutGrid, Plus, SquareKanban } from "lucide-react";
import { call, queryClient, readOptions } from "@/api";
import { labelOf } from "@/format/labels";
import { paths } from "@/paths";
import type { Area } from "@/shell/area";

// Through the cache, so that a board finds its outline there.
const outlines = async () => (await queryClient.query(readOptions("boards.outlines", {}))).Items;

export const boards: Area = {
  title: "Boards",
  routes: [
    { path: paths.boards, page: () => import("./BoardsPage") },
    {
      path: "/boards/:key",
      page: () => import("./BoardPage"),
      children: [{ path: "/boards/:key/items/:id", page: () => import("./item/ItemDrawer") }],
    },
    { path: "/boards/:key/cycles", page: () => import("./cycles/CyclesPage") },
  ],
  navigation: async () => (await outlines()).map((board) => ({ label: labelOf(board), icon: SquareKanban, to: paths.board(board.Key) })),
  async commands() {
    const all = await outlines();
    const ofBoards = all.map(async (board) => {
      const { Key: key, Inactive, Statuses } = board;
      const mayAdd = !Inactive && Boolean((await call("boards.form", { key })).Actions?.includes("Create"));
      const add = Statuses?.find(({ Kind }) => Kind === "Initial")?.Key;
      return [
        mayAdd && { label: `Add an item to ${labelOf(board)}`, icon: Plus, run: paths.board(key, { add }) },
        { label: `Cycles of ${labelOf(board)}`, icon: IterationCw, run: paths.cycles(key) },
      ];
    });
    return [all.length > 0 && { label: "All boards", icon: LayoutGrid, run: paths.boards }, ...(await Promise.all(ofBoards)).flat()];
  },
  // An item that has a record is found through that.
  async search(_session, Search, signal) {
    const found = (await outlines())
      .filter((board) => board.SelfContained)
      .map(async ({ Key: key }) => {
        const { Items } = await call("items.query", { key, body: { Search, Filter: "item.Subject != null", Limit: 3 } }, signal);
        return Items.map(({ Id, Subject, Number: hint }) => ({ label: Subject ?? "", hint, icon: SquareKanban, run: paths.item(key, Id) }));
      });
    return (await Promise.allSettled(found)).flatMap((result) => (result.status === "fulfilled" ? result.value : []));
  },
};
