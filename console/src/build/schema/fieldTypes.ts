import {
  AlignLeft,
  Braces,
  Calendar,
  CalendarClock,
  CircleChevronDown,
  Clock,
  Coins,
  CornerDownLeft,
  DecimalsArrowRight,
  FileText,
  Hash,
  Link2,
  ListChecks,
  type LucideIcon,
  MapPin,
  Paperclip,
  Shield,
  Table2,
  ToggleLeft,
  Type,
  User,
  UserCheck,
  Users,
} from "lucide-react";
import type { DeclaredField } from "@/api";

export type FieldTypeName = DeclaredField["Type"];
export type Setting = keyof DeclaredField;

interface Terms {
  label: string;
  icon: LucideIcon;
  /** Its settings, of those that not every type takes. */
  takes: Setting[];
}

const demanded: Setting[] = ["Required", "RequiredWhen", "EditableWhen"];
const valued: Setting[] = [...demanded, "Default", "Computed"];
const ordered: Setting[] = [...valued, "Unique"];
const ranged: Setting[] = [...ordered, "Minimum", "Maximum"];

export const fieldTypes: Record<FieldTypeName, Terms> = {
  String: { label: "Short text", icon: Type, takes: [...ordered, "MaxLength", "Pattern", "Semantic", "Series"] },
  Text: { label: "Long text", icon: AlignLeft, takes: [...valued, "MaxLength", "Pattern"] },
  Markdown: { label: "Markdown", icon: FileText, takes: valued },
  Integer: { label: "Whole number", icon: Hash, takes: ranged },
  Decimal: { label: "Decimal", icon: DecimalsArrowRight, takes: [...ranged, "Scale"] },
  Money: { label: "Money", icon: Coins, takes: [...valued, "Minimum", "Maximum", "Scale", "Currency"] },
  Boolean: { label: "Yes or no", icon: ToggleLeft, takes: ordered },
  Date: { label: "Date", icon: Calendar, takes: ranged },
  Time: { label: "Time", icon: Clock, takes: ranged },
  DateTime: { label: "Date and time", icon: CalendarClock, takes: ranged },
  Select: { label: "One choice", icon: CircleChevronDown, takes: [...ordered, "Options"] },
  MultiSelect: { label: "Several choices", icon: ListChecks, takes: [...valued, "Options"] },
  Reference: { label: "Reference", icon: Link2, takes: [...demanded, "Computed", "Unique", "Target", "Eligible", "Hierarchy"] },
  InverseReference: { label: "Inverse reference", icon: CornerDownLeft, takes: ["Target", "Via"] },
  Table: { label: "Table", icon: Table2, takes: [...demanded, "Fields"] },
  File: { label: "File", icon: Paperclip, takes: demanded },
  Address: { label: "Address", icon: MapPin, takes: valued },
  Json: { label: "JSON", icon: Braces, takes: [...valued, "Schema"] },
  User: { label: "User", icon: User, takes: ordered },
  Group: { label: "Group", icon: Users, takes: ordered },
  Role: { label: "Role", icon: Shield, takes: ordered },
  Responsibility: { label: "Responsibility", icon: UserCheck, takes: ["Required", "EditableWhen", "Single", "AssignCreator"] },
};

export const typeNames = Object.keys(fieldTypes) as FieldTypeName[];

/** A stored field cannot change to or from these. */
export const fixedTypes: FieldTypeName[] = ["File", "Table", "Responsibility", "InverseReference"];

/** What a numbered field cannot have. */
export const besideSeries: Setting[] = ["Default", "Computed", "Pattern", "MaxLength", "Semantic"];

export const takes = (field: DeclaredField, setting: Setting) =>
  fieldTypes[field.Type].takes.includes(setting) && !(field.Series && besideSeries.includes(setting));

export const without = (field: DeclaredField, settings: Setting[]): DeclaredField => ({
  ...field,
  ...Object.fromEntries(settings.map((setting) => [setting, undefined])),
});

/** Gives a field another type. It loses the settings that this does not take, and those that are values of the old one. */
export function retype(field: DeclaredField, Type: FieldTypeName): DeclaredField {
  const lost = fieldTypes[field.Type].takes.filter((setting) => !fieldTypes[Type].takes.includes(setting));
  return Type === field.Type ? field : { ...without(field, [...lost, "Default", "Minimum", "Maximum"]), Type };
}
