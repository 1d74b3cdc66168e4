import { Text } from "@mantine/core";
import { KeyRound } from "lucide-react";
import { useNavigate, useParams } from "react-router";
import { call, type Item, useRead, useWrite } from "@/api";
import { useSession } from "@/auth/session";
import { paths } from "@/paths";
import { UserName } from "@/people/PrincipalName";
import { confirm } from "@/ui/confirm";
import { EmptyState } from "@/ui/EmptyState";
import { Loaded } from "@/ui/Loading";
import { Moment } from "@/ui/Moment";
import { RowsTable } from "@/ui/PagedTable";
import { StatusBadge } from "@/ui/StatusBadge";
import { afterSaving } from "@/ui/useUnsavedGuard";
import { ActionMenu } from "../parts/ActionMenu";
import { matches } from "../parts/matches";
import { managesSecrets } from "../rights";
import { SecretDialog } from "./SecretDialog";

const tones = { Active: "good", Disabled: "warning", Retired: "neutral" } as const;

export function Secrets({ search, adding, onAdded }: { search: string; adding: boolean; onAdded: () => void }) {
  const manages = managesSecrets(useSession());
  const { name } = useParams();
  const navigate = useNavigate();
  const secrets = useRead("secrets.list", {});
  const close = () => void navigate(paths.operate.secrets(), { ...afterSaving, replace: true });
  return (
    <Loaded query={secrets}>
      {({ Items }) => (
        <>
          <RowsTable
            label="Secrets"
            rows={Items.filter(({ Key, Description }) => matches(search, Key, Description))}
            rowKey={(secret) => secret.Key}
            empty={
              <EmptyState icon={KeyRound} title={search ? "No secret matches" : "No secrets yet"}>
                A secret is a password or a token that functions and webhooks need. It is stored sealed, and never shown again.
              </EmptyState>
            }
            columns={[
              { title: "Key", cell: (secret) => <Text fw={500}>{secret.Key}</Text> },
              { title: "State", cell: (secret) => <StatusBadge tone={tones[secret.State]}>{secret.State}</StatusBadge> },
              { title: "Description", cell: (secret) => <Text c="dimmed">{secret.Description}</Text>, wideOnly: true },
              { title: "Changed", cell: (secret) => <Moment at={secret.UpdatedAt} />, wideOnly: true },
              { title: "By", cell: (secret) => <UserName id={secret.UpdatedBy} />, wideOnly: true },
              { title: "Actions", untitled: true, align: "right", cell: (secret) => manages && <SecretActions secret={secret} /> },
            ]}
          />
          {manages && (name || adding) && <SecretDialog name={name} all={Items} onClose={name ? close : onAdded} />}
        </>
      )}
    </Loaded>
  );
}

function SecretActions({ secret: { Key: key, State } }: { secret: Item<"secrets.list"> }) {
  const navigate = useNavigate();
  const enable = useWrite("secrets.enable");
  const ask = (action: string, message: string, name: `secrets.${"disable" | "retire" | "delete"}`) => ({
    label: action,
    danger: action !== "Disable",
    run: () => confirm({ title: `${action} ${key}?`, message, action, danger: true, run: () => call(name, { key }) }),
  });
  return (
    <ActionMenu
      of={key}
      actions={[
        State !== "Retired" && { label: "Set a new value", run: () => navigate(paths.operate.secrets(key)) },
        State === "Active" && ask("Disable", "Whatever reads it fails until you enable it again. Its value is kept.", "secrets.disable"),
        State === "Disabled" && { label: "Enable", run: () => enable.mutate({ key }) },
        State !== "Retired" &&
          ask(
            "Retire",
            "Its value is destroyed for good. The key stays taken, so that no script sets it again by mistake.",
            "secrets.retire",
          ),
        State === "Retired" && ask("Delete", "This frees its key.", "secrets.delete"),
      ]}
    />
  );
}
