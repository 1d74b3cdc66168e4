import { Text } from "@mantine/core";
import { Workflow } from "lucide-react";
import { useLocation, useNavigate, useParams } from "react-router";
import { usePages } from "@/api";
import { useFormat } from "@/auth/session";
import { paths } from "@/paths";
import { EmptyState } from "@/ui/EmptyState";
import { Moment } from "@/ui/Moment";
import { Page } from "@/ui/Page";
import { PagedTable } from "@/ui/PagedTable";
import { useUrlState } from "@/ui/useUrlState";
import { Filter, oneOf } from "../parts/Filter";
import { useFunctions } from "../parts/useFunctions";
import { OpenById } from "./OpenById";
import { SagaState, sagaStatuses, standingOf } from "./SagaState";

export default function StreamsPage() {
  const { type = "" } = useParams();
  const { search } = useLocation();
  const navigate = useNavigate();
  const format = useFormat();
  const [status, setStatus] = useUrlState("status", "");
  const types = useFunctions("Actor", "Saga");
  const streams = usePages(
    "streams.list",
    { Type: type, Status: oneOf(sagaStatuses, status), Stuck: status === "Stuck" || undefined },
    { keepPrevious: true, every: 5000 },
  );
  return (
    <Page
      title="Actors and sagas"
      toolbar={
        <>
          <Filter
            label="Type"
            any="Any type"
            width={190}
            options={types}
            value={type}
            onChange={(next) => void navigate(paths.operate.actors(next) + search, { replace: true })}
          />
          <Filter label="Status" any="Any status" options={["Stuck", ...sagaStatuses]} value={status} onChange={setStatus} />
          {type && <OpenById type={type} />}
        </>
      }
    >
      <PagedTable
        label="Streams"
        list={streams}
        rowKey={({ Type, Id }) => `${Type}/${Id}`}
        rowLink={({ Type, Id }) => paths.operate.stream(Type, Id)}
        empty={
          <EmptyState icon={Workflow} title={type || status ? "Nothing matches" : "No actors or sagas yet"}>
            The Go project declares them with sdk.Actor and sdk.Saga. Each appears here with its first event.
          </EmptyState>
        }
        columns={[
          { title: "Id", cell: (stream) => stream.Id },
          { title: "Type", cell: (stream) => stream.Type },
          { title: "Status", cell: (stream) => <SagaState saga={stream.Saga} /> },
          {
            title: "Standing",
            wideOnly: true,
            cell: ({ Saga }) =>
              Saga && (
                <Text c="dimmed" lineClamp={1} maw={420}>
                  {Saga.Problem?.Reason ?? standingOf(Saga)}
                </Text>
              ),
          },
          { title: "Events", cell: (stream) => format.number(stream.Version), align: "right", wideOnly: true },
          { title: "Changed", cell: (stream) => <Moment at={stream.UpdatedAt} />, align: "right", wideOnly: true },
        ]}
      />
    </Page>
  );
}
