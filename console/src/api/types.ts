// Names for the shapes that several areas use. Each is reached through its operation, since the numbers
// in generated names such as Definition2 shift when the API grows.
import type { Schemas } from "./generated.ts";
import type { Item, Result } from "./protocol.ts";

export type Definition = Result<"definitions.get">;
export type RecordType = Item<"records.types">;
export type RecordForm = Result<"records.form">;
export type DeclaredField = NonNullable<Definition["Fields"]>[number];
export type Section = NonNullable<Definition["Layout"]>[number];
export type Action = NonNullable<RecordType["Actions"]>[number];
export type EntityRecord = Result<"records.get">;
export type Attachment = Result<"attachments.get">;
export type LiveEvent = Item<"events.feed">;
export type Assignment = Schemas["Assignment"];
export type Values = Record<string, unknown>;
