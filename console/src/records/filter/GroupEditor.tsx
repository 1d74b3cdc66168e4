import { Button, CloseButton, Group as Bar, NativeSelect } from "@mantine/core";
import { Plus } from "lucide-react";
import { newId } from "@/api";
import { ConditionEditor } from "./ConditionEditor";
import { type Group, groupOf, isGroup, type Part } from "./expression";
import classes from "./filter.module.css";
import { joinerWords } from "./FilterSummary";
import type { Subject } from "./subjects";

const maxDepth = 3;
const joiners = Object.entries(joinerWords).map(([value, label]) => ({ value, label }));

interface GroupEditorProps {
  entity: string;
  subjects: Subject[];
  group: Group;
  depth?: number;
  onChange: (group: Group) => void;
}

export function GroupEditor({ entity, subjects, group, depth = 0, onChange }: GroupEditorProps) {
  const { joiner, parts } = group;
  const add = (part: Part) => onChange({ ...group, parts: [...parts, part] });
  return (
    <fieldset className={classes.group} data-nested={depth > 0 || undefined} aria-label={depth > 0 ? "Group" : "Conditions"}>
      {parts.map((part, place) => {
        const shared = { entity, subjects, onChange: (next: Part) => onChange({ ...group, parts: parts.with(place, next) }) };
        return (
          <div key={part.id} className={classes.part}>
            {place === 1 ? (
              <NativeSelect
                aria-label="Join with"
                data={joiners}
                value={joiner}
                onChange={({ currentTarget }) => onChange({ ...group, joiner: currentTarget.value as Group["joiner"] })}
              />
            ) : (
              <span className={classes.joiner}>{place === 0 ? "Where" : joinerWords[joiner]}</span>
            )}
            {isGroup(part) ? <GroupEditor {...shared} group={part} depth={depth + 1} /> : <ConditionEditor {...shared} condition={part} />}
            <CloseButton
              mt={2}
              aria-label={isGroup(part) ? "Remove this group" : "Remove this condition"}
              onClick={() => onChange({ ...group, parts: parts.toSpliced(place, 1) })}
            />
          </div>
        );
      })}
      <Bar gap={4}>
        <Button variant="subtle" color="gray" size="xs" leftSection={<Plus />} onClick={() => add({ id: newId() })}>
          Add a condition
        </Button>
        {depth < maxDepth && (
          <Button
            variant="subtle"
            color="gray"
            size="xs"
            leftSection={<Plus />}
            onClick={() => add(groupOf(joiner === "&&" ? "||" : "&&", [{ id: newId() }]))}
          >
            Add a group
          </Button>
        )}
      </Bar>
    </fieldset>
  );
}
