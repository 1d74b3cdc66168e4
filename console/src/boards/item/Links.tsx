import { ActionIcon, Anchor, Button, Group, Select, Stack } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { Link2, Unlink } from "lucide-react";
import { useState } from "react";
import { Link } from "react-router";
import { call, type Item, usePages, useRead, useWrite } from "@/api";
import { batched } from "@/api/batch";
import { humanize, labelOf } from "@/format/labels";
import { paths } from "@/paths";
import { EmptyState } from "@/ui/EmptyState";
import { ErrorAlert } from "@/ui/ErrorAlert";
import { FormDialog } from "@/ui/FormDialog";
import { PageSection } from "@/ui/Page";
import { PagedTable } from "@/ui/PagedTable";
import { StatusBadge } from "@/ui/StatusBadge";
import { useQuery } from "@tanstack/react-query";
import { type BoardItem, statusOf, titleOf, toneOf, useBoard } from "../board";
import { ItemPicker } from "../ItemPicker";

type ItemLink = Item<"items.links">;

const lookUp = batched((key, ids) =>
  call("items.query", { key, body: { Filter: "item.Id in params.ids", Params: { ids }, Limit: ids.length } }),
);

function phraseOf({ Relation = "", Direction }: Pick<ItemLink, "Relation" | "Direction">) {
  return Direction === "Incoming" ? `${humanize(Relation)} this item` : `This item ${humanize(Relation).toLowerCase()}`;
}

/** An item's typed links, and its children. */
export function Links({ item, editable }: { item: BoardItem; editable: boolean }) {
  const { Key: key, Relations = [] } = useBoard();
  const [adding, dialog] = useDisclosure();
  const links = usePages("items.links", { key, id: item.Id });
  const children = usePages("items.query", { key, body: { Tree: { Relation: "Children", Of: item.Id } } });
  const unlink = useWrite("items.unlink");
  const remove = ({ Relation, ItemId, Board, Direction }: ItemLink) =>
    unlink.mutate({ key, id: item.Id, body: { RowVersion: item.RowVersion, Links: [{ Relation, ItemId, Board, Direction }] } });
  return (
    <Stack>
      <PagedTable
        label="Links"
        list={links}
        rowKey={(link) => `${link.Relation}.${link.Direction}.${link.ItemId ?? links.items.indexOf(link)}`}
        empty={
          <EmptyState icon={Link2} title="No links">
            {Relations.length > 0 ? "A link joins this item to another, on any board." : "This board has no relations to link items by."}
          </EmptyState>
        }
        columns={[
          { title: "Relation", cell: (link) => link.Relation && phraseOf(link) },
          { title: "Item", cell: ({ ItemId, Board = key }) => (ItemId ? <Linked boardKey={Board} id={ItemId} /> : "Hidden from you") },
          {
            title: "Actions",
            untitled: true,
            width: 40,
            cell: (link) =>
              editable &&
              !link.Masked && (
                <ActionIcon aria-label={`Unlink ${link.Number}`} disabled={unlink.isPending} onClick={() => remove(link)}>
                  <Unlink />
                </ActionIcon>
              ),
          },
        ]}
      />
      {editable && Relations.length > 0 && (
        <Group justify={links.items.length > 0 ? "start" : "center"}>
          <Button variant="default" leftSection={<Link2 size={14} />} onClick={dialog.open}>
            Add a link
          </Button>
        </Group>
      )}
      {children.items.length > 0 && (
        <PageSection title="Children">
          <PagedTable
            label="Children"
            list={children}
            rowKey={({ Id }) => Id}
            columns={[{ title: "Item", untitled: true, cell: ({ Id }) => <Linked boardKey={key} id={Id} /> }]}
          />
        </PageSection>
      )}
      {adding && <LinkDialog item={item} onClose={dialog.close} />}
    </Stack>
  );
}

function Linked({ boardKey, id }: { boardKey: string; id: string }) {
  const board = useRead("boards.outlines", {}).data?.Items.find(({ Key }) => Key === boardKey);
  const item = useQuery({ queryKey: ["api", "items.linked", boardKey, id], queryFn: () => lookUp(boardKey, id) }).data;
  if (!item || !board) return null;
  const status = statusOf(board, item.Status);
  return (
    <Group gap="xs" justify="space-between" wrap="nowrap">
      <Anchor component={Link} to={paths.item(boardKey, id)}>
        {item.Number} {titleOf(item)}
      </Anchor>
      <StatusBadge tone={toneOf(status)}>{labelOf(status)}</StatusBadge>
    </Group>
  );
}

function LinkDialog({ item, onClose }: { item: BoardItem; onClose: () => void }) {
  const { Key: key, Relations = [] } = useBoard();
  const boards = useRead("boards.outlines", {}).data?.Items ?? [];
  const kinds = Relations.flatMap((Relation) => (["Outgoing", "Incoming"] as const).map((Direction) => ({ Relation, Direction })));
  const [kind, setKind] = useState(0);
  const [Board, setBoard] = useState(key);
  const [ItemId, setItemId] = useState<string | null>(null);
  const link = useWrite("items.link", { inline: true, onSuccess: onClose });
  return (
    <FormDialog
      title={`Link ${item.Number}`}
      action="Link"
      dirty={false}
      busy={link.isPending}
      disabled={!ItemId}
      onSubmit={() =>
        link.mutate({ key, id: item.Id, body: { RowVersion: item.RowVersion, Links: [{ ...kinds[kind], Board, ItemId: ItemId ?? "" }] } })
      }
      onClose={onClose}
    >
      <Select
        label="Relation"
        allowDeselect={false}
        data={kinds.map((one, place) => ({ value: String(place), label: phraseOf(one) }))}
        value={String(kind)}
        onChange={(place) => setKind(Number(place))}
      />
      {boards.length > 1 && (
        <Select
          label="Board"
          allowDeselect={false}
          data={boards.map((board) => ({ value: board.Key, label: labelOf(board) }))}
          value={Board}
          onChange={(chosen) => {
            setBoard(chosen ?? key);
            setItemId(null);
          }}
        />
      )}
      <ItemPicker key={Board} label="Other item" boardKey={Board} except={item.Id} value={ItemId} onChange={setItemId} />
      <ErrorAlert error={link.error} />
    </FormDialog>
  );
}
