import { Input } from "@mantine/core";
import { type ReactNode, useId } from "react";
import type { Framing } from "@/ui/Picker";

/** One label and one error around several controls, each of which has a name of its own. */
export function Composite({ framing: { label, description, error, withAsterisk }, children }: { framing: Framing; children: ReactNode }) {
  const id = useId();
  return (
    <Input.Wrapper id={id} labelElement="div" label={label} description={description} error={error} withAsterisk={withAsterisk}>
      <fieldset
        aria-labelledby={label && `${id}-label`}
        style={{ border: 0, minWidth: 0, padding: 0, margin: error || description ? "0 0 5px" : 0 }}
      >
        {children}
      </fieldset>
    </Input.Wrapper>
  );
}
