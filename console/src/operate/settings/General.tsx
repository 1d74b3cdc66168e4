import { Autocomplete, SimpleGrid, TagsInput } from "@mantine/core";
import { call, type Result } from "@/api";
import { useFormat } from "@/auth/session";
import { createFormat } from "@/format/format";
import { useNow } from "@/ui/Moment";
import { PageSection } from "@/ui/Page";
import { Panel } from "../parts/Code";
import { DraftForm } from "../parts/DraftForm";
import { Facts } from "../parts/Facts";
import { useDraft } from "../parts/useDraft";

const zones = [...new Set(["UTC", ...Intl.supportedValuesOf("timeZone")])];
const locales = ["en", "en-GB", "en-IN", "de-DE", "de-CH", "es-ES", "fr-FR", "it-IT", "ja-JP", "nl-NL", "pl-PL", "pt-BR", "sv-SE"];
const dateFormats = ["yyyy-MM-dd", "dd.MM.yyyy", "dd/MM/yyyy", "MM/dd/yyyy", "M/d/yy"];
const timeFormats = ["HH:mm", "HH:mm:ss", "h:mm tt"];
const unfiltered = { filter: <T,>({ options }: { options: T }) => options };

export function General({ settings: { Requires = {}, ...stored } }: { settings: Result<"settings.get"> }) {
  const { Locale, TimeZone, DateFormat, TimeFormat } = { ...useFormat(), ...stored };
  const { Variables = [], Secrets = [], Users = [], Groups = [] } = Requires;
  const draft = useDraft({ Locale, TimeZone, DateFormat, TimeFormat, Variables, Secrets, Users, Groups });
  function save() {
    const { Variables: variables, Secrets: secrets, Users: users, Groups: groups, ...formats } = draft.values;
    return call("settings.replace", {
      body: { ...formats, Requires: { Variables: variables, Secrets: secrets, Users: users, Groups: groups } },
    });
  }
  return (
    <DraftForm draft={draft} save={save}>
      <PageSection title="Formats" description="How dates and numbers are written here, in display names and by functions.">
        <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm" mb="md">
          <Autocomplete
            label="Locale"
            required
            data={locales}
            description="Chooses the separators in numbers."
            {...unfiltered}
            {...draft.input("Locale")}
          />
          <Autocomplete
            label="Time zone"
            required
            data={zones}
            limit={30}
            description="Also decides when today begins."
            {...draft.input("TimeZone")}
          />
          <Autocomplete
            label="Date format"
            required
            data={dateFormats}
            description="Of yyyy, yy, MM, M, dd and d."
            {...unfiltered}
            {...draft.input("DateFormat")}
          />
          <Autocomplete
            label="Time format"
            required
            data={timeFormats}
            description="Of HH, H, hh, h, mm, ss, and tt for AM or PM."
            {...unfiltered}
            {...draft.input("TimeFormat")}
          />
        </SimpleGrid>
        <Panel>
          <Preview formats={draft.values} />
        </Panel>
      </PageSection>
      <PageSection title="Required of an installation" description="A plan or an apply reports those of these that a host lacks.">
        <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
          <TagsInput label="Variables" {...draft.input("Variables")} />
          <TagsInput label="Secrets" {...draft.input("Secrets")} />
          <TagsInput label="User ids" {...draft.input("Users")} />
          <TagsInput label="Group ids" {...draft.input("Groups")} />
        </SimpleGrid>
      </PageSection>
    </DraftForm>
  );
}

function samples(formats: Result<"settings.formats">, now: number): Record<string, string> {
  try {
    const format = createFormat(formats);
    return { Now: format.instant(now), "A number": format.number("1234567.89"), "An amount": format.money("1250.00", "EUR") };
  } catch {
    return { Preview: "Not a known locale or time zone" };
  }
}

const Preview = ({ formats }: { formats: Result<"settings.formats"> }) => <Facts of={samples(formats, useNow())} />;
