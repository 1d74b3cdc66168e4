import { Autocomplete, Checkbox, SimpleGrid, TagsInput, TextInput } from "@mantine/core";
import { type Item, useRead, useWrite } from "@/api";
import { paths } from "@/paths";
import { PrincipalsPicker } from "@/people/PrincipalPicker";
import { FormDialog } from "../parts/FormDialog";
import { PairsInput } from "../parts/PairsInput";
import { useDraft } from "../parts/useDraft";

export function ProviderDialog({ all, name, onClose }: { all: Item<"providers.list">[]; name: string; onClose: () => void }) {
  const stored = all.find(({ Key }) => Key === name);
  const ownAddress = location.origin + paths.signedIn;
  const secrets = useRead("secrets.list", {}).data?.Items.filter(({ State }) => State !== "Retired") ?? [];
  const draft = useDraft({
    Key: name,
    DisplayName: "",
    Issuer: "",
    ClientId: "",
    ClientSecretKey: "",
    RedirectUris: [ownAddress],
    CreateUsers: false,
    RoleIds: [] as string[],
    ...stored,
    RequiredClaims: Object.entries(stored?.RequiredClaims ?? {}),
  });
  const put = useWrite("providers.put", { form: draft, done: "The provider is saved.", onSuccess: onClose });
  const { Key: key, RequiredClaims, RoleIds, ...rest } = draft.values;
  function submit() {
    if (!stored && all.some(({ Key }) => Key === key)) draft.setErrors({ Key: "A provider has this key already." });
    else
      put.mutate({ key, body: { ...rest, RequiredClaims: Object.fromEntries(RequiredClaims), RoleIds: rest.CreateUsers ? RoleIds : [] } });
  }
  return (
    <FormDialog
      title={stored ? `The provider ${name}` : "New provider"}
      action="Save"
      size="lg"
      draft={draft}
      write={put}
      onClose={onClose}
      onSubmit={submit}
    >
      <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
        <TextInput data-autofocus label="Name" description="Stands on the sign-in button." {...draft.input("DisplayName")} />
        <TextInput label="Key" required disabled={Boolean(stored)} placeholder="corp" {...draft.input("Key")} />
      </SimpleGrid>
      <TextInput
        label="Issuer"
        required
        inputMode="url"
        placeholder="https://id.example.com/realms/corp"
        description="Exactly as the provider's tokens give it."
        {...draft.input("Issuer")}
      />
      <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
        <TextInput label="Client id" required {...draft.input("ClientId")} />
        <Autocomplete
          label="Key of the client's secret"
          data={secrets.map(({ Key }) => Key)}
          description="Its value goes under Secrets. A public client has none."
          {...draft.input("ClientSecretKey")}
        />
      </SimpleGrid>
      <TagsInput
        label="Redirect addresses"
        splitChars={[" "]}
        description={`Register these at the provider. This console needs ${ownAddress}.`}
        {...draft.input("RedirectUris")}
      />
      <PairsInput
        label="Required claims"
        noun="claim"
        description="Lets in only those whose ID token has each of these."
        {...draft.input("RequiredClaims")}
      />
      <Checkbox
        label="Create a user at the first sign-in"
        description="Anyone whom the provider signs in, and who has the claims, then gets an account."
        {...draft.check("CreateUsers")}
      />
      {rest.CreateUsers && <PrincipalsPicker kind="roles" label="Roles of a new user" {...draft.input("RoleIds")} />}
    </FormDialog>
  );
}
