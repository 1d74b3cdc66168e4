import { Button, Group as Bar, SegmentedControl, Text } from "@mantine/core";
import { useDebouncedCallback } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { call, newId, type Values } from "@/api";
import { CodeEditor } from "@/code/CodeEditor";
import { ErrorAlert } from "@/ui/ErrorAlert";
import { conditionsOf, expressionOf, type Group, inlined } from "./expression";
import classes from "./filter.module.css";
import { GroupEditor } from "./GroupEditor";
import type { Subject } from "./subjects";

export interface FilterProps {
  subjects: Subject[];
  filter: string;
  params: Values;
  onChange: (patch: { filter: string; params: Values }) => void;
}

const builtIn = ["today", "now", "user.Id", "user.Roles", "user.Groups", "contains", "startsWith", "endsWith", "null"];

const orBlank = (root: Group | undefined) => (root?.parts.length === 0 ? { ...root, parts: [{ id: newId() }] } : root);

/** Edits a filter as conditions, which apply as they become complete, or as text, which applies once the host accepts it. */
export function FilterEditor({
  entity,
  subjects,
  filter,
  params,
  onChange,
  onClose,
}: FilterProps & { entity: string; onClose: () => void }) {
  const [root, setRoot] = useState(() => orBlank(conditionsOf(filter, params, subjects)));
  const [text, setText] = useState(() => inlined(filter, params));
  const [stuck, setStuck] = useState(false);
  const applySoon = useDebouncedCallback((group: Group) => onChange(expressionOf(group)), 250);
  const applyText = useMutation({
    mutationFn: () => call("records.query", { key: entity, body: { Filter: text, Limit: 1, Select: ["DisplayName"] } }),
    onSuccess: () => onChange({ filter: text.trim(), params: {} }),
  });

  // Something else may set the filter while this is open, as a view's changes do when they are discarded.
  const applied = inlined(filter, params);
  const [seen, setSeen] = useState(applied);
  const edited = root && expressionOf(root);
  const written = edited ? inlined(edited.filter, edited.params) : text.trim();
  if (applied !== seen) {
    setSeen(applied);
    if (applied !== written && !applySoon.isPending()) {
      setRoot(orBlank(conditionsOf(filter, params, subjects)));
      setText(applied);
    }
  }

  function switchTo(mode: string) {
    const conditions = mode === "Conditions" ? orBlank(conditionsOf(text, {}, subjects)) : undefined;
    applySoon.flush();
    applyText.reset();
    setStuck(mode === "Conditions" && !conditions);
    setRoot(conditions);
    if (conditions) onChange(expressionOf(conditions));
    else setText(written);
  }

  function finish() {
    applySoon.flush();
    if (root || written === applied) onClose();
    else applyText.mutate(undefined, { onSuccess: onClose });
  }

  return (
    <form
      aria-label="Filter"
      className={classes.editor}
      onSubmit={(event) => {
        event.preventDefault();
        finish();
      }}
    >
      {root ? (
        <GroupEditor
          entity={entity}
          subjects={subjects}
          group={root}
          onChange={(group) => {
            setRoot(group);
            applySoon(group);
          }}
        />
      ) : (
        <div>
          <CodeEditor
            label="Expression"
            language="expression"
            value={text}
            onChange={setText}
            placeholder="record.CreatedBy == user.Id && record.CreatedAt > now - duration('48h')"
            completions={[...subjects.map(({ path }) => path), ...builtIn]}
            invalid={applyText.isError}
          />
          {stuck && (
            <Text c="dimmed" mt="xs" component="output" display="block">
              The conditions have no way to say this, so it stays an expression.
            </Text>
          )}
        </div>
      )}
      <ErrorAlert error={applyText.error} />
      <Bar gap="xs" className={classes.bar}>
        <SegmentedControl
          size="xs"
          aria-label="Edit as"
          data={["Conditions", "Expression"]}
          value={root ? "Conditions" : "Expression"}
          onChange={switchTo}
        />
        <Button
          variant="default"
          size="xs"
          ml="auto"
          onClick={() => {
            applySoon.cancel();
            onChange({ filter: "", params: {} });
            onClose();
          }}
        >
          Clear
        </Button>
        <Button variant="default" size="xs" type="submit" loading={applyText.isPending}>
          {root ? "Done" : "Apply"}
        </Button>
      </Bar>
    </form>
  );
}
