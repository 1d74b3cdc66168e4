import { Button, Stack } from "@mantine/core";
import { useParams } from "react-router";
import { useRead, useWrite } from "@/api";
import { useFormat } from "@/auth/session";
import { paths } from "@/paths";
import { UserName } from "@/people/PrincipalName";
import { Loaded } from "@/ui/Loading";
import { Moment } from "@/ui/Moment";
import { Page, PageSection } from "@/ui/Page";
import { useUrlState } from "@/ui/useUrlState";
import { Facts } from "../parts/Facts";
import { TextLink } from "../parts/TextLink";
import { CancelSaga } from "./CancelSaga";
import { hasEnded, SagaState } from "./SagaState";
import { Standing } from "./Standing";
import { Timeline } from "./Timeline";

export default function StreamPage() {
  const { type = "", key: id = "" } = useParams();
  const format = useFormat();
  const [cancelling, setCancelling] = useUrlState<boolean>("cancel", false);
  const read = useRead("streams.get", { type, id }, { every: 2000 });
  const resume = useWrite("sagas.resume", { done: "The saga tries to go on now." });
  const saga = read.data?.Saga;
  const open = saga && !hasEnded(saga);
  return (
    <Page
      title={id}
      width="narrow"
      crumbs={[{ label: "Actors and sagas", to: paths.operate.actors() }]}
      badge={read.data && <SagaState saga={saga} />}
    >
      <Loaded query={read}>
        {(stream) => (
          <Stack gap="xl">
            {saga && (
              <Standing saga={saga}>
                {open && saga.Problem && (
                  <Button loading={resume.isPending} onClick={() => resume.mutate({ type, id })}>
                    Resume now
                  </Button>
                )}
                {open && (
                  <Button variant="default" onClick={() => setCancelling(true)}>
                    Cancel saga
                  </Button>
                )}
              </Standing>
            )}
            <Facts
              of={{
                Type: <TextLink to={paths.operate.actors(stream.Type)}>{stream.Type}</TextLink>,
                Created: <Moment at={stream.CreatedAt} exact />,
                By: <UserName id={stream.CreatedBy} />,
                Events: format.number(stream.Version),
              }}
            />
            <PageSection title="Events">
              <Timeline type={type} id={id} version={stream.Version} />
            </PageSection>
          </Stack>
        )}
      </Loaded>
      {cancelling && open && <CancelSaga type={type} id={id} saga={saga} onClose={() => setCancelling(false)} />}
    </Page>
  );
}
