import { CheckIcon, CloseButton, Combobox, Group, InputBase, Pill, PillsInput, Text, useCombobox } from "@mantine/core";
import { useDebouncedCallback } from "@mantine/hooks";
import { type ChangeEvent, type KeyboardEvent, type ReactNode, useEffect, useState } from "react";
import { ErrorAlert } from "./ErrorAlert";

/** What stands around any input. */
export interface Framing {
  label?: string;
  "aria-label"?: string;
  description?: ReactNode;
  placeholder?: string;
  error?: ReactNode;
  withAsterisk?: boolean;
  disabled?: boolean;
}

export interface Choice {
  id: string;
  label: string;
  hint?: string;
}

interface PickerProps extends Framing {
  multiple?: boolean;
  chosen: Choice[];
  choices: Choice[];
  loading: boolean;
  failure: unknown;
  /** Gets "" when the list opens, and then what is typed. */
  onSearch: (text: string) => void;
  onChange: (ids: string[]) => void;
}

/** Chooses among things that the host searches for. */
export function Picker({
  multiple,
  chosen,
  choices,
  loading,
  failure,
  onSearch,
  onChange,
  placeholder,
  "aria-label": name,
  ...framing
}: PickerProps) {
  const [typed, setTyped] = useState<string>();
  const [asked, setAsked] = useState("");
  function ask(text: string) {
    setAsked(text);
    onSearch(text);
  }
  const search = useDebouncedCallback(ask, 200);
  const combobox = useCombobox({
    onDropdownOpen: () => ask(""),
    onDropdownClose() {
      combobox.resetSelectedOption();
      setTyped(undefined);
    },
  });
  // Enter takes the best match.
  const { selectFirstOption } = combobox;
  const best = typed?.trim() === asked && asked && !loading ? choices[0]?.id : undefined;
  useEffect(() => {
    if (best) selectFirstOption();
  }, [best, selectFirstOption]);
  const ids = chosen.map((choice) => choice.id);
  const without = (id: string | undefined) => onChange(ids.filter((other) => other !== id));

  function choose(id: string) {
    if (multiple && ids.includes(id)) without(id);
    else onChange(multiple ? [...ids, id] : [id]);
    combobox.closeDropdown();
  }

  const input = {
    "aria-label": name,
    placeholder: chosen.length > 0 ? undefined : placeholder,
    onClick: () => combobox.openDropdown(),
    onBlur: () => combobox.closeDropdown(),
    onKeyDownCapture(event: KeyboardEvent) {
      if (event.key === "Enter" && combobox.dropdownOpened) event.preventDefault(); // It would send the form.
    },
    onChange({ currentTarget: { value } }: ChangeEvent<HTMLInputElement>) {
      combobox.openDropdown();
      combobox.resetSelectedOption();
      setTyped(value);
      search(value.trim());
      if (!multiple && value === "") onChange([]);
    },
  };
  const clearable = chosen.length > 0 && !framing.disabled;

  return (
    <Combobox store={combobox} onOptionSubmit={choose} keepMounted={false}>
      {multiple ? (
        <Combobox.DropdownTarget>
          <PillsInput {...framing} rightSection={<Combobox.Chevron />} rightSectionPointerEvents="none" onClick={input.onClick}>
            <Pill.Group>
              {chosen.map(({ id, label }) => (
                <Pill key={id} withRemoveButton={clearable} onRemove={() => without(id)}>
                  {label}
                </Pill>
              ))}
              <Combobox.EventsTarget withExpandedAttribute>
                <PillsInput.Field
                  {...input}
                  miw={typed ? 60 : 4}
                  value={typed ?? ""}
                  onKeyDown={(event: KeyboardEvent) => event.key === "Backspace" && !typed && without(ids.at(-1))}
                />
              </Combobox.EventsTarget>
            </Pill.Group>
          </PillsInput>
        </Combobox.DropdownTarget>
      ) : (
        <Combobox.Target withExpandedAttribute>
          <InputBase
            {...framing}
            {...input}
            value={typed ?? chosen[0]?.label ?? ""}
            onFocus={(event) => event.currentTarget.select()}
            rightSectionPointerEvents={clearable ? "all" : "none"}
            rightSection={clearable ? <CloseButton size="sm" aria-label="Clear" onClick={() => onChange([])} /> : <Combobox.Chevron />}
          />
        </Combobox.Target>
      )}
      <Combobox.Dropdown miw={220}>
        <ErrorAlert error={failure} />
        <Combobox.Options mah={260} style={{ overflowY: "auto" }} aria-label="Choices" aria-busy={loading}>
          {choices.map(({ id, label, hint }) => (
            <Combobox.Option key={id} value={id} active={ids.includes(id)}>
              <Group gap="xs" wrap="nowrap">
                <Text inherit truncate flex={1}>
                  {label}
                </Text>
                {hint && (
                  <Text size="xs" opacity={0.75}>
                    {hint}
                  </Text>
                )}
                {ids.includes(id) && <CheckIcon size={10} />}
              </Group>
            </Combobox.Option>
          ))}
        </Combobox.Options>
        {choices.length === 0 && !failure && <Combobox.Empty>{loading ? "Searching…" : "Nothing matches"}</Combobox.Empty>}
      </Combobox.Dropdown>
    </Combobox>
  );
}
