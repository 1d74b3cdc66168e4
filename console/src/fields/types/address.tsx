import { SimpleGrid, TextInput } from "@mantine/core";
import { humanize } from "@/format/labels";
import { Composite } from "../Composite";
import { type FieldType, nameOf } from "../field";
import { DecimalInput } from "./decimal";

const texts = { Line1: "Street", Line2: "Second line", City: "City", PostalCode: "Postal code", Region: "Region", Country: "Country" };
const coordinates = ["Latitude", "Longitude"] as const;

type Address = Partial<Record<keyof typeof texts, string> & Record<(typeof coordinates)[number], string | number>>;

export const address: FieldType<Address> = {
  wide: true,
  Input({ value, onChange, framing }) {
    const named = (part: string) => ({ "aria-label": `${nameOf(framing)}, ${part.toLowerCase()}`, placeholder: humanize(part) });
    return (
      <Composite framing={framing}>
        <SimpleGrid cols={2} spacing={6} miw={260}>
          {Object.entries(texts).map(([part, label]) => (
            <TextInput
              key={part}
              {...named(label)}
              value={value?.[part as keyof Address] ?? ""}
              onChange={(event) => onChange({ ...value, [part]: event.currentTarget.value })}
            />
          ))}
          {coordinates.map((part) => (
            <DecimalInput
              key={part}
              {...named(part)}
              value={value?.[part]}
              onChange={(digits) => onChange({ ...value, [part]: digits ?? undefined })}
            />
          ))}
        </SimpleGrid>
      </Composite>
    );
  },
  Display({ value, compact }) {
    const joined = (separator: string, ...parts: unknown[]) => parts.filter((part) => part != null && part !== "").join(separator);
    const place = joined(" ", value.PostalCode, value.City);
    const lines = joined(
      compact ? ", " : "\n",
      value.Line1,
      value.Line2,
      place,
      value.Region,
      value.Country,
      joined(", ", value.Latitude, value.Longitude),
    );
    return <span style={{ whiteSpace: compact ? undefined : "pre-line" }}>{lines}</span>;
  },
};
