import { Box, Button, Checkbox } from "@mantine/core";
import { Plus, User } from "lucide-react";
import { useSession } from "@/auth/session";
import { PrincipalPicker } from "@/people/PrincipalPicker";
import { EmptyState } from "@/ui/EmptyState";
import { Page } from "@/ui/Page";
import { SearchInput } from "@/ui/SearchInput";
import { useUrlState } from "@/ui/useUrlState";
import { managesUsers } from "../rights";
import { NewUser } from "./NewUser";
import { UsersTable } from "./UsersTable";

export default function UsersPage() {
  const manages = managesUsers(useSession());
  const [Search, setSearch] = useUrlState("search", "");
  const [RoleId, setRole] = useUrlState("role", "");
  const [GroupId, setGroup] = useUrlState("group", "");
  const [deleted, setDeleted] = useUrlState<boolean>("deleted", false);
  const [adding, setAdding] = useUrlState("new", "");
  return (
    <Page
      title="Users"
      actions={
        manages && (
          <Button leftSection={<Plus />} onClick={() => setAdding("Person")}>
            New user
          </Button>
        )
      }
      toolbar={
        <>
          <SearchInput label="User name or email" value={Search} onChange={setSearch} />
          <Box w={170}>
            <PrincipalPicker kind="roles" aria-label="Role" placeholder="Any role" value={RoleId} onChange={(id) => setRole(id ?? "")} />
          </Box>
          <Box w={170}>
            <PrincipalPicker
              kind="groups"
              aria-label="Group"
              placeholder="Any group"
              value={GroupId}
              onChange={(id) => setGroup(id ?? "")}
            />
          </Box>
          <Checkbox ml={4} label="Deleted" checked={deleted} onChange={(event) => setDeleted(event.currentTarget.checked)} />
        </>
      }
    >
      <UsersTable
        filter={{ Search, RoleId, GroupId, Deleted: deleted || undefined }}
        empty={
          <EmptyState icon={User} title="No user matches">
            {Search && "The search goes by how a user name or an address begins."}
          </EmptyState>
        }
      />
      {manages && adding && <NewUser kind={adding === "Service" ? "Service" : "Person"} onKind={setAdding} onClose={() => setAdding("")} />}
    </Page>
  );
}
