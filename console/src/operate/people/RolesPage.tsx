import { Badge, Button, Group, Text } from "@mantine/core";
import { Plus, Shield } from "lucide-react";
import { useRead } from "@/api";
import { useSession } from "@/auth/session";
import { paths } from "@/paths";
import { EmptyState } from "@/ui/EmptyState";
import { Loaded } from "@/ui/Loading";
import { Page } from "@/ui/Page";
import { RowsTable } from "@/ui/PagedTable";
import { SearchInput } from "@/ui/SearchInput";
import { useUrlState } from "@/ui/useUrlState";
import { Mono } from "../parts/Code";
import { matches } from "../parts/matches";
import { managesRoles } from "../rights";
import { builtInRoles } from "./builtIn";
import { NewNamed } from "./NewNamed";

const shownPermissions = 3;

export default function RolesPage() {
  const manages = managesRoles(useSession());
  const [adding, setAdding] = useUrlState<boolean>("new", false);
  const [search, setSearch] = useUrlState("search", "");
  const roles = useRead("roles.list", {});
  return (
    <Page
      title="Roles"
      actions={
        manages && (
          <Button leftSection={<Plus />} onClick={() => setAdding(true)}>
            New role
          </Button>
        )
      }
      toolbar={<SearchInput label="Role or permission" value={search} onChange={setSearch} />}
    >
      <Loaded query={roles}>
        {({ Items }) => (
          <RowsTable
            label="Roles"
            rows={Items.filter(({ Id, Name, Permissions = [] }) => matches(search, Id, Name, Permissions.join(" ")))}
            rowKey={({ Id = "" }) => Id}
            rowLink={(role) => paths.operate.roles(role.Id)}
            empty={<EmptyState icon={Shield} title="No role matches" />}
            columns={[
              { title: "Name", cell: (role) => role.Name },
              { title: "Id", cell: (role) => <Mono>{role.Id}</Mono>, wideOnly: true },
              {
                title: "Permissions",
                cell: ({ Id = "", Permissions = [] }) => (
                  <Group gap={4}>
                    {builtInRoles.has(Id) && (
                      <Text c="dimmed" mr={4}>
                        {builtInRoles.get(Id)}
                      </Text>
                    )}
                    {Permissions.slice(0, shownPermissions).map((key) => (
                      <Badge key={key}>{key}</Badge>
                    ))}
                    {Permissions.length > shownPermissions && <Badge>+{Permissions.length - shownPermissions}</Badge>}
                  </Group>
                ),
              },
            ]}
          />
        )}
      </Loaded>
      {manages && adding && <NewNamed noun="role" onClose={() => setAdding(false)} />}
    </Page>
  );
}
