import { Checkbox, Input, Paper, Stack, Text } from "@mantine/core";
import { useState } from "react";
import { type Item, useRead } from "@/api";
import { useSession } from "@/auth/session";
import { humanize } from "@/format/labels";
import { Loaded } from "@/ui/Loading";
import { SearchInput } from "@/ui/SearchInput";
import { matches } from "../parts/matches";
import { hostPermissions } from "./builtIn";

function meaningOf({ Key, Functions = [], Operations = [] }: Item<"permissions.list">) {
  const calls = [...Functions, ...Operations];
  return hostPermissions.get(Key) ?? (calls.length > 0 ? `Call ${calls.join(", ")}` : "Nothing asks for it now.");
}

/** The catalog as checkboxes, by the first part of each key. A `stored` key that a deploy has dropped is offered too, so that it can be revoked. */
export function PermissionsInput({
  stored,
  value,
  error,
  onChange,
}: {
  stored: string[];
  value: string[];
  error?: string;
  onChange: (keys: string[]) => void;
}) {
  const { holds } = useSession();
  const [search, setSearch] = useState("");
  const catalog = useRead("permissions.list", {});
  return (
    <Loaded query={catalog}>
      {({ Items }) => {
        const all = [...Items, ...stored.filter((key) => !Items.some(({ Key }) => Key === key)).map((Key) => ({ Key }))];
        const groups = Map.groupBy(
          all.filter((entry) => matches(search, entry.Key, meaningOf(entry))),
          ({ Key }) => Key.split(".")[0] ?? "",
        );
        return (
          <Stack gap="sm">
            {all.length > 12 && <SearchInput label="Find a permission" value={search} onChange={setSearch} />}
            {error && <Input.Error>{error}</Input.Error>}
            {[...groups].map(([name, entries]) => (
              <Paper key={name} withBorder p="sm">
                <Stack gap="sm">
                  <Text size="xs" c="dimmed" fw={500}>
                    {humanize(name)}
                  </Text>
                  {entries.map((entry) => (
                    <Checkbox
                      key={entry.Key}
                      label={entry.Key}
                      description={meaningOf(entry)}
                      disabled={!holds(entry.Key)}
                      checked={value.includes(entry.Key)}
                      onChange={(event) =>
                        onChange(event.currentTarget.checked ? [...value, entry.Key].toSorted() : value.filter((key) => key !== entry.Key))
                      }
                    />
                  ))}
                </Stack>
              </Paper>
            ))}
          </Stack>
        );
      }}
    </Loaded>
  );
}
