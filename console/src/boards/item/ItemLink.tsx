import { Anchor } from "@mantine/core";
import { Link } from "react-router";
import { useRead } from "@/api";
import { paths } from "@/paths";
import { titleOf, useBoard } from "../board";

/** Names the item of this board whose id is the `value`. */
export function ItemLink({ value }: { value: unknown }) {
  const { Key: key } = useBoard();
  const found = useRead("items.query", { key, body: { Filter: "item.Id == params.id", Params: { id: value }, Archived: "Include" } }).data;
  const item = found?.Items[0];
  if (!item) return found && "Hidden from you";
  return (
    <Anchor component={Link} to={paths.item(key, item.Id)}>
      {titleOf(item)}
    </Anchor>
  );
}
