import { CloseButton, Text, UnstyledButton } from "@mantine/core";
import { Fragment, type ReactNode, useMemo } from "react";
import { FieldValue } from "@/fields";
import { useRecordName } from "@/fields/RecordLink";
import { conditionsOf, expressionOf, inlined, isGroup, type Part } from "./expression";
import classes from "./filter.module.css";
import type { FilterProps } from "./FilterEditor";
import { takesValue } from "./operators";
import { valueFieldOf } from "./subjects";

export const joinerWords = { "&&": "and", "||": "or" };

const RecordName = ({ entity, id }: { entity: string; id: string }) => useRecordName(entity, id).name;

function InWords({ part }: { part: Part }) {
  if (isGroup(part)) {
    return part.parts.map((one, place) => (
      <Fragment key={one.id}>
        {place > 0 && <i> {joinerWords[part.joiner]} </i>}
        {isGroup(one) && "("}
        <InWords part={one} />
        {isGroup(one) && ")"}
      </Fragment>
    ));
  }
  const { subject, operator, value } = part;
  if (!subject || !operator) return null;
  const field = valueFieldOf(subject, operator);
  const shown =
    field.Type === "Reference" ? (
      <RecordName entity={field.Target ?? ""} id={String(value)} />
    ) : (
      <FieldValue field={field} value={value} compact />
    );
  return (
    <>
      {subject.label} <i>{operator.label}</i> {takesValue(operator) && shown} {operator.unit}
    </>
  );
}

export function FilterSummary({ subjects, filter, params, onChange, onEdit }: FilterProps & { onEdit: () => void }) {
  const root = useMemo(() => conditionsOf(filter, params, subjects), [filter, params, subjects]);
  const chip = (content: ReactNode, remove: () => void) => (
    <span className={classes.chip}>
      <UnstyledButton onClick={onEdit}>{content}</UnstyledButton>
      <CloseButton size={24} iconSize={14} aria-label="Remove this condition" onClick={remove} />
    </span>
  );
  return (
    <section aria-label="Filter" className={classes.summary}>
      {root?.parts.map((part, place) => (
        <Fragment key={place}>
          {place > 0 && (
            <Text size="xs" c="dimmed">
              {joinerWords[root.joiner]}
            </Text>
          )}
          {chip(<InWords part={part} />, () => onChange(expressionOf({ ...root, parts: root.parts.toSpliced(place, 1) })))}
        </Fragment>
      )) ?? chip(<code>{inlined(filter, params)}</code>, () => onChange({ filter: "", params: {} }))}
    </section>
  );
}
