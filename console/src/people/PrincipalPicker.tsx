import { useState } from "react";
import { useRead } from "@/api";
import { useSession } from "@/auth/session";
import { type Framing, Picker } from "@/ui/Picker";
import { type PrincipalKind, useNames } from "./directory";

/** Someone who may not search the directory chooses among themselves, their own roles and groups, and an id that they type. */
function useChoices(kind: PrincipalKind, chosen: string[]) {
  const { me, isConfigurator, holds } = useSession();
  const [search, onSearch] = useState<string>();
  const maySearch = isConfigurator || holds("purlin.directory.search", "purlin.users.view", "purlin.users.manage");
  const own = { users: [me.Id], roles: me.RoleIds ?? [], groups: me.GroupIds ?? [] }[kind];
  const found = useRead("directory.search", maySearch && search !== undefined ? { kind, Search: search } : null, { keepPrevious: true });
  const known = useRead("directory.names", !maySearch && search !== undefined ? { kind, body: { Ids: [...own, search] } } : null, {
    keepPrevious: true,
  });
  const names = useNames(kind, chosen);
  const { data, error, isFetching } = maySearch ? found : known;
  const entries = data?.Items.filter(
    ({ Id, Name }) => maySearch || Id === search || Name.toLowerCase().includes(search?.toLowerCase() ?? ""),
  );
  return {
    onSearch,
    failure: error,
    loading: isFetching,
    chosen: chosen.map((id, place) => ({ id, label: names[place] ?? id })),
    choices: entries?.map(({ Id, Name }) => ({ id: Id, label: Name })) ?? [],
  };
}

/** Chooses one user, role or group. */
export function PrincipalPicker({
  kind,
  value,
  onChange,
  ...framing
}: Framing & { kind: PrincipalKind; value?: string | null; onChange: (id: string | null) => void }) {
  return <Picker {...framing} {...useChoices(kind, value ? [value] : [])} onChange={([id]) => onChange(id ?? null)} />;
}

/** Chooses several. */
export function PrincipalsPicker({
  kind,
  value = [],
  onChange,
  ...framing
}: Framing & { kind: PrincipalKind; value?: string[]; onChange: (ids: string[]) => void }) {
  return <Picker multiple {...framing} {...useChoices(kind, value)} onChange={onChange} />;
}
