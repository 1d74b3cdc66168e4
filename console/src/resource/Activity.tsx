import { Anchor, Stack, Text } from "@mantine/core";
import { History } from "lucide-react";
import { Link } from "react-router";
import { type Assignment, type Item, useLive, usePages } from "@/api";
import { type Field, FieldValue } from "@/fields";
import { humanize, labelOf } from "@/format/labels";
import { PrincipalName } from "@/people/PrincipalName";
import { EmptyState } from "@/ui/EmptyState";
import { Loaded } from "@/ui/Loading";
import { Moment } from "@/ui/Moment";
import { Changes, type FieldChanges } from "./Changes";
import { describe } from "./describe";
import { Deed } from "./Deed";
import { More } from "./More";
import { type Owner, ownerQuery, useFieldsOf } from "./owner";
import classes from "./resource.module.css";

interface ActivityProps {
  owner: Owner;
  /** Only these types of event, as in "record,comment.Add". */
  types?: string;
  /** How to show changed values. By default these are the fields of the owner's definition or board. */
  fields?: Field[];
  /** Gives the address of the owner as it was at an instant. */
  versionAt?: (at: string) => string;
}

/** The saves of an item whose link.Add or link.Delete tells the same, and more. */
const echoes = ["boardItem.Link", "boardItem.Unlink"];

/** What has happened to a record, a board item or a task, newest first, with values before and after. */
export function Activity({ owner, types, fields, versionAt }: ActivityProps) {
  const own = useFieldsOf(owner);
  const list = usePages("activity.list", { ...ownerQuery(owner), Types: types, Limit: 30 });
  useLive({ id: owner.Id }, ["activity"]);
  return (
    <Loaded query={list}>
      {() => (
        <Stack gap={0}>
          <ol aria-label="Activity" className={classes.list}>
            {list.items
              .filter(({ Type }) => !echoes.includes(Type))
              .map((event, place) => (
                <Entry key={`${event.Cursor}.${place}`} event={event} fields={fields ?? own} version={versionAt?.(event.At)} />
              ))}
          </ol>
          {list.items.length === 0 && !list.hasNextPage && <EmptyState icon={History} title="Nothing of this kind has happened yet" />}
          <More list={list}>Show earlier</More>
        </Stack>
      )}
    </Loaded>
  );
}

/** The members of the data of the built-in events that are shown. */
interface Details {
  Changes?: FieldChanges;
  Reason?: string;
  Name?: string;
  Board?: string;
  Relation?: string;
  Direction?: string;
  Responsibility?: string;
  Subjects?: Assignment[];
}

function Entry({ event, fields, version }: { event: Item<"activity.list">; fields: Field[]; version?: string }) {
  const { phrase, Icon, builtIn } = describe(event.Type);
  const {
    Changes: changes,
    Reason,
    Name,
    Board,
    Relation,
    Direction,
    Responsibility,
    Subjects,
  } = ((builtIn && event.Data) || {}) as Details;
  const duty = Responsibility ? (fields.find(({ Key }) => Key === Responsibility) ?? { Key: Responsibility }) : undefined;
  const link = Relation && `${humanize(Relation)} (${Direction?.toLowerCase()})`;
  const object = Name ?? link ?? event.File?.Name ?? (duty && labelOf(duty)) ?? (Board && humanize(Board));
  const means = event.Function ?? (["User", "System"].includes(event.Source) ? undefined : event.Source.toLowerCase());
  return (
    <Deed
      icon={Icon}
      actor={event.ActorId}
      did={
        <>
          {phrase}{" "}
          <Text span inherit c="var(--mantine-color-text)">
            {object}
          </Text>
          {means && ` through ${means}`}
          {event.OnBehalfOfId && event.OnBehalfOfId !== event.ActorId && (
            <>
              {" for "}
              <PrincipalName kind="users" id={event.OnBehalfOfId} />
            </>
          )}
          {" · "}
          <Moment at={event.At} />
          {version && event.Type.startsWith("record.") && (
            <>
              {" · "}
              <Anchor component={Link} to={version} underline="always" c="inherit">
                View this version
              </Anchor>
            </>
          )}
        </>
      }
    >
      <Stack gap={0}>
        {[Reason, event.Type === "comment.Add" && event.Comment?.Excerpt].filter(Boolean).map((words, place) => (
          <Text key={place} component="blockquote" className={classes.quote} mt={6}>
            {words}
          </Text>
        ))}
        {duty && Subjects && (
          <Text component="div" mt={6}>
            <FieldValue field={{ ...duty, Type: "Responsibility" }} value={Subjects} />
          </Text>
        )}
        <Changes changes={changes} fields={fields} first={["record.Create", "boardItem.Add"].includes(event.Type)} />
      </Stack>
    </Deed>
  );
}
