import { type Pairs, PairsInput } from "../parts/PairsInput";

/** The ExtendedData of a user, a role or a group. */
export function NotesInput(input: { value: Pairs; error?: string; onChange: (pairs: Pairs) => void }) {
  return (
    <PairsInput
      label="Extended data"
      noun="note"
      description="Notes that integrations keep here. This is no place for secrets."
      {...input}
    />
  );
}
