import type { Definition } from "../../src/api/types.ts";

const Access: Definition["Access"] = [
  { Role: "everyone", Allow: ["View"] },
  {
    Role: "agent",
    Allow: ["Create", "Update", "Archive", "Restore", "Merge", "ViewHistory", "Export", "Comment", "Attach", "Tag", "Assign"],
  },
];

const options = (...keys: string[]) => keys.map((Key) => ({ Key }));

/** What the helpdesk lacks to show all of the console: a tree, a manual order, a layout, and every type of field. */
export const definitions: Definition[] = [
  {
    Key: "site",
    DisplayName: "Site",
    NumberPrefix: "L-",
    DisplayField: "name",
    Parent: "parent",
    ManualOrder: true,
    Search: ["name"],
    Access,
    Fields: [
      { Key: "name", Type: "String", Required: true },
      { Key: "parent", Type: "Reference", Target: "site", Hierarchy: ["parent"] },
    ],
  },
  {
    Key: "contract",
    DisplayName: "Contract",
    NumberPrefix: "K-",
    DisplayField: "title",
    Tags: true,
    Search: ["title", "customer.name"],
    Access,
    Fields: [
      { Key: "title", Type: "String", Required: true, MaxLength: 200 },
      { Key: "customer", Type: "Reference", Target: "customer", Required: true },
      { Key: "stage", Type: "Select", Options: options("draft", "signed", "ended"), Default: "draft" },
      { Key: "services", Type: "MultiSelect", Options: options("hardware", "network", "backup", "training") },
      { Key: "summary", Type: "Text" },
      { Key: "starts", Type: "Date", RequiredWhen: "record.stage == 'signed'" },
      { Key: "signed_at", Type: "DateTime" },
      { Key: "service_window", Type: "Time" },
      { Key: "seats", Type: "Integer", Minimum: 1 },
      { Key: "renews", DisplayName: "Renews by itself", Type: "Boolean", Default: true },
      { Key: "margin", Type: "Decimal", Scale: 4, ViewRoles: ["configurator"] },
      {
        Key: "lines",
        Type: "Table",
        Fields: [
          { Key: "item", Type: "String", Required: true },
          { Key: "quantity", Type: "Integer", Required: true, Minimum: 1, Default: 1 },
          { Key: "price", Type: "Decimal", Required: true },
          { Key: "amount", Type: "Decimal", Computed: "row.quantity * row.price", ReadOnly: true },
        ],
      },
      { Key: "setup_fee", Type: "Money", Currency: "EUR" },
      { Key: "total", Type: "Money", Currency: "EUR", Computed: "sum(record.lines, .amount)", ReadOnly: true },
      { Key: "site", Type: "Reference", Target: "site", Hierarchy: ["parent"] },
      { Key: "address", DisplayName: "Billing address", Type: "Address" },
      { Key: "manager", Type: "User" },
      { Key: "approvers", Type: "Role" },
      { Key: "team", Type: "Group" },
      { Key: "on_call", Type: "Responsibility" },
      { Key: "terms", Type: "Markdown" },
      { Key: "scan", Type: "File" },
      { Key: "integration", Type: "Json" },
    ],
    Layout: [
      { Fields: ["title", "customer", "stage", "services", "summary"] },
      { Title: "Term", Fields: ["starts", "signed_at", "service_window", "seats", "renews"] },
      { Title: "Price", Columns: 3, Fields: ["lines", "setup_fee", "margin", "total"] },
      { Title: "People and places", Fields: ["manager", "team", "approvers", "on_call", "site", "address"] },
      { Title: "Documents", Fields: ["terms", "scan", "integration"] },
    ],
  },
];
