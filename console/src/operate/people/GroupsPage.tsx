import { Button } from "@mantine/core";
import { Plus, Users } from "lucide-react";
import { usePages } from "@/api";
import { useSession } from "@/auth/session";
import { paths } from "@/paths";
import { EmptyState } from "@/ui/EmptyState";
import { Page } from "@/ui/Page";
import { PagedTable } from "@/ui/PagedTable";
import { useUrlState } from "@/ui/useUrlState";
import { Mono } from "../parts/Code";
import { managesUsers } from "../rights";
import { NewNamed } from "./NewNamed";

export default function GroupsPage() {
  const manages = managesUsers(useSession());
  const [adding, setAdding] = useUrlState<boolean>("new", false);
  return (
    <Page
      title="Groups"
      actions={
        manages && (
          <Button leftSection={<Plus />} onClick={() => setAdding(true)}>
            New group
          </Button>
        )
      }
    >
      <PagedTable
        label="Groups"
        list={usePages("groups.list", {})}
        rowKey={({ Id = "" }) => Id}
        rowLink={(group) => paths.operate.groups(group.Id)}
        empty={
          <EmptyState icon={Users} title="No groups yet">
            A group is a set of users, such as a team. Records and tasks can be assigned to one.
          </EmptyState>
        }
        columns={[
          { title: "Name", cell: (group) => group.Name },
          { title: "Id", cell: (group) => <Mono>{group.Id}</Mono> },
        ]}
      />
      {manages && adding && <NewNamed noun="group" onClose={() => setAdding(false)} />}
    </Page>
  );
}
