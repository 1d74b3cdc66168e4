import { Stack, Title } from "@mantine/core";
import { type CSSProperties, useEffect, useRef } from "react";
import { ApiError, type Section, type Values } from "@/api";
import { labelOf } from "@/format/labels";
import { ErrorAlert } from "@/ui/ErrorAlert";
import { Composite } from "./Composite";
import { Conflict } from "./Conflict";
import type { Field } from "./field";
import { FieldInput } from "./FieldInput";
import { FieldValue } from "./FieldValue";
import classes from "./fields.module.css";
import { Holds } from "./hold";
import { typeOf } from "./registry";
import { ErrorsAt, type ValuesFormState } from "./useValuesForm";

interface Arrangement {
  layout?: Section[];
  /** The keys to leave out. */
  hidden?: string[];
}

function Sections({
  fields,
  layout = [],
  hidden = [],
  children,
}: Arrangement & { fields: Field[]; children: (field: Field) => React.ReactNode }) {
  const shown = fields.filter(({ Key, Type }) => Type !== "InverseReference" && !hidden.includes(Key));
  const placed = layout.map((section) => ({
    ...section,
    fields: (section.Fields ?? []).flatMap((key) => shown.filter(({ Key }) => Key === key)),
  }));
  const rest = shown.filter((field) => !placed.some((section) => section.fields.includes(field)));
  const sections = [...placed, { Title: layout.at(-1)?.Title && "More", Columns: undefined, fields: rest }].filter(
    (section) => section.fields.length > 0,
  );
  return sections.map((section, place) => (
    <section key={place} className={classes.section}>
      {section.Title && (
        <Title order={2} mb="sm">
          {section.Title}
        </Title>
      )}
      <div className={classes.grid} style={{ "--columns": section.Columns ?? 2 } as CSSProperties}>
        {section.fields.map((field) => (
          <div key={field.Key} data-wide={typeOf(field).wide}>
            {children(field)}
          </div>
        ))}
      </div>
    </section>
  ));
}

function Shown({ field, value, error }: { field: Field; value: unknown; error?: string }) {
  return (
    <Composite framing={{ label: labelOf(field), error }}>
      <div className={classes.shown}>
        <FieldValue field={field} value={value} />
      </div>
    </Composite>
  );
}

/** Values as a form lays them out, for reading. */
export function ValuesView({ fields, values, ...arrangement }: Arrangement & { fields: Field[]; values: Values | undefined }) {
  return (
    <Stack gap="xl" className={classes.view}>
      <Sections fields={fields} {...arrangement}>
        {(field) => <Shown field={field} value={values?.[field.Key]} />}
      </Sections>
    </Stack>
  );
}

/** The inputs of a useValuesForm. Its caller puts the form element and the buttons around it. While it creates, it takes no typing. */
export function ValuesForm({ form, ...arrangement }: Arrangement & { form: ValuesFormState }) {
  const frame = useRef<HTMLDivElement>(null);
  const { attempts, problems } = form;
  useEffect(() => {
    const find = (selector: string) => frame.current?.querySelector<HTMLElement>(selector);
    const first = attempts > 0 ? (find("[data-conflict]") ?? find("[role=alert], [aria-invalid=true], .mantine-InputWrapper-error")) : null;
    first?.scrollIntoView({ block: "center" });
    first?.focus({ preventScroll: true });
  }, [attempts]);

  const say = (found: typeof problems) => found.map(({ problem }) => problem.Message).join(" ") || undefined;
  const errorsAt = (at: string) => say(problems.filter(({ place }) => place === at || place.startsWith(`${at}.`)));
  const elsewhere = problems.filter(({ key }) => arrangement.hidden?.includes(key) || !form.fields.some(({ Key }) => Key === key));

  function draw(field: Field) {
    const { Key } = field;
    const own = problems.filter(({ key }) => key === Key);
    if (form.isReadOnly(field)) return <Shown field={field} value={form.values[Key]} error={say(own)} />;
    const error = say(own.filter(({ place }) => field.Type !== "Table" || !place.includes("].")));
    const framing = { label: labelOf(field), description: field.Description, withAsterisk: form.isRequired(field), error };
    return (
      <FieldInput
        key={form.discards[Key]}
        field={field}
        value={form.values[Key]}
        onChange={(value) => form.set(Key, value)}
        framing={framing}
        owner={form.owner}
        draft={form.changed}
      />
    );
  }

  return (
    <Holds value={form.holds}>
      <ErrorsAt value={errorsAt}>
        <Stack ref={frame} key={form.generation} gap="xl" inert={form.saving && !form.stored}>
          <ErrorAlert
            error={
              new ApiError(
                422,
                elsewhere.map(({ problem }) => problem),
              )
            }
          />
          <Sections fields={form.fields} {...arrangement}>
            {(field) => (
              <>
                {draw(field)}
                {form.conflicts.includes(field.Key) && <Conflict form={form} field={field} />}
              </>
            )}
          </Sections>
        </Stack>
      </ErrorsAt>
    </Holds>
  );
}
