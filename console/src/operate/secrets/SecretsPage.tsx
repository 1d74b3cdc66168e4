import { Button } from "@mantine/core";
import { Plus } from "lucide-react";
import { useSession } from "@/auth/session";
import { Page } from "@/ui/Page";
import { SearchInput } from "@/ui/SearchInput";
import { useUrlState } from "@/ui/useUrlState";
import { Views } from "../parts/Views";
import { managesSecrets } from "../rights";
import { Secrets } from "./Secrets";
import { Variables } from "./Variables";

export default function SecretsPage() {
  const session = useSession();
  const [tab, setTab] = useUrlState("tab", "secrets");
  const [search, setSearch] = useUrlState("search", "");
  const [adding, setAdding] = useUrlState<boolean>("new", false);
  const variables = tab === "variables" && session.isConfigurator;
  const List = variables ? Variables : Secrets;
  return (
    <Page
      title={session.isConfigurator ? "Secrets and variables" : "Secrets"}
      actions={
        (variables || managesSecrets(session)) && (
          <Button leftSection={<Plus />} onClick={() => setAdding(true)}>
            {variables ? "New variable" : "New secret"}
          </Button>
        )
      }
      toolbar={
        <>
          {session.isConfigurator && (
            <Views
              label="Kind"
              views={{ secrets: "Secrets", variables: "Variables" }}
              value={variables ? "variables" : "secrets"}
              onChange={setTab}
            />
          )}
          <SearchInput value={search} onChange={setSearch} />
        </>
      }
    >
      <List search={search} adding={adding} onAdded={() => setAdding(false)} />
    </Page>
  );
}
