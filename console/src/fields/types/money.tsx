import { Autocomplete, Box, Group } from "@mantine/core";
import { useFormat } from "@/auth/session";
import { Composite } from "../Composite";
import { type DisplayProps, type FieldType, type InputProps, nameOf } from "../field";
import { DecimalInput } from "./decimal";

interface Money {
  Amount?: string | null;
  CurrencyCode?: string;
}

function Input({ field, value, onChange, framing }: InputProps<Money>) {
  const CurrencyCode = value?.CurrencyCode ?? field.Currency;
  return (
    <Composite framing={framing}>
      <Group gap={6} wrap="nowrap" align="start">
        <Box flex={1} miw={80}>
          <DecimalInput
            aria-label={`${nameOf(framing)}, amount`}
            error={Boolean(framing.error)}
            value={value?.Amount}
            onChange={(Amount) => onChange({ Amount, CurrencyCode })}
          />
        </Box>
        <Autocomplete
          aria-label={`${nameOf(framing)}, currency`}
          w={64}
          maxLength={3}
          limit={8}
          comboboxProps={{ width: 90 }}
          data={Intl.supportedValuesOf("currency")}
          value={CurrencyCode ?? ""}
          onChange={(code) => onChange({ Amount: value?.Amount, CurrencyCode: code.toUpperCase() })}
        />
      </Group>
    </Composite>
  );
}

function Display({ value: { Amount, CurrencyCode = "" } }: DisplayProps<Money>) {
  const format = useFormat();
  return Amount && format.money(Amount, /^[A-Z]{3}$/.test(CurrencyCode) ? CurrencyCode : undefined);
}

export const money: FieldType<Money> = { numeric: true, Input, Display };
