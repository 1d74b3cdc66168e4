import { Alert, Anchor, Button, Checkbox, Group, List, Modal, Stack, Text } from "@mantine/core";
import { CircleAlert, Trash2, TriangleAlert } from "lucide-react";
import { useState } from "react";
import { useFormat, useSession } from "@/auth/session";
import { paths } from "@/paths";
import type { Preview } from "./kind";

interface ReviewProps {
  preview: Preview;
  busy: boolean;
  onApply: (allowRemoval: boolean) => void;
  onClose: () => void;
}

function Lines({ lines }: { lines: string[] }) {
  return (
    <List size="sm" spacing={2} listStyleType="disc">
      {lines.map((line, place) => (
        <List.Item key={place}>{line.charAt(0).toUpperCase() + line.slice(1)}</List.Item>
      ))}
    </List>
  );
}

/** What a change would do to what is stored, before it is applied. */
export function Review({ preview: { Changes = [], Notes = [], Removals = [], Findings = [] }, busy, onApply, onClose }: ReviewProps) {
  const [consent, setConsent] = useState(false);
  const blocked = Findings.some((finding) => finding.Blocking);
  const removes = Removals.length > 0;
  return (
    <Modal opened size="lg" title="Review the change" onClose={() => !busy && onClose()}>
      <Stack>
        <Lines lines={[...Changes, ...Notes]} />
        {Findings.map((finding, place) => (
          <Finding key={place} finding={finding} />
        ))}
        {removes && (
          <Alert color="red" icon={<Trash2 />} p="sm">
            <Lines lines={Removals} />
            <Text my="xs">The values are kept for 30 days, in which you can restore them. Then they are gone for good.</Text>
            <Checkbox
              label="Remove these, with their values"
              checked={consent}
              onChange={(event) => setConsent(event.currentTarget.checked)}
            />
          </Alert>
        )}
        {!removes && Findings.length === 0 && <Text c="dimmed">No stored record is in the way, and nothing is removed.</Text>}
        <Group justify="end" gap="xs">
          <Button variant="default" disabled={busy} onClick={onClose}>
            Keep editing
          </Button>
          <Button
            data-autofocus={!removes && !blocked ? true : undefined}
            color={removes ? "red" : undefined}
            disabled={blocked || (removes && !consent)}
            loading={busy}
            onClick={() => onApply(consent)}
          >
            Apply
          </Button>
        </Group>
      </Stack>
    </Modal>
  );
}

function Finding({
  finding: { Blocking, Count, Definition, Field, Message, Records = [] },
}: {
  finding: NonNullable<Preview["Findings"]>[number];
}) {
  const format = useFormat();
  const visible = useSession().may("View", Definition);
  return (
    <Alert color={Blocking ? "red" : "yellow"} icon={Blocking ? <CircleAlert /> : <TriangleAlert />} p="sm">
      <Text fw={600}>
        {Field && `${Field}: `}
        {Message}
      </Text>
      <Text>
        {Count === 1 ? "1 record" : `${format.number(Count)} records`}
        {Blocking ? " must be mended before this can be applied." : " would not meet this, but can stay."}
      </Text>
      <Group gap="2px 10px" mt={4}>
        {Records.map(({ Id, Number }) =>
          visible ? (
            <Anchor key={Id} c="inherit" underline="always" href={paths.record(Definition, Id)} target="_blank">
              {Number}
            </Anchor>
          ) : (
            <span key={Id}>{Number}</span>
          ),
        )}
        {Count > Records.length && Records.length > 0 && "…"}
      </Group>
    </Alert>
  );
}
