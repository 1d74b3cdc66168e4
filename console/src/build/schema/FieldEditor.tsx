import { Button, Group, Input } from "@mantine/core";
import { ChevronRight } from "lucide-react";
import { type ReactNode, use, useState } from "react";
import type { DeclaredField } from "@/api";
import type { Binding } from "../editor/binding";
import { Columns, RolesControl, SelectControl, SwitchControl } from "../editor/controls";
import { ExpressionControl, Vocabulary } from "../editor/ExpressionControl";
import { NameAndKey } from "../editor/NameAndKey";
import { type FieldTypeName, fieldTypes, fixedTypes, retype, takes } from "./fieldTypes";
import { wordsOf } from "./names";
import { TypeSettings } from "./TypeSettings";

/** Where a list of fields stands. */
export interface FieldScope {
  /** Tells the document of a field's new key, or with none of its removal. */
  follow: (from: string, to: string | undefined) => void;
  /** The types that it cannot have. */
  barred?: FieldTypeName[];
  inTable?: boolean;
  /** The key of the definition, which its fields may refer to before it is saved. */
  own?: string;
}

interface FieldEditorProps {
  bind: Binding<DeclaredField>;
  siblings: DeclaredField[];
  types: FieldTypeName[];
  scope: FieldScope;
  /** The editor of a table's own fields. */
  columns: ReactNode;
}

const advanced = ["Computed", "RequiredWhen", "EditableWhen", "ViewRoles", "EditRoles"] as const;

export function FieldEditor({ bind, siblings, types, scope, columns }: FieldEditorProps) {
  const field = bind.value;
  const [more, setMore] = useState(advanced.some((setting) => field[setting]?.length));
  const showsMore = more || advanced.some((setting) => bind.at(setting).error);
  const outer = use(Vocabulary);
  const words = scope.inTable
    ? [...wordsOf(["row", "old"], siblings), ...outer.filter((word) => !/^(record|item|old|statement)\./.test(word))]
    : outer;
  const offered = field.Id ? types.filter((type) => type === field.Type || !fixedTypes.includes(type)) : types;
  return (
    <Vocabulary value={words}>
      <Columns of={3}>
        <NameAndKey name={bind.at("DisplayName")} keyed={bind.at("Key")} stem="field" among={siblings} onRename={scope.follow} />
        <SelectControl<FieldTypeName>
          label="Type"
          usual="String"
          disabled={Boolean(field.Id) && fixedTypes.includes(field.Type)}
          choices={offered.map((value) => ({ value, label: fieldTypes[value].label }))}
          bind={{ ...bind.at("Type"), set: (type) => bind.update((old) => retype(old, type ?? old.Type)) }}
        />
      </Columns>
      {field.Type !== "InverseReference" && (
        <Group gap="xs" style={{ columnGap: 24 }}>
          <SwitchControl label="Required" bind={bind.at("Required")} />
          {takes(field, "Unique") && <SwitchControl label="Unique" bind={bind.at("Unique")} />}
          <SwitchControl label="Read-only" bind={bind.at("ReadOnly")} />
          {takes(field, "Single") && <SwitchControl label="One holder at a time" bind={bind.at("Single")} />}
          {takes(field, "AssignCreator") && <SwitchControl label="Assign the creator" bind={bind.at("AssignCreator")} />}
        </Group>
      )}
      <TypeSettings key={field.Type} bind={bind} scope={scope} />
      {columns && (
        <Input.Wrapper label="Columns" labelElement="div">
          {columns}
        </Input.Wrapper>
      )}
      <div>
        <Button
          variant="subtle"
          color="gray"
          size="compact-sm"
          ml={-6}
          aria-expanded={showsMore}
          leftSection={<ChevronRight size={14} style={{ rotate: showsMore ? "90deg" : undefined }} />}
          onClick={() => setMore(!showsMore)}
        >
          Logic and roles
        </Button>
      </div>
      {showsMore && (
        <>
          {takes(field, "Computed") && (
            <ExpressionControl
              label="Computed as"
              description="Anyone who may save can overwrite it, unless it is also read-only."
              bind={bind.at("Computed")}
            />
          )}
          <Columns>
            {takes(field, "RequiredWhen") && <ExpressionControl label="Required when" bind={bind.at("RequiredWhen")} />}
            {takes(field, "EditableWhen") && (
              <ExpressionControl label="Editable when" placeholder="Always" bind={bind.at("EditableWhen")} />
            )}
          </Columns>
          <Columns>
            <RolesControl label="Seen only by" placeholder="Anyone who sees the record" bind={bind.at("ViewRoles")} />
            <RolesControl label="Edited only by" placeholder="Anyone who may save the record" bind={bind.at("EditRoles")} />
          </Columns>
        </>
      )}
    </Vocabulary>
  );
}
