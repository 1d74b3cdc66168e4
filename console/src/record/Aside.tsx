import { Stack, Text } from "@mantine/core";
import { useRead } from "@/api";
import { PrincipalName } from "@/people/PrincipalName";
import { Tags } from "@/resource/Tags";
import { Moment } from "@/ui/Moment";
import { BoardItems } from "./BoardItems";
import { Part } from "./Part";
import classes from "./record.module.css";
import { Responsibility } from "./Responsibility";
import { numberOf, ownerOf, type Shown } from "./shown";
import { Tasks } from "./Tasks";

/** What stands beside a record: who answers for it, its tags, and the work on it. */
export function Aside(shown: Shown) {
  const { definition, record } = shown;
  const hasTags = useRead("records.capabilities", { key: definition.Key }).data?.Tags;
  const saves = [
    { word: "Created", at: record.CreatedAt, by: record.CreatedBy },
    ...(record.RowVersion === "1" ? [] : [{ word: "Changed", at: record.UpdatedAt, by: record.UpdatedBy }]),
  ];
  return (
    <aside aria-label="About this record" className={classes.aside}>
      {definition.Fields?.map((field) => field.Type === "Responsibility" && <Responsibility key={field.Key} {...shown} field={field} />)}
      {hasTags && (
        <Part title="Tags">
          <Tags owner={ownerOf(shown)} />
        </Part>
      )}
      <BoardItems {...shown} />
      <Tasks {...shown} />
      <Part title={`About ${numberOf(record)}`}>
        <Stack gap={2}>
          {saves.map(({ word, at, by = "system" }) => (
            <Text key={word}>
              {word} <Moment at={at} /> by <PrincipalName kind="users" id={by} />
            </Text>
          ))}
        </Stack>
      </Part>
    </aside>
  );
}
