import { ActionIcon, Anchor, Text } from "@mantine/core";
import { Plus, Table2 } from "lucide-react";
import { Link } from "react-router";
import { type RecordType, useLive, useRead } from "@/api";
import { useSession } from "@/auth/session";
import { labelOf } from "@/format/labels";
import { paths } from "@/paths";
import { Moment } from "@/ui/Moment";
import classes from "./home.module.css";

/** A record type, with its newest records. */
export function Newest({ type }: { type: RecordType }) {
  const key = type.Key;
  const mayCreate = useSession().may("Create", key);
  const { data, error } = useRead("records.query", { key, body: { Sort: ["-Number"], Select: ["DisplayName"], Limit: 4 } });
  useLive({ types: ["record"], context: key }, ["records.query"]);
  return (
    <div className={classes.card} aria-busy={!data && !error}>
      <div className={classes.heading}>
        <Link to={paths.records(key)}>
          <Table2 />
          <span>{labelOf(type)}</span>
        </Link>
        {mayCreate && (
          <ActionIcon component={Link} to={paths.newRecord(key)} aria-label={`New ${labelOf(type)}`}>
            <Plus />
          </ActionIcon>
        )}
      </div>
      {data?.Items.map(({ Id, Number, DisplayName, CreatedAt }) => (
        <Link key={Id} to={paths.record(key, Id)} className={classes.record}>
          <span>{DisplayName || Number}</span>
          <Moment at={CreatedAt} />
        </Link>
      ))}
      {(error ?? data?.Items.length === 0) && (
        <Text c="dimmed" ta="center" m="auto" p="sm">
          {error?.message ?? "No records yet."}
          {!error && mayCreate && (
            <Anchor component={Link} to={paths.importRecords(key)} display="block">
              Import a file
            </Anchor>
          )}
        </Text>
      )}
    </div>
  );
}
