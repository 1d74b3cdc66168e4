import type { ReactNode } from "react";
import type { RecordType } from "@/api";
import { useSession } from "@/auth/session";
import { labelOf } from "@/format/labels";
import { paths } from "@/paths";
import { Page } from "@/ui/Page";

export function ImportFrame({ definition, actions, children }: { definition: RecordType; actions?: ReactNode; children: ReactNode }) {
  const crumbs = useSession().may("View", definition.Key) ? [{ label: labelOf(definition), to: paths.records(definition.Key) }] : [];
  return (
    <Page title="Import" crumbs={crumbs} width="narrow" actions={actions}>
      {children}
    </Page>
  );
}
