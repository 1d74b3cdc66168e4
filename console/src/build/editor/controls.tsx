// Inputs that are bound to a place in a document. An empty one leaves its member out.
import { Checkbox, MultiSelect, NumberInput, Select, SimpleGrid, Switch, TagsInput, TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import { Composite } from "@/fields/Composite";
import { humanize, labelOf } from "@/format/labels";
import { PrincipalsPicker } from "@/people/PrincipalPicker";
import type { Slot } from "./binding";
import classes from "./editor.module.css";

export interface ControlProps<T> {
  bind: Slot<T>;
  label: string;
  description?: ReactNode;
  placeholder?: string;
  required?: boolean;
  disabled?: boolean;
}

export type Choices<T extends string = string> = readonly (T | { value: T; label: string })[];

export const choicesOf = (things: { Key: string; DisplayName?: string }[] = []) =>
  things.map((one) => ({ value: one.Key, label: labelOf(one) }));

/** Lists the chosen values too, so that one which is not on offer stays visible. */
function dataOf(choices: Choices, chosen: string[]) {
  const labelled = choices.map((one) => (typeof one === "string" ? ([one, humanize(one)] as const) : ([one.value, one.label] as const)));
  const labels = new Map(labelled);
  for (const value of chosen) if (!labels.has(value)) labels.set(value, value);
  return [...labels].filter(([value]) => value).map(([value, label]) => ({ value, label }));
}

export const framingOf = <T,>({ bind, required, ...rest }: ControlProps<T>) => ({ ...rest, withAsterisk: required, error: bind.error });

/** Controls side by side, and on a phone one below the other. */
export function Columns({ of = 2, children }: { of?: number; children: ReactNode }) {
  return <SimpleGrid cols={{ base: 1, sm: of }}>{children}</SimpleGrid>;
}

export function TextControl({ code, ...props }: ControlProps<string> & { code?: boolean }) {
  const { bind, required } = props;
  return (
    <TextInput
      {...framingOf(props)}
      autoComplete="off"
      spellCheck={!code}
      classNames={{ input: code ? classes.code : undefined }}
      value={bind.value ?? ""}
      onChange={({ currentTarget: { value } }) => bind.set(value || (required ? "" : undefined))}
    />
  );
}

export function NumberControl({ fractions = false, ...props }: ControlProps<number> & { fractions?: boolean }) {
  return (
    <NumberInput
      {...framingOf(props)}
      hideControls
      allowNegative={false}
      allowDecimal={fractions}
      value={props.bind.value ?? ""}
      onChange={(value) => props.bind.set(value === "" ? undefined : Number(value))}
    />
  );
}

export function SwitchControl({ bind, ...props }: ControlProps<boolean>) {
  return (
    <Switch
      {...props}
      error={bind.error}
      checked={Boolean(bind.value)}
      onChange={(event) => bind.set(event.currentTarget.checked || undefined)}
    />
  );
}

/** `usual` is what the host takes a missing member for. */
export function SelectControl<T extends string>({
  choices,
  usual,
  ...props
}: ControlProps<T> & { choices: Choices<NoInfer<T>>; usual?: NoInfer<T> }) {
  const value = props.bind.value || usual || null;
  return (
    <Select
      {...framingOf(props)}
      data={dataOf(choices, value ? [value] : [])}
      searchable={choices.length > 7}
      allowDeselect={false}
      clearable={!props.required && !usual}
      nothingFoundMessage="Nothing to choose"
      value={value as string | null}
      onChange={(next) => props.bind.set((next ?? undefined) as T | undefined)}
    />
  );
}

export function ManyControl<T extends string>({ choices, placeholder, ...props }: ControlProps<T[]> & { choices: Choices<NoInfer<T>> }) {
  const value: string[] = props.bind.value ?? [];
  return (
    <MultiSelect
      {...framingOf(props)}
      data={dataOf(choices, value)}
      searchable
      hidePickedOptions
      nothingFoundMessage="Nothing more to choose"
      placeholder={value.length > 0 ? undefined : placeholder}
      value={value}
      onChange={(next) => props.bind.set(next as T[])}
    />
  );
}

/** Words that are typed, or taken from some suggestions. */
export function WordsControl({ suggestions = [], placeholder, ...props }: ControlProps<string[]> & { suggestions?: string[] }) {
  const value = props.bind.value ?? [];
  return (
    <TagsInput
      {...framingOf(props)}
      data={[...new Set(suggestions)]}
      placeholder={value.length > 0 ? undefined : placeholder}
      value={value}
      onChange={props.bind.set}
    />
  );
}

export function ChecksControl<T extends string>({ choices, ...props }: ControlProps<T[]> & { choices: readonly NoInfer<T>[] }) {
  const value = props.bind.value ?? [];
  return (
    <Composite framing={framingOf(props)}>
      <div className={classes.checks}>
        {choices.map((choice) => (
          <Checkbox
            key={choice}
            size="xs"
            styles={{ label: { fontSize: "var(--mantine-font-size-sm)" } }}
            label={humanize(choice)}
            checked={value.includes(choice)}
            onChange={(event) =>
              props.bind.set(event.currentTarget.checked ? [...value, choice] : value.filter((other) => other !== choice))
            }
          />
        ))}
      </div>
    </Composite>
  );
}

export function RolesControl({ placeholder, ...props }: ControlProps<string[]>) {
  const value = props.bind.value ?? [];
  return (
    <PrincipalsPicker
      kind="roles"
      {...framingOf(props)}
      placeholder={value.length > 0 ? undefined : placeholder}
      value={value}
      onChange={props.bind.set}
    />
  );
}

export const labelled = <T extends string>(labels: Record<T, string>) =>
  (Object.keys(labels) as T[]).map((value) => ({ value, label: labels[value] }));
