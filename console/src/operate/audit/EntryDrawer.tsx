import { Drawer, Stack, Text } from "@mantine/core";
import { useRead } from "@/api";
import { paths, withQuery } from "@/paths";
import { JsonView } from "@/ui/JsonView";
import { Loaded } from "@/ui/Loading";
import { Moment } from "@/ui/Moment";
import { PageSection } from "@/ui/Page";
import { Cause } from "../parts/Cause";
import { Panel } from "../parts/Code";
import { Facts } from "../parts/Facts";
import { TextLink } from "../parts/TextLink";
import { Subject, titleOf } from "./entry";

/** One entry. Its `address` is its kind, time and cursor, by which it is found whatever pages the list has loaded. */
export function EntryDrawer({ address, onClose }: { address: string; onClose: () => void }) {
  const [Kind = "", From = "", cursor] = address.split(" ");
  const read = useRead("audit.list", { Kind, From, To: new Date((Date.parse(From) || 0) + 1).toISOString(), Limit: 1000 });
  return (
    <Drawer opened size="lg" title={titleOf({ Kind })} onClose={onClose}>
      <Loaded query={read}>
        {({ Items }) => {
          const entry = Items.find(({ Cursor }) => Cursor === cursor);
          if (!entry) return <Text c="dimmed">There is no such entry.</Text>;
          return (
            <Stack gap="xl">
              <Facts
                of={{
                  Of: <Subject entry={entry} />,
                  By: <Cause origin={entry} />,
                  When: <Moment at={entry.At} exact />,
                  Source: entry.Source,
                  Function: entry.Function && (
                    <TextLink to={withQuery(paths.operate.runs(), { correlation: entry.CorrelationId })}>{entry.Function}</TextLink>
                  ),
                  Reason: entry.Reason,
                  "Correlation id": entry.CorrelationId,
                }}
              />
              <PageSection
                title="Detail"
                actions={<TextLink to={withQuery(paths.operate.audit, { context: entry.Context })}>All its changes</TextLink>}
              >
                <Panel>
                  <JsonView value={entry.Detail} />
                </Panel>
              </PageSection>
            </Stack>
          );
        }}
      </Loaded>
    </Drawer>
  );
}
