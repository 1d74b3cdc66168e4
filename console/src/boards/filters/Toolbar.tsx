import { Button, Checkbox, Popover, Select, Stack, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { ListFilter, SlidersHorizontal, User, X } from "lucide-react";
import { lazy, type ReactNode, Suspense } from "react";
import { FieldValue } from "@/fields";
import { labelOf } from "@/format/labels";
import { SearchInput } from "@/ui/SearchInput";
import { useBoard } from "../board";
import { useShownDetails } from "../columns/shown";
import { isPeople, noCycle, useFilters } from "./match";

const FilterDrawer = lazy(() => import("./FilterDrawer"));

export function Toolbar() {
  const { details, cycles, searchable } = useBoard();
  const [filtering, drawer] = useDisclosure();
  const {
    search: [search, setSearch],
    cycle: [cycle, setCycle],
    mine: [mine, setMine],
    overdue: [overdue, setOverdue],
    where: [where, setWhere],
    expression: [expression, setExpression],
  } = useFilters();
  const cycleChoices = cycles.map((one) => ({
    value: one.Key,
    label: labelOf(one) + (one.State === "Planned" ? "" : ` (${one.State?.toLowerCase()})`),
  }));
  return (
    <>
      {searchable && <SearchInput label="Search the board" value={search} onChange={setSearch} />}
      {cycles.length > 0 && (
        <Select
          aria-label="Cycle"
          placeholder="Any cycle"
          w={170}
          clearable
          data={[...cycleChoices, { value: noCycle, label: "In no cycle" }]}
          value={cycle || null}
          onChange={(key) => setCycle(key ?? "")}
        />
      )}
      {details.some(isPeople) && (
        <Button variant={mine ? "light" : "default"} aria-pressed={mine} leftSection={<User size={14} />} onClick={() => setMine(!mine)}>
          Mine
        </Button>
      )}
      <Button variant="default" leftSection={<ListFilter size={14} />} onClick={drawer.open}>
        Filter
      </Button>
      {details
        .filter(({ path }) => where[path] != null)
        .map(({ path, field }) => (
          <Applied key={path} name={labelOf(field)} onRemove={() => setWhere({ ...where, [path]: undefined })}>
            <FieldValue field={field} value={where[path]} compact />
          </Applied>
        ))}
      {overdue && <Applied name="Overdue" onRemove={() => setOverdue(false)} />}
      {expression && (
        <Applied name="Where" onRemove={() => setExpression("")}>
          {expression}
        </Applied>
      )}
      <Display />
      <Suspense>{filtering && <FilterDrawer onClose={drawer.close} />}</Suspense>
    </>
  );
}

function Applied({ name, onRemove, children }: { name: string; onRemove: () => void; children?: ReactNode }) {
  return (
    <Button variant="light" maw={280} aria-label={`Remove the filter ${name}`} rightSection={<X size={13} />} onClick={onRemove}>
      <Text span inherit truncate inert>
        {name} {children}
      </Text>
    </Button>
  );
}

function Display() {
  const { offered, shown, setShown } = useShownDetails();
  if (offered.length === 0) return null;
  return (
    <Popover position="bottom-end" trapFocus returnFocus>
      <Popover.Target>
        <Button variant="default" ml="auto" visibleFrom="sm" leftSection={<SlidersHorizontal size={14} />}>
          Display
        </Button>
      </Popover.Target>
      <Popover.Dropdown mah={400} miw={200} style={{ overflowY: "auto" }}>
        <Checkbox.Group label="Show on the cards" value={shown.map(({ path }) => path)} onChange={setShown}>
          <Stack gap="xs" mt={4}>
            {offered.map(({ path, field }) => (
              <Checkbox key={path} value={path} label={labelOf(field)} />
            ))}
          </Stack>
        </Checkbox.Group>
      </Popover.Dropdown>
    </Popover>
  );
}
