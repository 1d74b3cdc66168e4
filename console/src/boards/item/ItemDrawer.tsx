import { ActionIcon, Alert, Anchor, Button, Drawer, Group, Menu, Stack, Text, Title } from "@mantine/core";
import { ChevronDown, Ellipsis, Pencil, Trash2 } from "lucide-react";
import { useState } from "react";
import { Link, useLocation, useNavigate, useParams } from "react-router";
import { type Action, call, useRead } from "@/api";
import { ValuesDialog } from "@/fields/ValuesDialog";
import { labelOf } from "@/format/labels";
import { paths } from "@/paths";
import { Activity } from "@/resource/Activity";
import { Comments } from "@/resource/Comments";
import { Files } from "@/resource/Files";
import { Tags } from "@/resource/Tags";
import { confirm } from "@/ui/confirm";
import { Loaded } from "@/ui/Loading";
import { PageSection } from "@/ui/Page";
import { Details, Prose } from "@/work/Details";
import { EditValues } from "@/work/EditValues";
import { UnsavedScope } from "@/work/unsaved";
import { type BoardItem, titleOf, useBoard } from "../board";
import { choiceField, descriptionField, dueField, subjectField } from "../itemFields";
import { MoveMenu } from "../moving/MoveMenu";
import { ItemFacts } from "./ItemFacts";
import { ItemLink } from "./ItemLink";
import { Links } from "./Links";
import { Stays } from "./Stays";

/** An item's details, over its board. */
export default function ItemDrawer() {
  const { id = "" } = useParams();
  const board = useBoard();
  const navigate = useNavigate();
  const query = new URLSearchParams(useLocation().search);
  query.delete("tab");
  const close = async () => await navigate({ pathname: paths.board(board.Key), search: query.toString() }, { flushSync: true });
  const item = useRead("items.get", { key: board.Key, id, WithActions: true });
  // Escape belongs to whatever is open above the drawer.
  const isTopmost = () => document.querySelectorAll("[role=dialog], [role=menu]").length <= 1;
  return (
    <Drawer
      opened
      size={920}
      title={`${labelOf(board)} · ${item.data?.Number ?? "Item"}`}
      padding="lg"
      onClose={() => isTopmost() && void close()}
    >
      <UnsavedScope>
        <Loaded query={item}>{(loaded) => <ItemDetails key={id} item={loaded} close={close} />}</Loaded>
      </UnsavedScope>
    </Drawer>
  );
}

function ItemDetails({ item, close }: { item: BoardItem; close: () => Promise<void> }) {
  const board = useBoard();
  const [editing, setEditing] = useState(false);
  const { RowVersion, Target } = item;
  const args = { key: board.Key, id: item.Id };
  const owner = { Kind: "BoardItem", Context: board.Key, Id: item.Id };
  const may = (action: Action) => !board.Inactive && Boolean(item.Actions?.includes(action));
  const movable = may("Update") && !item.ArchivedAt;
  const editable = movable && !item.ClosedAt;
  const { dataFields } = board;
  const [removable, deletable] = [may("Archive") && !item.ArchivedAt, may("Delete") && Boolean(item.ArchivedAt)];

  const remove = () =>
    confirm({
      title: `Remove ${item.Number} from the board?`,
      message: `It keeps its history, loses its links, and cannot be put back.${Target ? " Its record stays as it is." : ""}`,
      action: "Remove",
      danger: true,
      reason: "required",
      run: (Reason) => call("items.remove", { ...args, body: { RowVersion, Reason } }),
    });
  const destroy = () =>
    confirm({
      title: `Delete ${item.Number} for good?`,
      message: "Its data, comments and files go with it.",
      action: "Delete",
      danger: true,
      reason: "required",
      // The drawer closes first, or the event of the deletion would have it ask for the item again.
      run: (Reason) => close().then(() => call("items.delete", { ...args, body: { RowVersion, Reason } })),
    });

  return (
    <Details
      facts={
        <ItemFacts item={item} editable={editable} assignable={may("Assign") && !item.ArchivedAt} onEditDue={() => setEditing(true)} />
      }
      tabs={[
        { title: "Comments", content: <Comments owner={owner} /> },
        { title: "Files", content: <Files owner={owner} /> },
        { title: "Links", content: <Links item={item} editable={movable} /> },
        Boolean(item.Actions?.includes("ViewHistory")) && {
          title: "History",
          content: (
            <Stack gap="lg">
              <Stays item={item} />
              <Activity
                owner={owner}
                fields={[
                  subjectField,
                  descriptionField,
                  dueField,
                  { Key: "Status", Type: "Select", Options: board.Statuses },
                  choiceField("Cycle", board.cycles),
                  { Key: "EnteredAt", DisplayName: "Entered", Type: "DateTime" },
                  { Key: "ClosedAt", DisplayName: "Closed", Type: "DateTime" },
                  { Key: "Run", DisplayName: "Pass", Type: "Integer" },
                  { Key: "Parent", Type: "String", Display: ItemLink },
                  ...board.fields,
                ]}
              />
            </Stack>
          ),
        },
      ]}
    >
      <Stack gap="xs">
        {item.ArchivedAt && <Alert color="gray">This item has been removed from the board.</Alert>}
        <Title order={3} fz="xl">
          {titleOf(item)}
        </Title>
        {Target?.Entity && Target.Id && (
          <Text>
            <Anchor component={Link} to={paths.record(Target.Entity, Target.Id)}>
              Open {labelOf(board.targets.find(({ Key }) => Key === Target.Entity) ?? { Key: Target.Entity })} {Target.Number}
            </Anchor>
          </Text>
        )}
        <Prose>{item.Description}</Prose>
        <Group gap="xs" mt={4}>
          {movable && (
            <MoveMenu item={item}>
              <Button variant="default" rightSection={<ChevronDown size={14} />}>
                Move to
              </Button>
            </MoveMenu>
          )}
          {editable && (
            <Button variant="default" leftSection={<Pencil size={14} />} onClick={() => setEditing(true)}>
              Edit
            </Button>
          )}
          {(removable || deletable) && (
            <Menu position="bottom-start">
              <Menu.Target>
                <ActionIcon variant="default" size={32} aria-label="More actions">
                  <Ellipsis />
                </ActionIcon>
              </Menu.Target>
              <Menu.Dropdown>
                <Menu.Item c="var(--mantine-color-error)" leftSection={<Trash2 />} onClick={() => void (removable ? remove() : destroy())}>
                  {removable ? "Remove from the board…" : "Delete…"}
                </Menu.Item>
              </Menu.Dropdown>
            </Menu>
          )}
        </Group>
      </Stack>
      {board.tagged && <Tags owner={owner} />}
      {dataFields.length > 0 && (
        <PageSection title="Board data">
          <EditValues
            label="Board data"
            editable={editable}
            fields={dataFields}
            stored={item.Values ?? {}}
            readOnly={item.ReadOnly}
            owner={{ kind: "BoardItem", ...args }}
            save={(Values) => call("items.update", { ...args, body: { RowVersion, Values } })}
          />
        </PageSection>
      )}
      {editing && (
        <ValuesDialog
          title={`Edit ${item.Number}`}
          fields={[{ ...subjectField, Required: !Target }, descriptionField, dueField]}
          stored={{ Subject: item.Subject, Description: item.Description, DueAt: item.DueAt }}
          save={(changed) => call("items.update", { ...args, body: { RowVersion, ...changed } })}
          onClose={() => setEditing(false)}
        />
      )}
    </Details>
  );
}
