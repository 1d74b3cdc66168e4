import { use } from "react";
import type { DeclaredField } from "@/api";
import type { Binding } from "../editor/binding";
import { choicesOf, Columns, SelectControl, WordsControl } from "../editor/controls";
import { ExpressionControl, Vocabulary } from "../editor/ExpressionControl";
import { fieldsOf, referencesTo, useDefinitions, wordsOf } from "./names";

/** The target of a reference or an inverse one, and what narrows it. */
export function ReferenceSettings({ bind, own }: { bind: Binding<DeclaredField>; own?: string }) {
  const all = useDefinitions();
  const words = use(Vocabulary);
  const { Type, Target, Hierarchy = [] } = bind.value;
  const targets = choicesOf(own && !all.some(({ Key }) => Key === own) ? [...all, { Key: own }] : all);
  const target = (
    <SelectControl required label={Type === "Reference" ? "Refers to" : "Lists records of"} choices={targets} bind={bind.at("Target")} />
  );
  if (Type === "InverseReference")
    return (
      <Columns>
        {target}
        <SelectControl
          required
          label="Whose reference is"
          description="Their field that points to this record."
          choices={choicesOf(referencesTo(fieldsOf(all, Target), own))}
          bind={bind.at("Via")}
        />
      </Columns>
    );
  const top = Hierarchy.reduce((key, level) => fieldsOf(all, key).find(({ Key }) => Key === level)?.Target, Target);
  return (
    <>
      <Columns>
        {target}
        <WordsControl
          label="Picker levels"
          description="The references that lead up from the target, such as floor and building."
          suggestions={referencesTo(fieldsOf(all, top)).map(({ Key }) => Key)}
          bind={bind.at("Hierarchy")}
        />
      </Columns>
      <Vocabulary value={[...wordsOf(["target"], fieldsOf(all, Target), all), ...words]}>
        <ExpressionControl
          label="Eligible when"
          placeholder="Any active record"
          description="A condition on the target, such as target.customer == record.customer."
          bind={bind.at("Eligible")}
        />
      </Vocabulary>
    </>
  );
}
