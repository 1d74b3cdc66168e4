import { Box, Button, Text } from "@mantine/core";
import { Download } from "lucide-react";
import { Link, useParams } from "react-router";
import { download, notifyError, useRead } from "@/api";
import { humanize } from "@/format/labels";
import { paths, withQuery } from "@/paths";
import { EmptyState } from "@/ui/EmptyState";
import { Loaded } from "@/ui/Loading";
import { Page } from "@/ui/Page";
import { SearchInput } from "@/ui/SearchInput";
import { useUrlState } from "@/ui/useUrlState";
import { matches } from "../parts/matches";
import { Views } from "../parts/Views";
import { type Operation, useReference } from "./document";
import { ErrorsTable } from "./ErrorsTable";
import { Introduction } from "./Introduction";
import { Method, OperationView } from "./OperationView";
import classes from "./reference.module.css";

export default function ReferencePage() {
  const { name } = useParams();
  const [tab, setTab] = useUrlState("tab", "operations");
  const [search, setSearch] = useUrlState("search", "");
  const showsErrors = tab === "errors";
  return (
    <Page
      title={name && !showsErrors ? name : "API reference"}
      crumbs={name && !showsErrors ? [{ label: "API reference", to: withQuery(paths.operate.api(), { search }) }] : []}
      width={showsErrors ? "narrow" : "fill"}
      actions={
        <Button
          variant="default"
          visibleFrom="sm"
          leftSection={<Download />}
          onClick={() => void download("api.openapi", {}, "openapi.json").catch(notifyError)}
        >
          openapi.json
        </Button>
      }
      toolbar={
        <>
          <Views
            label="Section"
            views={{ operations: "Operations", errors: "Error codes" }}
            value={showsErrors ? "errors" : "operations"}
            onChange={setTab}
          />
          <SearchInput value={search} onChange={setSearch} />
        </>
      }
    >
      {showsErrors ? <Errors search={search} /> : <Operations name={name} search={search} />}
    </Page>
  );
}

function Errors({ search }: { search: string }) {
  return (
    <Loaded query={useRead("api.errors", {})}>
      {({ Items }) => (
        <ErrorsTable withOperations errors={Items.filter(({ Code, Meaning, Status }) => matches(search, Code, Meaning, String(Status)))} />
      )}
    </Loaded>
  );
}

function Operations({ name, search }: { name?: string; search: string }) {
  return (
    <Loaded query={useReference()}>
      {(reference) => {
        const operation = reference.operations.find(({ operationId }) => operationId === name);
        return (
          <div className={classes.panes} data-chosen={name}>
            <Index
              current={name}
              search={search}
              operations={reference.operations.filter(({ operationId, method, path, summary }) =>
                matches(search, operationId, method, path, summary),
              )}
            />
            <article key={name}>
              <Box maw={780} mx="auto">
                {operation ? (
                  <OperationView reference={reference} operation={operation} />
                ) : name ? (
                  <EmptyState title="There is no such operation" />
                ) : (
                  <Introduction base={reference.base} />
                )}
              </Box>
            </article>
          </div>
        );
      }}
    </Loaded>
  );
}

const reveal = (link: HTMLAnchorElement | null) => link?.scrollIntoView({ block: "nearest" });

function Index({ operations, current, search }: { operations: Operation[]; current?: string; search: string }) {
  return (
    <nav aria-label="Operations">
      {operations.length === 0 && (
        <Text c="dimmed" p="xs">
          No operation matches.
        </Text>
      )}
      {[...Map.groupBy(operations, ({ tags }) => tags[0] ?? "")].map(([tag, group]) => (
        <section key={tag}>
          <h2>{humanize(tag.replaceAll("-", " ")).replace(/^Api\b/, "API")}</h2>
          {group.map(({ operationId, method, summary }) => (
            <Link
              key={operationId}
              to={withQuery(paths.operate.api(operationId), { search })}
              title={summary}
              aria-current={operationId === current ? "page" : undefined}
              ref={operationId === current ? reveal : undefined}
            >
              <span>{operationId}</span>
              <Method method={method} />
            </Link>
          ))}
        </section>
      ))}
    </nav>
  );
}
