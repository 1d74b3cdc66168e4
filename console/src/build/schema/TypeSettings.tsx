import { Group, Input, Switch } from "@mantine/core";
import type { DeclaredField } from "@/api";
import { labelOf } from "@/format/labels";
import type { Binding } from "../editor/binding";
import { Columns, NumberControl, SelectControl, SwitchControl, TextControl } from "../editor/controls";
import { ExpressionControl } from "../editor/ExpressionControl";
import { keyFrom, NameAndKey } from "../editor/NameAndKey";
import { Rows } from "../editor/Rows";
import { ValueControl } from "../editor/SchemaInputs";
import type { FieldScope } from "./FieldEditor";
import { besideSeries, type Setting, takes, without } from "./fieldTypes";
import { ReferenceSettings } from "./ReferenceSettings";

type Bound = { bind: Binding<DeclaredField> };

/** The settings of a field that depend on its type. */
export function TypeSettings({ bind, scope }: Bound & { scope: FieldScope }) {
  const field = bind.value;
  const has = (setting: Setting) => takes(field, setting);
  const { Key, Type, Options, Scale, Currency, Semantic } = field;
  const sample = { Key, Type, Options, Scale, Currency, Semantic };
  const bound = { Key, Scale, Type: Type === "Money" ? "Decimal" : Type } as const;
  const initial = has("Default") && <DefaultControl bind={bind} sample={sample} />;
  const wide = ["Text", "Markdown", "Json", "Address"].includes(Type);
  const narrow = [
    !wide && initial,
    has("Minimum") && <ValueControl label="Minimum" field={bound} bind={bind.at("Minimum")} />,
    has("Maximum") && <ValueControl label="Maximum" field={bound} bind={bind.at("Maximum")} />,
    has("Scale") && <NumberControl label="Decimal places" placeholder="2" bind={bind.at("Scale")} />,
    has("Currency") && <SelectControl label="Usual currency" choices={Intl.supportedValuesOf("currency")} bind={bind.at("Currency")} />,
    has("MaxLength") && <NumberControl label="Most characters" bind={bind.at("MaxLength")} />,
    has("Pattern") && <TextControl code label="Pattern" placeholder="A regular expression" bind={bind.at("Pattern")} />,
    has("Semantic") && <SelectControl label="Stands for" placeholder="Any text" choices={["TimeZone"]} bind={bind.at("Semantic")} />,
  ];
  return (
    <>
      {has("Options") && <OptionList bind={bind} />}
      {has("Target") && <ReferenceSettings bind={bind} own={scope.own} />}
      {narrow.some(Boolean) && <Columns of={3}>{narrow.map((control, place) => control && <div key={place}>{control}</div>)}</Columns>}
      {wide && initial}
      {has("Schema") && <ValueControl label="JSON Schema" field={sample} bind={bind.at("Schema")} />}
      {has("Series") && !scope.inTable && <SeriesSettings bind={bind} />}
    </>
  );
}

function DefaultControl({ bind, sample }: Bound & { sample: DeclaredField }) {
  const initial = bind.at("Default");
  if (sample.Type !== "Boolean") return <ValueControl label="Default" field={sample} bind={initial} />;
  // A switch could not tell "no" from no default.
  const answer = typeof initial.value === "boolean" ? (initial.value ? "Yes" : "No") : undefined;
  return (
    <SelectControl<string>
      label="Default"
      choices={["Yes", "No"]}
      bind={{ error: initial.error, value: answer, set: (next) => initial.set(next && next === "Yes") }}
    />
  );
}

function OptionList({ bind }: Bound) {
  const options = bind.value.Options ?? [];
  function follow(from: string, to: string | undefined) {
    bind
      .at("Default")
      .update((initial) =>
        Array.isArray(initial) ? initial.flatMap((key: string) => (key === from ? (to ?? []) : key)) : initial === from ? to : initial,
      );
    return true;
  }
  return (
    <Input.Wrapper label="Options" labelElement="div" error={options.length === 0 && bind.at("Options").error}>
      <Rows
        bind={bind.at("Options")}
        noun="option"
        ordered
        nameOf={labelOf}
        blank={{
          Key: keyFrom(
            "",
            "option",
            options.map(({ Key }) => Key),
          ),
        }}
        onRemove={({ Key }) => follow(Key, undefined)}
      >
        {(option) => (
          <Columns>
            <NameAndKey name={option.at("DisplayName")} keyed={option.at("Key")} stem="option" among={options} onRename={follow} />
          </Columns>
        )}
      </Rows>
    </Input.Wrapper>
  );
}

function SeriesSettings({ bind }: Bound) {
  const series = bind.at("Series");
  const toggle = (on: boolean) =>
    bind.update((field) => (on ? { ...without(field, besideSeries), Series: { Pattern: "{Number:5}" } } : without(field, ["Series"])));
  return (
    <>
      <Switch
        label="Number it from a series, as an invoice is"
        checked={Boolean(series.value)}
        onChange={(event) => toggle(event.currentTarget.checked)}
      />
      {series.value && (
        <>
          <Columns>
            <TextControl
              code
              required
              label="Pattern of the number"
              description="As in INV-{Year}-{Number:5}."
              bind={series.at("Pattern")}
            />
            <NumberControl label="First number" placeholder="1" bind={series.at("Start")} />
          </Columns>
          <ExpressionControl label="Draw it when" placeholder="The record is created" bind={series.at("When")} />
          <Group style={{ columnGap: 24 }}>
            <SwitchControl label="Start again each year" bind={series.at("Yearly")} />
            <SwitchControl label="No gaps: a numbered record cannot be deleted" bind={series.at("Gapless")} />
          </Group>
        </>
      )}
    </>
  );
}
