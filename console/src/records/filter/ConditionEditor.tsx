import { Autocomplete, NativeSelect, Select } from "@mantine/core";
import { useEffect, useMemo, useRef } from "react";
import { FieldInput } from "@/fields";
import { useTagSuggestions } from "../useTagSuggestions";
import type { Condition } from "./expression";
import classes from "./filter.module.css";
import { takesValue } from "./operators";
import { type Subject, tagsPath, valueFieldOf } from "./subjects";

function TagInput({ entity, value, onChange }: { entity: string; value: string; onChange: (name: string) => void }) {
  const names = useTagSuggestions(entity, value);
  return <Autocomplete aria-label="Value" placeholder="Tag" data={names} value={value} onChange={onChange} />;
}

interface ConditionEditorProps {
  entity: string;
  subjects: Subject[];
  condition: Condition;
  onChange: (condition: Condition) => void;
}

export function ConditionEditor({ entity, subjects, condition, onChange }: ConditionEditorProps) {
  const { id, subject, operator, value } = condition;
  const choices = useMemo(
    () =>
      [...Map.groupBy(subjects, ({ group }) => group)].map(([group, some]) => ({
        group,
        items: some.map(({ path, label }) => ({ value: path, label })),
      })),
    [subjects],
  );
  const picker = useRef<HTMLInputElement>(null);
  useEffect(() => {
    if (!subject) picker.current?.focus();
  }, [subject]);

  const field = subject && operator && takesValue(operator) ? valueFieldOf(subject, operator) : undefined;
  const setValue = (next: unknown) => onChange({ ...condition, value: next });
  return (
    <div className={classes.condition}>
      <Select
        ref={picker}
        aria-label="Field"
        placeholder="Choose a field"
        searchable
        selectFirstOptionOnChange
        allowDeselect={false}
        nothingFoundMessage="No such field"
        comboboxProps={{ keepMounted: false }}
        data={choices}
        value={subject?.path ?? null}
        onChange={(path) => {
          const next = subjects.find((one) => one.path === path);
          onChange({ id, subject: next, operator: next?.operators[0] });
        }}
      />
      {subject && (
        <NativeSelect
          aria-label="Operator"
          data={subject.operators.map(({ label }) => label)}
          value={operator?.label}
          onChange={({ currentTarget }) => {
            const next = subject.operators.find(({ label }) => label === currentTarget.value);
            const fits = next && valueFieldOf(subject, next).Type === field?.Type;
            onChange({ id, subject, operator: next, value: fits ? value : undefined });
          }}
        />
      )}
      {field && (
        <div key={`${subject?.path} ${field.Type}`} className={classes.value}>
          {subject?.path === tagsPath ? (
            <TagInput entity={entity} value={typeof value === "string" ? value : ""} onChange={setValue} />
          ) : (
            <FieldInput
              field={field}
              value={value}
              onChange={setValue}
              framing={{ "aria-label": "Value", ...(field.Type === "String" && { placeholder: "Letter case matters" }) }}
            />
          )}
          {operator?.unit}
        </div>
      )}
    </div>
  );
}
