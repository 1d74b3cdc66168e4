import { TextInput } from "@mantine/core";
import { useDebouncedCallback } from "@mantine/hooks";
import { Search } from "lucide-react";
import { useState } from "react";

/** Reports its text once the typing pauses. */
export function SearchInput({ label = "Search", value, onChange }: { label?: string; value: string; onChange: (text: string) => void }) {
  const [typed, setTyped] = useState<string>();
  const report = useDebouncedCallback(onChange, 250);
  return (
    <TextInput
      type="search"
      aria-label={label}
      placeholder={label}
      leftSection={<Search size={14} />}
      flex="1 1 140px"
      w={240}
      maw="min(240px, 100%)"
      value={typed ?? value}
      onChange={({ currentTarget }) => {
        setTyped(currentTarget.value);
        report(currentTarget.value);
      }}
      onBlur={() => {
        report.flush();
        setTyped(undefined);
      }}
    />
  );
}
