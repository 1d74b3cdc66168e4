import { Autocomplete, Box, Button, NativeSelect, NumberInput, SimpleGrid } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { ChevronDown, ChevronRight } from "lucide-react";
import type { Import } from "./useImport";

interface Reading {
  label: string;
  choices?: Record<string, string>;
  suggestions?: string[];
}

const readings = {
  Encoding: {
    label: "Encoding",
    choices: {
      "windows-1252": "Western (windows-1252)",
      "windows-1250": "Central European (windows-1250)",
      "windows-1251": "Cyrillic (windows-1251)",
      "windows-1253": "Greek (windows-1253)",
      "windows-1254": "Turkish (windows-1254)",
      "windows-1255": "Hebrew (windows-1255)",
      "windows-1256": "Arabic (windows-1256)",
      "windows-1257": "Baltic (windows-1257)",
      macintosh: "Mac Roman",
      shift_jis: "Japanese (Shift JIS)",
      gb18030: "Simplified Chinese (GB 18030)",
      big5: "Traditional Chinese (Big5)",
      "euc-kr": "Korean (EUC-KR)",
      "utf-16le": "UTF-16, little-endian",
      "utf-16be": "UTF-16, big-endian",
    },
  },
  Separator: { label: "Separator", choices: { ",": "Comma", ";": "Semicolon", tab: "Tab", "|": "Bar" } },
  DateOrder: { label: "Order of dates", choices: { DMY: "Day, month, year", MDY: "Month, day, year", YMD: "Year, month, day" } },
  DecimalSeparator: { label: "Decimal separator", choices: { ".": "Point, as in 1,234.5", ",": "Comma, as in 1.234,5" } },
  Sheet: { label: "Sheet", suggestions: [] },
  TimeZone: { label: "Time zone", suggestions: Intl.supportedValuesOf("timeZone") },
  HeaderRow: { label: "Row of the header" },
  LastRow: { label: "Last row" },
  FirstYear: { label: "Two-digit years start in" },
} satisfies Record<string, Reading>;

type Name = keyof typeof readings;

export const isReadingSetting = (name: string): name is Name => Object.hasOwn(readings, name);

export function ReadingSetting({ name, work: { settings, change }, maw }: { name: Name; work: Import; maw?: number }) {
  const { label, choices, suggestions }: Reading = readings[name];
  const value = settings[name] ?? "";
  const set = (next: string | number) => change({ [name]: next || undefined });
  const shared = { label, maw, placeholder: "Automatic" };
  if (choices) {
    const data = Object.entries({ "": "Automatic", ...choices }).map(([one, words]) => ({ value: one, label: words }));
    return <NativeSelect label={label} maw={maw} data={data} value={value} onChange={({ currentTarget }) => set(currentTarget.value)} />;
  }
  if (suggestions) return <Autocomplete {...shared} data={suggestions} limit={20} value={String(value)} onChange={set} />;
  return <NumberInput {...shared} hideControls allowDecimal={false} allowNegative={false} value={value} onChange={set} />;
}

/** The settings for what a file leaves open. The host asks for one when it needs it, so they start folded. */
export function ReadingSettings({ work }: { work: Import }) {
  const [open, { toggle }] = useDisclosure();
  return (
    <Box>
      <Button
        variant="subtle"
        color="gray"
        ml={-8}
        px={6}
        aria-expanded={open}
        leftSection={open ? <ChevronDown /> : <ChevronRight />}
        onClick={toggle}
      >
        How the file is read
      </Button>
      {open && (
        <SimpleGrid cols={{ base: 1, xs: 3 }} mt="xs">
          {(Object.keys(readings) as Name[]).map((name) => (
            <ReadingSetting key={name} name={name} work={work} />
          ))}
        </SimpleGrid>
      )}
    </Box>
  );
}
