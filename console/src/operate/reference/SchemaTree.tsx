import { useState } from "react";
import { type Reference, type Schema, typeOf, valuesOf } from "./document";
import classes from "./reference.module.css";

type Resolve = Reference["resolve"];

/** A schema in a few words, and the object or the choice that lies within its lists and maps. */
function unwrap(resolve: Resolve, given: Schema): { words: string; core: Schema } {
  const schema = resolve(given);
  const element = schema.items ?? valuesOf(schema);
  if (!element) return { words: schema.format ?? typeOf(schema) ?? "any JSON", core: schema };
  const { words, core } = unwrap(resolve, element);
  return { words: `${schema.items ? "list" : "map"} of ${words}`, core };
}

interface MemberProps {
  resolve: Resolve;
  name: string;
  schema: Schema;
  required?: boolean;
  /** Where a parameter goes, as in "query". */
  place?: string;
  note?: string;
  opened?: boolean;
}

/** One member or parameter. What it holds is drawn when it is opened, since a schema may hold itself. */
export function Member({ resolve, name, schema, required, place, note, opened = false }: MemberProps) {
  const [open, setOpen] = useState(opened);
  const { words, core } = unwrap(resolve, schema);
  const line = (
    <>
      <code>{name}</code> <span>{place ? `${words}, in the ${place}` : words}</span> {required && <em>required</em>}
      {(note || core.enum) && <small>{note ?? `One of ${core.enum?.join(", ")}`}</small>}
    </>
  );
  if (Object.keys(core.properties ?? {}).length === 0) return <div className={classes.member}>{line}</div>;
  return (
    <details
      className={classes.member}
      open={open}
      onToggle={(event) => event.target === event.currentTarget && setOpen(event.currentTarget.open)}
    >
      <summary>{line}</summary>
      {open && <Members resolve={resolve} schema={core} marksRequired={required !== undefined} />}
    </details>
  );
}

/** The members of an object, or else the one value. */
export function Members({ resolve, schema, marksRequired }: { resolve: Resolve; schema: Schema; marksRequired?: boolean }) {
  const { properties = {}, required = [] } = resolve(schema);
  const members = Object.entries(properties);
  return (
    <div className={classes.members}>
      {members.length === 0 && <Member resolve={resolve} name="(the whole)" schema={schema} opened />}
      {members.map(([name, member]) => (
        <Member
          key={name}
          resolve={resolve}
          name={name}
          schema={member}
          required={marksRequired ? required.includes(name) : undefined}
          opened={name === "Items"}
        />
      ))}
    </div>
  );
}
