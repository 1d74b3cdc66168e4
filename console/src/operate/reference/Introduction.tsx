import { Stack, Text } from "@mantine/core";
import { PageSection } from "@/ui/Page";
import { CopyBlock, Mono } from "../parts/Code";

const envelope = `{"Success": false, "Data": null, "Warnings": [],
 "Errors": [{"Code": "field.required", "Message": "Title is required.", "Field": "title"}]}`;

/** What all operations share. */
export function Introduction({ base }: { base: string }) {
  return (
    <Stack gap="xl">
      <PageSection title="The REST API" description="Everything that this console does goes through it. Paths are below this address.">
        <CopyBlock name="the address" text={base} />
      </PageSection>
      <PageSection title="Signing in" description="A program has a service user, whose page issues its API keys.">
        <CopyBlock name="the command" text={`curl '${base}/auth/me' \\\n  -H "Authorization: Bearer $PURLIN_TOKEN"`} />
      </PageSection>
      <PageSection title="Answers" description="Each has this envelope. Branch on an error's Code, never on its Message.">
        <CopyBlock name="the envelope" text={envelope} />
      </PageSection>
      <PageSection title="Lists and retries">
        <Text>
          A list gives <Mono>Items</Mono> and <Mono>NextCursor</Mono>. Send that as <Mono>Cursor</Mono> until it is null. Send an{" "}
          <Mono>Idempotency-Key</Mono> with each write: for seven days, the same request under that key gives the first answer and writes
          nothing.
        </Text>
      </PageSection>
    </Stack>
  );
}
