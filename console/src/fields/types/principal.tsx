import type { PrincipalKind } from "@/people/directory";
import { PrincipalName, UserName } from "@/people/PrincipalName";
import { PrincipalPicker } from "@/people/PrincipalPicker";
import type { FieldType } from "../field";

/** The types User, Role and Group. */
export const principal = (kind: PrincipalKind): FieldType<string> => ({
  Input: ({ value, onChange, framing }) => <PrincipalPicker {...framing} kind={kind} value={value} onChange={onChange} />,
  Display: ({ value }) => (kind === "users" ? <UserName id={value} /> : <PrincipalName kind={kind} id={value} />),
});
