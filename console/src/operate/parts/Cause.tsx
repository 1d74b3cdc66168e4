import { Text } from "@mantine/core";
import type { Result } from "@/api";
import { PrincipalName, UserName } from "@/people/PrincipalName";

export type Origin = Result<"runs.get">["Origin"];

/** Who did something, and for whom. */
export function Cause({ origin: { ActorId, OnBehalfOfId } }: { origin: Origin }) {
  return (
    <>
      <UserName id={ActorId} />
      {OnBehalfOfId && (
        <Text span inherit c="dimmed" style={{ verticalAlign: "middle" }}>
          {" "}
          for <PrincipalName kind="users" id={OnBehalfOfId} />
        </Text>
      )}
    </>
  );
}
