import { Button } from "@mantine/core";
import { LogIn } from "lucide-react";
import { call, useRead } from "@/api";
import { paths, withQuery } from "@/paths";
import { confirm } from "@/ui/confirm";
import { EmptyState } from "@/ui/EmptyState";
import { Loaded } from "@/ui/Loading";
import { PageSection } from "@/ui/Page";
import { RowsTable } from "@/ui/PagedTable";
import { useUrlState } from "@/ui/useUrlState";
import { ActionMenu } from "../parts/ActionMenu";
import { Mono } from "../parts/Code";
import { ProviderDialog } from "./ProviderDialog";

export function Providers() {
  const [editing, setEditing] = useUrlState("edit", "");
  const [adding, setAdding] = useUrlState<boolean>("new", false);
  const providers = useRead("providers.list", {});
  const remove = (key: string) =>
    confirm({
      title: `Delete the provider ${key}?`,
      message: "Those who are linked to it can no longer sign in. Their sessions go on until they expire.",
      action: "Delete",
      danger: true,
      run: () => call("providers.delete", { key }),
    });
  return (
    <PageSection
      title="Identity providers"
      description="Each is a button on the sign-in page."
      actions={<Button onClick={() => setAdding(true)}>New provider</Button>}
    >
      <Loaded query={providers}>
        {({ Items }) => (
          <>
            <RowsTable
              label="Identity providers"
              rows={Items}
              rowKey={({ Key = "" }) => Key}
              rowLink={({ Key }) => withQuery(paths.operate.settings, { tab: "providers", edit: Key })}
              empty={
                <EmptyState icon={LogIn} title="Everyone signs in with a password">
                  Add an OpenID Connect provider, such as Entra ID, Google or Keycloak, for single sign-on.
                </EmptyState>
              }
              columns={[
                { title: "Name", cell: ({ Key, DisplayName }) => DisplayName || Key },
                { title: "Issuer", cell: (provider) => <Mono>{provider.Issuer}</Mono> },
                { title: "Lets in", cell: (provider) => (provider.CreateUsers ? "New users too" : "Linked users"), wideOnly: true },
                {
                  title: "Actions",
                  untitled: true,
                  align: "right",
                  cell: ({ Key = "" }) => (
                    <ActionMenu
                      of={Key}
                      actions={[
                        { label: "Edit", run: () => setEditing(Key) },
                        { label: "Delete", danger: true, run: () => remove(Key) },
                      ]}
                    />
                  ),
                },
              ]}
            />
            {(adding || editing) && (
              <ProviderDialog all={Items} name={editing} onClose={() => (editing ? setEditing("") : setAdding(false))} />
            )}
          </>
        )}
      </Loaded>
    </PageSection>
  );
}
