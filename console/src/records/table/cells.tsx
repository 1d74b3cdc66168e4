// Scrolling draws a row for each frame. Mantine's components set variables on each element, which costs
// more than a frame allows, so the commonest cells are plain markup.
import { useQuery } from "@tanstack/react-query";
import { Link } from "react-router";
import { call } from "@/api";
import { batched } from "@/api/batch";
import { type Field, FieldValue, isEmpty } from "@/fields";
import { useRecordName } from "@/fields/RecordLink";
import { labelOf } from "@/format/labels";
import { paths } from "@/paths";
import classes from "./table.module.css";

const pills = (names: string[]) =>
  names.map((name, place) => (
    <span key={place} className={classes.pill}>
      {name}
    </span>
  ));

function Reference({ entity, id }: { entity: string; id: string }) {
  const { name, visible } = useRecordName(entity, id);
  return visible ? (
    <Link to={paths.record(entity, id)} tabIndex={-1} className={classes.reference}>
      {name}
    </Link>
  ) : (
    <span className={classes.unnamed}>{name}</span>
  );
}

export function Cell({ field, value }: { field: Field; value: unknown }) {
  const { Type, Options = [], Target = "" } = field;
  if (isEmpty(value)) return null;
  if (Type === "Reference") return <Reference entity={Target} id={value as string} />;
  if (Type !== "Select" && Type !== "MultiSelect") return <FieldValue field={field} value={value} compact />;
  return pills(([value].flat() as string[]).map((key) => labelOf(Options.find(({ Key }) => Key === key) ?? { Key: key })));
}

const lookUpTags = batched(async (OwnerContext, OwnerIds) => {
  const { Items } = await call("tags.query", { body: { OwnerKind: "EntityInstance", OwnerContext, OwnerIds } });
  return { Items: Items.map(({ OwnerId, Tags = [] }) => ({ Id: OwnerId, names: Tags.map(({ Name }) => Name) })) };
});

export function TagsCell({ entity, id }: { entity: string; id: string }) {
  const { data } = useQuery({
    queryKey: ["api", "tags.query", entity, id],
    queryFn: async () => (await lookUpTags(entity, id))?.names ?? [],
    staleTime: 60_000,
  });
  return pills(data ?? []);
}
