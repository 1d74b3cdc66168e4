import { Alert, Box, Button } from "@mantine/core";
import { ArrowUp } from "lucide-react";
import { useMemo } from "react";
import { useSession } from "@/auth/session";
import { labelOf } from "@/format/labels";
import { ErrorAlert } from "@/ui/ErrorAlert";
import { Loading } from "@/ui/Loading";
import { Page } from "@/ui/Page";
import { SelectionBar } from "../bulk/SelectionBar";
import { FilterPanel } from "../filter/FilterPanel";
import { RecordTable } from "../table/RecordTable";
import { ViewMenu } from "../views/ViewMenu";
import { chosenOf, columnsOf } from "./columns";
import { Count } from "./Count";
import classes from "./list.module.css";
import { ListActions } from "./ListActions";
import { type Listing, useTargets } from "./listing";
import { NoRecords } from "./NoRecords";
import { matchOf, type SavedView, useListState } from "./state";
import { Toolbar } from "./Toolbar";
import { useMove } from "./useMove";
import { type Query, useRecords } from "./useRecords";
import { useSelection } from "./useSelection";
import { topOf, useTree } from "./useTree";

export function List({ listing, views, viewId }: { listing: Listing; views: SavedView[]; viewId: string }) {
  const { key, form, can } = listing;
  const { may } = useSession();
  const view = views.find(({ Id }) => Id === viewId);
  const { state, change, modified } = useListState(view);
  const { targets, pending: targetsPending } = useTargets(form);
  const columns = useMemo(() => columnsOf(listing, targets), [listing, targets]);
  const chosen = state.columns.join();
  const shown = useMemo(() => [...columns.fixed, ...chosenOf(columns, chosen ? chosen.split(",") : [])], [columns, chosen]);

  const match = matchOf(state);
  const narrowed = Boolean(match.Filter ?? match.Search) || state.archived === "Only";
  const Sort = state.sort.length > 0 || can.ManualOrder ? state.sort : ["-Number"];
  const fields = (form.Fields ?? []).filter(({ Key }) => shown.some(({ id }) => id === Key)).map(({ Key }) => Key);
  // A match may lie below a record that is none, so what is searched for or filtered is listed flat.
  const Tree = state.tree && can.Tree && !narrowed ? { Relation: "Children" as const } : undefined;
  const query: Query = { ...match, Sort, Tree, Select: ["DisplayName", ...fields] };

  const records = useRecords(key, topOf(query, form.Parent));
  const { list } = records;
  const tree = useTree(key, query, records.records);
  const selection = useSelection(tree.lines);
  const move = useMove(key, records);
  const error = list.error ?? tree.error;
  const identity = JSON.stringify([key, match, Sort, Tree]);

  return (
    <Page
      title={labelOf(form)}
      width="fill"
      badge={<ViewMenu entity={key} views={views} view={view} state={state} modified={modified} />}
      actions={<ListActions listing={listing} match={match} sort={Sort} shown={shown} selected={selection.records} />}
      toolbar={<Toolbar listing={listing} columns={columns} state={state} change={change} />}
    >
      {!targetsPending && <FilterPanel listing={listing} targets={targets} state={state} change={change} />}
      {viewId && (!view || view.Outdated) && (
        <Alert color="yellow" radius={0} py="xs" px="var(--gutter)" flex="none">
          {view
            ? "This view's filter names something that is gone or hidden from you, so it is not applied. Set a new one and save the view."
            : "This view is gone, or is not shared with you, so it is not applied."}
        </Alert>
      )}
      {Boolean(error) && (
        <Box px="var(--gutter)" py="sm">
          <ErrorAlert error={error} onRetry={records.reload} />
        </Box>
      )}
      <div className={classes.frame}>
        {list.isPending && <Loading />}
        {list.data && tree.lines.length === 0 && !list.hasNextPage && <NoRecords listing={listing} state={state} change={change} />}
        {(tree.lines.length > 0 || list.hasNextPage) && (
          <RecordTable
            listing={listing}
            identity={identity}
            columns={shown}
            tree={tree}
            archived={state.archived}
            selection={selection}
            sort={state.sort}
            onSort={(sort) => change({ sort })}
            outdated={list.isPlaceholderData}
            hasMore={list.hasNextPage}
            onNearEnd={list.hasNextPage && !list.isFetching && !list.error ? list.fetchNextPage : undefined}
            onRest={records.setOnScreen}
            onMove={can.ManualOrder && Sort.length === 0 && may("Update", key) ? move : undefined}
          />
        )}
        {records.missed && (
          <Button variant="default" size="xs" radius="xl" className={classes.missed} leftSection={<ArrowUp />} onClick={records.reload}>
            Records were added. Reload
          </Button>
        )}
        <SelectionBar listing={listing} selection={selection} />
      </div>
      {list.data && (
        <Count
          entity={key}
          match={match}
          loaded={records.records.length}
          complete={!list.hasNextPage && !Tree}
          waiting={list.isPlaceholderData}
        />
      )}
    </Page>
  );
}
