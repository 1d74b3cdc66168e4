import { Stack, Text } from "@mantine/core";
import { History } from "lucide-react";
import { type Assignment, type Item, useLive, usePages } from "@/api";
import { type Field, FieldValue } from "@/fields";
import { humanize, labelOf } from "@/format/labels";
import { PrincipalName } from "@/people/PrincipalName";
import { EmptyState } from "@/ui/EmptyState";
import { Loaded } from "@/ui/Loading";
import { Moment } from "@/ui/Moment";
import { Changes, type FieldChanges } from "./Changes";
import { describe } from "./describe";
import { More } from "./More";
import { type Owner, ownerQuery, useFieldsOf } from "./owner";
import classes from "./resource.module.css";

interface ActivityProps {
  owner: Owner;
  /** Only these types of event, as in "record,comment.Add". */
  types?: string;
  /** How to show changed values. By default these are the fields of the owner's definition or board. */
  fields?: Field[];
}

/** What has happened to a record, a board item or a task, newest first, with values before and after. */
export function Activity({ owner, types, fields }: ActivityProps) {
  const own = useFieldsOf(owner);
  const list = usePages("activity.list", { ...ownerQuery(owner), Types: types, Limit: 30 });
  useLive({ id: owner.Id }, ["activity"]);
  return (
    <Loaded query={list}>
      {() => (
        <Stack gap={0}>
          <ol aria-label="Activity" className={classes.list}>
            {list.items.map((event, place) => (
              <Entry key={`${event.Cursor}.${place}`} event={event} fields={fields ?? own} />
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
  Responsibility?: string;
  Subjects?: Assignment[];
}

function Entry({ event, fields }: { event: Item<"activity.list">; fields: Field[] }) {
  const { phrase, Icon, builtIn } = describe(event.Type);
  const { Changes: changes, Reason, Name, Board, Responsibility, Subjects } = ((builtIn && event.Data) || {}) as Details;
  const duty = Responsibility ? (fields.find(({ Key }) => Key === Responsibility) ?? { Key: Responsibility }) : undefined;
  const object = Name ?? event.File?.Name ?? (duty && labelOf(duty)) ?? (Board && humanize(Board));
  const means = event.Function ?? (["User", "System"].includes(event.Source) ? undefined : event.Source.toLowerCase());
  return (
    <li className={classes.entry}>
      <span className={classes.mark}>
        <Icon size={13} />
      </span>
      <Text c="dimmed">
        <Text span inherit fw={500} c="var(--mantine-color-text)">
          <PrincipalName kind="users" id={event.ActorId} />
        </Text>{" "}
        {phrase}{" "}
        <Text span inherit c="var(--mantine-color-text)">
          {object}
        </Text>
        {means && ` by ${means}`}
        {event.OnBehalfOfId && event.OnBehalfOfId !== event.ActorId && (
          <>
            {" for "}
            <PrincipalName kind="users" id={event.OnBehalfOfId} />
          </>
        )}
        {" · "}
        <Moment at={event.At} />
      </Text>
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
        <Changes changes={changes} fields={fields} />
      </Stack>
    </li>
  );
}
