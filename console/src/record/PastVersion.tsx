import { Alert, Button, Group, Stack } from "@mantine/core";
import { History } from "lucide-react";
import { type Section, useRead } from "@/api";
import { ValuesView } from "@/fields";
import { Loaded } from "@/ui/Loading";
import { Moment } from "@/ui/Moment";
import { useUrlState } from "@/ui/useUrlState";
import type { Shown } from "./shown";

/** The record as it was at the instant in the address. */
export function PastVersion({ definition, record, ...arrangement }: Shown & { layout?: Section[]; hidden: string[] }) {
  const [At, setAt] = useUrlState("at", "");
  return (
    <Loaded query={useRead("records.get", { key: definition.Key, id: record.Id, At })}>
      {(past) => (
        <Stack gap="lg">
          <Alert color="gray" icon={<History />} p="sm" role="note">
            <Group justify="space-between" gap="xs">
              <span>
                This is version {past.RowVersion}, as it was on <Moment at={At} exact />.
              </span>
              <Button variant="default" size="compact-xs" onClick={() => setAt("")}>
                Show the present one
              </Button>
            </Group>
          </Alert>
          <ValuesView fields={definition.Fields ?? []} values={past.Values} {...arrangement} />
        </Stack>
      )}
    </Loaded>
  );
}
