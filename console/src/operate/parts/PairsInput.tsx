import { ActionIcon, Button, Group, Input, Stack, TextInput } from "@mantine/core";
import { Plus, X } from "lucide-react";

export type Pairs = [string, string][];

interface PairsInputProps {
  label: string;
  description: string;
  /** What one pair is called, as in "claim". */
  noun: string;
  value: Pairs;
  error?: string;
  onChange: (pairs: Pairs) => void;
}

/** Edits a map of texts. The browser keeps its form from being sent with an empty or a repeated name. */
export function PairsInput({ label, description, noun, value, error, onChange }: PairsInputProps) {
  return (
    <Input.Wrapper
      label={label}
      labelElement="div"
      description={description}
      error={error}
      inputWrapperOrder={["label", "description", "input", "error"]}
    >
      <Stack gap={6} mt={6} align="start">
        {value.map(([name, text], place) => {
          const repeated = name && value.findIndex(([other]) => other === name) < place ? "This name is above already." : "";
          return (
            <Group key={place} gap={6} wrap="nowrap" w="100%" align="start">
              <TextInput
                flex={2}
                required
                aria-label={`Name of ${noun} ${place + 1}`}
                placeholder="Name"
                value={name}
                error={repeated}
                ref={(input) => input?.setCustomValidity(repeated)}
                onChange={(event) => onChange(value.with(place, [event.currentTarget.value, text]))}
              />
              <TextInput
                flex={3}
                aria-label={`Value of ${noun} ${place + 1}`}
                placeholder="Value"
                value={text}
                onChange={(event) => onChange(value.with(place, [name, event.currentTarget.value]))}
              />
              <ActionIcon size={32} aria-label={`Remove ${noun} ${place + 1}`} onClick={() => onChange(value.toSpliced(place, 1))}>
                <X />
              </ActionIcon>
            </Group>
          );
        })}
        <Button variant="default" size="xs" leftSection={<Plus size={14} />} onClick={() => onChange([...value, ["", ""]])}>
          Add {noun}
        </Button>
      </Stack>
    </Input.Wrapper>
  );
}
