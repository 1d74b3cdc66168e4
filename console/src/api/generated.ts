// Generated from the host's openapi.json by `npm run generate`. Do not edit.

export interface Schemas {
  APIKey: { Address: string; CreatedAt: string; Current: boolean; ExpiresAt: string; Id: string; Key?: string; Name: string };
  APIKeyRequest: { ExpiresAt?: string; Name: string };
  ActionRequest: { Id?: string; Ids?: Array<string>; Input?: unknown; Query?: Schemas["Match"] | null; RowVersion?: string };
  ActionResult: { Message?: string; Open?: Schemas["RecordLink"] | null; Skipped?: number };
  Activity: { ActorId: string; At: string; Comment?: Schemas["Comment"] | null; CorrelationId: string; Cursor: string; Data?: unknown; File?: Schemas["Attachment"] | null; Function?: string; OnBehalfOfId?: string; Resource?: Schemas["Resource"] | null; Source: "User" | "Function" | "System" | "Import" | "Job" | "Schedule" | "Trigger" | "Saga"; Type: string; Version: number };
  ActorCommand: { AnyAuthenticatedUser?: boolean; Arguments?: unknown; Creates?: boolean; Name: string; Permissions?: Array<string> };
  AddRequest: { Announce?: boolean; Import?: boolean; Names?: Array<string>; Owner: Schemas["Resource"]; SourceCreatedAt?: string; SourceCreatedBy?: string };
  AddRequest2: { AfterItemId?: string; BeforeItemId?: string; Cycle?: string; Description?: string; DueAt?: string; Id?: string; Parent?: string; Record?: Schemas["RecordSave"] | null; Status?: string; Subject?: string; Target?: Schemas["TargetRef"] | null; Values?: { [key: string]: unknown }; WithActions?: boolean };
  Admission: { Status?: string; Target?: string; When?: string };
  AggregateRequest: { Archived?: "Exclude" | "Include" | "Only"; Filter?: string; GroupBy?: Array<Schemas["GroupKey"]>; Measures?: Array<Schemas["Measure2"]>; Params?: { [key: string]: unknown }; Rows?: string; Search?: string; TimeZone?: string; Tree?: Schemas["Tree"] | null };
  AggregateResult: { Items: Array<Schemas["AggregateRow"]> };
  AggregateRow: { Keys?: Array<unknown>; Values?: Array<unknown> };
  ApplyRequest: { AllowRemoval?: boolean; Files?: { [key: string]: string }; Overwrite?: boolean };
  AssignRequest: { CapacityOverride?: boolean; ClearAssignment?: boolean; Reason?: string; RowVersion: string; WorkerId?: string };
  AssignRequest2: { Reason: string; RowVersion: string; Subjects?: Array<Schemas["Assignment"]> };
  Assigned: { RowVersion: string };
  Assignment: { EffectiveFrom?: string; EffectiveTo?: string; GroupId?: string; UserId?: string };
  AssignmentEntry: { AssignedBy: string; Closed: boolean; EffectiveFrom?: string; EffectiveTo?: string; GroupId?: string; Reason: string; Responsibility: string; UserId?: string };
  Assignments: { Items: Array<Schemas["AssignmentEntry"]>; NextCursor?: string | null; RowVersion: string; TotalCount?: number | null };
  Attachment: { CreatedAt: string; CreatedBy?: string | null; DeletedAt?: string | null; DetectedType: string; Height?: number; Id: string; MediaType: string; Name: string; Owner?: Schemas["Resource"] | null; Roles?: Array<string>; RowVersion: string; Sha256: string; Size: number; State: "Available" | "Damaged"; Width?: number };
  Board: { Access?: Array<Schemas["Statement"]>; Admit?: Array<Schemas["Admission"]>; ChildrenBlockClosing?: boolean; Constraints?: Array<Schemas["Constraint"]>; CycleRoles?: Array<string>; DisplayName?: string; Fields?: Array<Schemas["Field"]>; Id?: string; Inactive?: boolean; Indexes?: Array<Schemas["Index"]>; Key: string; NumberPrefix?: string; Relations?: Array<string>; RowVersion?: string; Search?: Array<string>; SelfContained?: boolean; Statements?: Array<Schemas["NamedStatement"]>; Statuses?: Array<Schemas["Status"]>; Tags?: boolean; Targets?: Array<string>; Transitions?: Array<Schemas["Transition"]> };
  Build: { Active: boolean; CreatedAt: string; CreatedBy: string; Diagnostics?: Array<Schemas["Diagnostic"]>; Failed: boolean; Functions?: Array<Schemas["Function"]>; Id: string };
  BuildSource: { Active: boolean; CreatedAt: string; CreatedBy: string; Diagnostics?: Array<Schemas["Diagnostic"]>; Failed: boolean; Files?: { [key: string]: string }; Functions?: Array<Schemas["Function"]>; Id: string };
  BulkRequest: { DefinitionVersion?: string; Items: Array<Schemas["Item2"]> };
  BulkResult: { Items: Array<Schemas["ItemResult"]> };
  Callable: { Arguments?: unknown; Description?: string; Key: string; Name?: string };
  CancelRequest: { Force?: boolean; Reason: string };
  CandidatesRequest: { Archived?: "Exclude" | "Include" | "Only"; Count?: boolean; Cursor?: string; Filter?: string; Id?: string; Include?: Array<string>; Level?: number | null; Limit?: number; Params?: { [key: string]: unknown }; Search?: string; Select?: Array<string>; Sort?: Array<string>; Tree?: Schemas["Tree"] | null; Under?: string; Values?: { [key: string]: unknown }; WithActions?: boolean };
  Capabilities: { Actions?: Array<"View" | "Create" | "Update" | "Archive" | "Restore" | "Delete" | "Merge" | "ViewHistory" | "Export" | "Comment" | "Attach" | "Tag" | "Assign">; DefinitionVersion: string; Fields?: Array<Schemas["Capability"]>; ManualOrder: boolean; Search?: Array<string>; Statements?: Array<string>; Tags: boolean; Tree: boolean };
  Capabilities2: { ActiveUploads: number; Checksum: string; FileTypePolicyHash: string; FileTypePolicyVersion: number; FileTypeRules?: Array<Schemas["TypeRule"]>; IdleSeconds: number; LifetimeSeconds: number; MaxActiveUploads: number; MaxFileSize: number; MaxParallelParts: number; MaxReservedBytes: number; PartSize: number; ReservedBytes: number; RetryAfterSeconds?: number; Storage: string };
  Capability: { Filter: boolean; Include: boolean; Path: string; Sort: boolean; Target?: string; Type?: "String" | "Text" | "Markdown" | "Integer" | "Decimal" | "Boolean" | "Json" | "Date" | "Time" | "DateTime" | "Select" | "MultiSelect" | "Money" | "Address" | "Reference" | "User" | "Role" | "Group" | "Responsibility" | "File" | "Table" | "InverseReference" };
  CatalogEntry: { AlsoArchived?: boolean; AnyAuthenticatedUser?: boolean; Arguments?: unknown; Attempts?: number; BackoffMilliseconds?: number; Commands?: Array<Schemas["ActorCommand"]>; Concurrency?: number; Denials?: Array<Schemas["Denial"]>; Description?: string; DisabledByDefault?: boolean; Enabled: boolean; Entity?: string; Event?: string; EventPermissions?: Array<string>; Except?: Array<string>; File: string; FunctionWrites?: boolean; Guards?: Array<string>; Id?: string; IdleTimeoutMilliseconds?: number; Inbound?: Schemas["Inbound"]; Key: string; Kind: "BeforeSave" | "Validation" | "Command" | "Endpoint" | "Job" | "Trigger" | "Action" | "Invariant" | "Actor" | "Saga"; Line: number; Name?: string; On?: Array<"Create" | "Update" | "Archive" | "Restore" | "Delete" | "Assert">; Permissions?: Array<string>; Reads?: Array<string>; ReadsById?: Array<string>; Schedules?: Array<Schemas["Schedule"]>; Scope?: "Global" | "Record" | "Selection" | "Collection"; TimeoutMilliseconds?: number; Usage?: "Growth" | "Neutral" | "ReducesUsage" };
  CatalogEntry2: { Code: string; Meaning: string; Operations?: Array<string>; Status: number };
  Change: { ActorId: string; At: string; Changes?: { [key: string]: Schemas["FieldChange"] }; CorrelationId: string; Function?: string; Kind: "Create" | "Update" | "Archive" | "Restore" | "Delete" | "Assert"; OnBehalfOfId?: string; Reason?: string; RowVersion: string; Source: "User" | "Function" | "System" | "Import" | "Job" | "Schedule" | "Trigger" | "Saga" };
  CheckRequest: { Files?: { [key: string]: string } };
  CheckResult: { Diagnostics?: Array<Schemas["Diagnostic"]>; Functions?: Array<Schemas["Function"]>; Passed: boolean };
  Choice: { DisplayName?: string; Key: string; NeedsComment?: boolean };
  CloseRequest: { DryRun?: boolean; RowVersion: string };
  Column: { DateOrder?: "DMY" | "MDY" | "YMD"; DecimalSeparator?: string; Field: string; Header: string; Samples?: Array<string>; TimeZone?: string };
  Column2: { Items: Array<Schemas["Item"]>; NextCursor?: string | null; Status: string; TotalCount: number };
  CommandRequest: { Comment?: string; RowVersion: string };
  Comment: { CreatedAt?: string; CreatedBy?: string; DeletedAt?: string | null; DeletedBy?: string; EditedAt?: string | null; EditedBy?: string; Excerpt?: string; FileIds?: Array<string>; Files?: Array<Schemas["Attachment"]>; Id: string; Owner?: Schemas["Resource"]; Quote?: Schemas["Quote"] | null; Relations?: Array<Schemas["Relation"]>; Roles?: Array<string>; RowVersion: string; Text?: string };
  CompleteRequest: { Comment?: string; Outcome?: string; RowVersion: string };
  CompleteRequest2: { Sha256?: string };
  CompositeRequest: { Steps?: Array<Schemas["Step"]>; With?: Array<Schemas["Joined"]>; WithActions?: boolean };
  CompositeResult: { Steps?: Array<Schemas["StepResult"]> };
  Consent: Record<string, never>;
  Constraint: { Check: string; Code: string; Message?: string; On: "Transition" | "Entry" | "Exit" | "Invariant"; Status?: string; Target?: string; Transition?: string };
  Consumer: { Cursor: string; Name?: string; UpdatedAt?: string };
  Content: { Context?: Schemas["ContextRef"] | null; Definition: string; Description?: string; DueAt?: string; Input?: { [key: string]: unknown }; OwnerWorkerId?: string; Priority?: unknown; Queue?: string; ResponsibleWorkerId?: string; SubPriority?: unknown; Subject?: string; Working?: { [key: string]: unknown } };
  Context: { DisplayName?: string; Entity?: string; Id?: string; Masked?: boolean };
  ContextRef: { Entity?: string; Id?: string };
  ContextRequest: { Context?: Schemas["ContextRef"] | null; RowVersion: string };
  Count: { Count: number; OwnerId: string };
  CreateForm: { Context: "Required" | "Optional" | "None"; Contexts?: Array<string>; DisplayName?: string; DueAt: "Required" | "Optional" | "None"; Input?: Schemas["Form"] | null; Instructions: Schemas["Instructions"]; Key: string; MayFillWorking: boolean; Mode: "Direct" | "Queue"; Queues?: Array<string>; Responsible: "Required" | "Optional" | "None"; Subject: "Required" | "Optional" | "None"; Workers?: Array<Schemas["Label"]>; Working?: Schemas["Form"] | null };
  CreateRequest: { FileIds?: Array<string>; Owner: Schemas["Resource"]; QuotedId?: string; Relations?: Array<Schemas["Relation"]>; Roles?: Array<string>; Text: string };
  CreateRequest2: { DefinitionVersion?: string; Id?: string; Values?: { [key: string]: unknown }; WithActions?: boolean };
  CreateUserRequest: { Blocked?: boolean; DisplayName?: string; Email?: string; ExtendedData?: { [key: string]: string }; GroupIds?: Array<string>; Id?: string; Kind?: "Person" | "Service"; Password?: string; RoleIds?: Array<string>; UserName: string };
  Cycle: { DisplayName?: string; EndsAt?: string | null; Goal?: string; Key: string; RowVersion?: string; StartsAt?: string | null; State?: "Planned" | "Active" | "Closed" };
  CycleRequest: { Cycle: string; RowVersion: string; WithActions?: boolean };
  DataRepair: { Description?: unknown; DueAt?: unknown; ItemId?: string; Parent?: unknown; RowVersion: string; SourceKey?: string; Subject?: unknown; Values?: { [key: string]: unknown } };
  DataRequest: { PartRowVersion: string; RowVersion: string; Values?: { [key: string]: unknown } };
  DataRequest2: { Announce?: boolean; Items: Array<Schemas["DataRepair"]> };
  Definition: { Administrators?: Array<string>; Context?: "Required" | "Optional" | "None"; Contexts?: Array<string>; DisplayName?: string; DueAt?: "Required" | "Optional" | "None"; Grants?: Array<Schemas["Grant"]>; Inactive?: boolean; Input?: string; Instructions?: string; Key: string; Mode?: "Direct" | "Queue"; NumberPrefix?: string; Outcomes?: Array<Schemas["Choice"]>; Postponement?: Schemas["Postponement"] | null; Profiles?: Array<string>; Reasons?: Array<Schemas["Reason"]>; Responsible?: "Required" | "Optional" | "None"; Subject?: "Required" | "Optional" | "None"; Workers?: Array<string>; Working?: string; WorkingStates?: Array<"Idle" | "InProgress" | "Paused" | "Blocked" | "Postponed" | "Completed" | "Cancelled"> };
  Definition2: { Access?: Array<Schemas["Statement"]>; Changes?: Array<Schemas["Effect"]>; DisplayField?: string; DisplayName?: string; DisplayTemplate?: string; Fields?: Array<Schemas["Field"]>; Id?: string; Indexes?: Array<Schemas["Index"]>; Key: string; Layout?: Array<Schemas["Section"]>; ManualOrder?: boolean; NumberPrefix?: string; Parent?: string; RowVersion?: string; Rules?: Array<Schemas["Rule"]>; Search?: Array<string>; Statements?: Array<Schemas["NamedStatement"]>; Tags?: boolean; Uniques?: Array<Schemas["Index"]> };
  DeleteRequest: { Owner?: Schemas["Resource"]; RowVersion: string };
  DeleteRequest2: { RowVersion: string };
  DeleteViewRequest: { RowVersion: string };
  Denial: { Code: string; Message: string };
  DeniedRecord: { Errors?: Array<Schemas["Problem"]>; Id: string; Status: number };
  DeployDraftRequest: { RowVersion: string };
  DeployRequest: { Files?: { [key: string]: string } };
  DetailsRequest: { Description?: string | null; RowVersion: string; Subject?: string | null };
  Diagnostic: { Code: string; File?: string; Line?: number; Message: string; Severity: "Error" | "Warning" };
  DirectoryEntry: { Id: string; Name: string };
  Draft: { Active: boolean; CreatedAt?: string; CreatedBy?: string; Files?: { [key: string]: string }; Number: number; RowVersion: string };
  DryRun: { Errors?: Array<Schemas["Problem"]>; ReadOnly?: Array<string>; Record: Schemas["Record"]; Required?: Array<string> };
  DryRunRequest: { DefinitionVersion?: string; Id?: string; RowVersion?: string; Values?: { [key: string]: unknown } };
  DueDateRequest: { DueAt?: string; RowVersion: string };
  Effect: { Field: string; Value: string; When?: string };
  Enqueued: { JobId: string };
  Entry: { Action: string; ActorId: string; At: string; Changes?: Array<Schemas["PropertyChange"]>; Comment?: string; CorrelationId: string; From?: "Idle" | "InProgress" | "Paused" | "Blocked" | "Postponed" | "Completed" | "Cancelled"; Function?: string; OnBehalfOfId?: string; Outcome?: Schemas["Label"] | null; Override?: Schemas["Override"] | null; PerformerWorkerId?: string; Queue?: string; Reason?: Schemas["Label"] | null; RowVersion: string; Source: "User" | "Function" | "System" | "Import" | "Job" | "Schedule" | "Trigger" | "Saga"; State: "Idle" | "InProgress" | "Paused" | "Blocked" | "Postponed" | "Completed" | "Cancelled" };
  Envelope: { Data?: unknown; Errors?: Array<Schemas["Problem"]>; Success: boolean; Warnings?: Array<Schemas["Problem"]> };
  Event: { At: string; Data?: unknown; Name: string; Origin: Schemas["Origin"]; Version: number };
  Event2: { ActorId: string; At: string; CorrelationId: string; Cursor: string; Data?: unknown; Function?: string; OnBehalfOfId?: string; Resource?: Schemas["Resource"] | null; Source: "User" | "Function" | "System" | "Import" | "Job" | "Schedule" | "Trigger" | "Saga"; Type: string; Version: number };
  Explanation: { Actions?: Array<Schemas["Verdict2"]>; Fields?: Array<Schemas["FieldVerdict"]>; GroupIds?: Array<string>; RoleIds?: Array<string> };
  ExportRequest: { Archived?: "Exclude" | "Include" | "Only"; Filter?: string; Format?: "Csv" | "Xlsx" | "JsonLines"; Labels?: boolean; Params?: { [key: string]: unknown }; Search?: string; Select?: Array<string>; Sort?: Array<string>; Tree?: Schemas["Tree"] | null };
  Failing: { Jobs: number; Kind: string; LastAt: string; LastCode: string; Name: string; Runs: number };
  Failure: { Code?: string; Reason: string };
  Feed: { Access: string; HasMore: boolean; Items: Array<Schemas["Event2"]>; NextCursor: string };
  Field: { AssignCreator?: boolean; Computed?: string; Currency?: string; Default?: unknown; DisplayName?: string; EditRoles?: Array<string>; EditableWhen?: string; Eligible?: string; Fields?: Array<Schemas["Field"]>; Hierarchy?: Array<string>; Id?: string; Key: string; MaxLength?: number; Maximum?: unknown; Minimum?: unknown; Options?: Array<Schemas["Option"]>; Pattern?: string; ReadOnly?: boolean; Required?: boolean; RequiredWhen?: string; Scale?: number | null; Schema?: unknown; Semantic?: "TimeZone"; Series?: Schemas["Series"] | null; Single?: boolean; Target?: string; Type: "String" | "Text" | "Markdown" | "Integer" | "Decimal" | "Boolean" | "Json" | "Date" | "Time" | "DateTime" | "Select" | "MultiSelect" | "Money" | "Address" | "Reference" | "User" | "Role" | "Group" | "Responsibility" | "File" | "Table" | "InverseReference"; Unique?: boolean; Via?: string; ViewRoles?: Array<string> };
  FieldChange: { New?: unknown; Old?: unknown };
  FieldVerdict: { Field: string; Reason: string; Visible: boolean };
  File: { Format: "Csv" | "Xlsx" | "JsonLines"; HeaderRow?: number; Separator?: string; Sheet?: string };
  Files: { Files?: { [key: string]: string } };
  Finding: { Blocking: boolean; Code: string; Count: number; Definition: string; Field?: string; Message: string; Records?: Array<Schemas["Offender"]> };
  FinishRequest: { Code: string; Flow: string; Issuer?: string; State: string };
  Form: { Changes?: Array<Schemas["Effect"]>; DisplayName?: string; Fields?: Array<Schemas["Field"]>; Id?: string; Key: string; RowVersion?: string; Rules?: Array<Schemas["Rule"]>; Statements?: Array<Schemas["NamedStatement"]>; Uniques?: Array<Schemas["Index"]> };
  Formats: { DateFormat: string; Locale: string; TimeFormat: string; TimeZone: string };
  Function: { AlsoArchived?: boolean; AnyAuthenticatedUser?: boolean; Arguments?: unknown; Attempts?: number; BackoffMilliseconds?: number; Commands?: Array<Schemas["ActorCommand"]>; Concurrency?: number; Denials?: Array<Schemas["Denial"]>; Description?: string; DisabledByDefault?: boolean; Entity?: string; Event?: string; EventPermissions?: Array<string>; Except?: Array<string>; File: string; FunctionWrites?: boolean; Guards?: Array<string>; Id?: string; IdleTimeoutMilliseconds?: number; Inbound?: Schemas["Inbound"]; Key: string; Kind: "BeforeSave" | "Validation" | "Command" | "Endpoint" | "Job" | "Trigger" | "Action" | "Invariant" | "Actor" | "Saga"; Line: number; Name?: string; On?: Array<"Create" | "Update" | "Archive" | "Restore" | "Delete" | "Assert">; Permissions?: Array<string>; Reads?: Array<string>; ReadsById?: Array<string>; Schedules?: Array<Schemas["Schedule"]>; Scope?: "Global" | "Record" | "Selection" | "Collection"; TimeoutMilliseconds?: number; Usage?: "Growth" | "Neutral" | "ReducesUsage" };
  Grant: { Allow?: Array<string>; Roles?: Array<string>; To?: Array<"Creator" | "Owner" | "Responsible" | "Performer" | "Dispatcher" | "Pool" | "Worker" | "Reporter"> };
  Group: { ExtendedData?: { [key: string]: string }; Id?: string; Name: string; RowVersion?: string };
  GroupKey: { Bucket?: "Day" | "Week" | "Month" | "Quarter" | "Year"; Field: string };
  GuardRequest: { Ids?: Array<string>; Operation: string };
  GuardResult: { Denied?: Array<Schemas["DeniedRecord"]> };
  HistoryRequest: { Announce?: boolean; DefinitionVersion?: string; Items: Array<Schemas["PastRecord"]> };
  Identity: { Issuer: string; Subject: string };
  IdentityRequest: { Issuer: string; RowVersion: string; Subject: string };
  ImportRequest: { Announce?: boolean; Items: Array<Schemas["ImportedTask"]> };
  ImportRequest2: { Announce?: boolean; Items: Array<Schemas["ImportedItem"]> };
  ImportResult: { Archived: number; Columns?: Array<Schemas["Column"]>; Created: number; Done: number; DryRun: boolean; Errors?: Array<Schemas["RowError"]>; File: Schemas["File"]; Preview?: Array<Schemas["PreviewRow"]>; Refused: number; Resumed: number; Rows: number; Unchanged: number; Updated: number };
  ImportedItem: { Cycle?: string; Description?: string; DueAt?: string; Recover?: Schemas["Recovery"] | null; RowVersion?: string; SourceKey: string; Stays?: Array<Schemas["Stay"]>; Subject?: string; Target?: Schemas["TargetRef"] | null; Values?: { [key: string]: unknown } };
  ImportedTask: { Comment?: string; Context?: Schemas["ContextRef"] | null; CreatedAt: string; CreatedBy?: string; Definition: string; Description?: string; DueAt?: string; ExecutorWorkerId?: string; FinishedAt: string; FinishedBy?: string; Input?: { [key: string]: unknown }; OwnerWorkerId?: string; Priority?: unknown; Queue?: string; ResponsibleWorkerId?: string; SourceKey: string; StartedAt?: string; State?: "Idle" | "InProgress" | "Paused" | "Blocked" | "Postponed" | "Completed" | "Cancelled"; SubPriority?: unknown; Subject?: string; Why?: Schemas["Label"]; Working?: { [key: string]: unknown } };
  Inbound: { KeyHeaders?: Array<string>; KeyPaths?: Array<string>; MaxBody?: number; Partners?: Array<Schemas["Partner"]>; PeriodMilliseconds?: number; Requests?: number };
  Index: { Fields?: Array<string> };
  Instructions: { Owner: Schemas["Resource"]; Text: string };
  InvariantEntry: { Denials?: Array<Schemas["Denial"]>; Description?: string; Entity: string; Id: string; Key: string; Name?: string; Operations?: Array<string>; Schema?: unknown; Setting: Schemas["InvariantSetting"] };
  InvariantSetting: { Enabled?: boolean | null; Id?: string; Messages?: { [key: string]: string }; Parameters?: unknown };
  Item: { Actions?: Array<"View" | "Create" | "Update" | "Archive" | "Restore" | "Delete" | "Merge" | "ViewHistory" | "Export" | "Comment" | "Attach" | "Tag" | "Assign">; ArchivedAt?: string | null; ClosedAt?: string | null; CreatedAt?: string; CreatedBy?: string; Cycle?: string | null; Description?: string | null; DisplayName?: string; DueAt?: string | null; EnteredAt: string; Id: string; Included?: { [key: string]: Array<Schemas["Record"]> }; Number?: string; Parent?: string | null; ReadOnly?: Array<string>; RowVersion: string; Run: number; Status: string; Subject?: string | null; Target?: Schemas["Target"] | null; UpdatedAt?: string; UpdatedBy?: string; Values?: { [key: string]: unknown } };
  Item2: { Id?: string; RowVersion?: string; Values?: { [key: string]: unknown } };
  ItemLink: { Board?: string; CreatedAt: string; CreatedBy: string; Direction?: "Outgoing" | "Incoming"; ItemId?: string; Masked?: boolean; Number?: string; Relation?: string; Status?: string };
  ItemResult: { Errors?: Array<Schemas["Problem"]>; Id?: string; Outcome: "Created" | "Updated" | "Unchanged" | "Archived" | "Refused"; RowVersion?: string };
  Job: { Arguments?: unknown; Attempt: number; CreatedAt: string; FailureCode?: string; FinishedAt?: string | null; Id: string; Kind: "Job" | "Trigger" | "Webhook"; MaxAttempts: number; Name: string; Origin: Schemas["Origin"]; Progress?: Schemas["Progress"] | null; RowVersion: string; RunAt: string; Schedule?: string; Slot?: string; State: "Queued" | "Running" | "Succeeded" | "Failed" | "Cancelled"; TimeoutSeconds: number };
  Joined: { Body?: unknown; Path: string };
  KindTerms: { DefaultTimeoutMilliseconds: number; Kind: "BeforeSave" | "Validation" | "Command" | "Endpoint" | "Job" | "Trigger" | "Action" | "Invariant" | "Actor" | "Saga"; MaxTimeoutMilliseconds: number; Options?: Array<string> };
  Label: { DisplayName?: string; Key: string };
  LifecycleRequest: { DefinitionVersion?: string; Reason: string; RowVersion: string; WithActions?: boolean };
  LinkRef: { Board?: string; Direction?: "Outgoing" | "Incoming"; ItemId?: string; Relation?: string };
  LinkRequest: { Links?: Array<Schemas["LinkRef"]>; RowVersion: string; WithActions?: boolean };
  LinkRequest2: { Code: string; Flow: string; Issuer?: string; Password: string; State: string };
  LogEntry: { ActorId: string; At: string; Context: string; CorrelationId: string; Cursor: string; Depth?: number; Detail?: unknown; Function?: string; Kind: string; OnBehalfOfId?: string; Quiet?: boolean; Reason?: string; RecordId?: string; Source: "User" | "Function" | "System" | "Import" | "Job" | "Schedule" | "Trigger" | "Saga"; Version?: number };
  LogLine: { At: string; Level: string; Text: string };
  LoginRequest: { DeviceToken?: string; Password: string; UserNameOrEmail: string };
  Match: { Archived?: "Exclude" | "Include" | "Only"; Filter?: string; Params?: { [key: string]: unknown }; Search?: string; Tree?: Schemas["Tree"] | null };
  Me: { Blocked: boolean; CreatedAt: string; DeletedAt?: string | null; DisplayName: string; Email?: string | null; ExtendedData?: { [key: string]: string }; GroupIds?: Array<string>; HasPassword: boolean; Id: string; Identity?: Schemas["Identity"] | null; Kind: "Person" | "Service"; Permissions?: Array<string>; RoleIds?: Array<string>; RowVersion: string; UserName: string };
  Measure: { Limit?: number | null; Parts?: { [key: string]: number }; Reached: boolean; Used: number };
  Measure2: { Field?: string; Function: "Count" | "CountDistinct" | "Sum" | "Average" | "Min" | "Max" };
  MergeRequest: { DefinitionVersion?: string; Reason: string; Sources?: Array<Schemas["Item2"]>; Target: Schemas["Item2"]; WithActions?: boolean };
  MoveRequest: { AfterItemId?: string; BeforeItemId?: string; Links?: Array<Schemas["LinkRef"]>; Reason?: string; Record?: Schemas["RecordSave"] | null; RowVersion: string; ToStatus?: string; Transition?: string; Values?: { [key: string]: unknown }; WithActions?: boolean };
  MoveRequest2: { AfterId?: string; BeforeId?: string; DefinitionVersion?: string; RowVersion: string; WithActions?: boolean };
  NamedStatement: { Check: string; Key: string };
  NamesRequest: { Ids?: Array<string> };
  NeededLink: { Count?: number; Direction?: "Outgoing" | "Incoming"; Relation: string };
  None: Record<string, never>;
  Offender: { Id: string; Number: string };
  OfferedAction: { AlsoArchived?: boolean; Description?: string; Entity?: string; Input?: unknown; Key: string; Name: string; Scope: "Global" | "Record" | "Selection" | "Collection" };
  Operation: { Access: string; InHooks?: boolean; Method: string; Path: string; Summary: string };
  Option: { DisplayName?: string; Key: string };
  Option2: { Action: string; Choices?: Array<Schemas["Choice"]>; Code?: string; Enabled: boolean; Message?: string; ReasonRequired?: boolean };
  Options: { CanAttach: boolean; CanComment: boolean; Commands?: Array<Schemas["Option2"]>; Context: "Required" | "Optional" | "None"; Contexts?: Array<string>; DueAt: "Required" | "Optional" | "None"; InputRowVersion?: string; Postponement?: Schemas["Postponement"] | null; RowVersion: string; Subject: "Required" | "Optional" | "None"; WorkingRowVersion?: string };
  Origin: { ActorId: string; CorrelationId: string; Function?: string; OnBehalfOfId?: string; Source: "User" | "Function" | "System" | "Import" | "Job" | "Schedule" | "Trigger" | "Saga" };
  Outline: { DisplayName?: string; Key: string; Mode: "Direct" | "Queue"; Queues?: Array<string> };
  Outline2: { CanManageCycles: boolean; DisplayName?: string; Inactive: boolean; Key: string; Relations?: Array<string>; SelfContained: boolean; Statuses?: Array<Schemas["Status"]>; Targets?: Array<string>; Transitions?: Array<Schemas["Transition"]> };
  Override: { Assigned: number; Limit: number };
  Overview: { Backlog: number; Failing?: Array<Schemas["Failing"]>; Partial: boolean; Points?: Array<Schemas["Point"]>; StepSeconds: number };
  Overview2: { CanManageCycles: boolean; Columns?: Array<Schemas["Column2"]>; DisplayName?: string; Inactive: boolean; Key: string; Relations?: Array<string>; SelfContained: boolean; Statuses?: Array<Schemas["Status"]>; Targets?: Array<string>; Transitions?: Array<Schemas["Transition"]> };
  Owners: { OwnerContext: string; OwnerIds?: Array<string>; OwnerKind: string };
  PageActivity: { Items: Array<Schemas["Activity"]>; NextCursor?: string | null; TotalCount?: number | null };
  PageAttachment: { Items: Array<Schemas["Attachment"]>; NextCursor?: string | null; TotalCount?: number | null };
  PageBoard: { Items: Array<Schemas["Board"]>; NextCursor?: string | null; TotalCount?: number | null };
  PageBuild: { Items: Array<Schemas["Build"]>; NextCursor?: string | null; TotalCount?: number | null };
  PageCallable: { Items: Array<Schemas["Callable"]>; NextCursor?: string | null; TotalCount?: number | null };
  PageCatalogEntry: { Items: Array<Schemas["CatalogEntry"]>; NextCursor?: string | null; TotalCount?: number | null };
  PageCatalogEntry2: { Items: Array<Schemas["CatalogEntry2"]>; NextCursor?: string | null; TotalCount?: number | null };
  PageChange: { Items: Array<Schemas["Change"]>; NextCursor?: string | null; TotalCount?: number | null };
  PageComment: { Items: Array<Schemas["Comment"]>; NextCursor?: string | null; TotalCount?: number | null };
  PageConsumer: { Items: Array<Schemas["Consumer"]>; NextCursor?: string | null; TotalCount?: number | null };
  PageCount: { Items: Array<Schemas["Count"]>; NextCursor?: string | null; TotalCount?: number | null };
  PageCycle: { Items: Array<Schemas["Cycle"]>; NextCursor?: string | null; TotalCount?: number | null };
  PageDefinition: { Items: Array<Schemas["Definition"]>; NextCursor?: string | null; TotalCount?: number | null };
  PageDefinition2: { Items: Array<Schemas["Definition2"]>; NextCursor?: string | null; TotalCount?: number | null };
  PageDirectoryEntry: { Items: Array<Schemas["DirectoryEntry"]>; NextCursor?: string | null; TotalCount?: number | null };
  PageEntry: { Items: Array<Schemas["Entry"]>; NextCursor?: string | null; TotalCount?: number | null };
  PageEvent: { Items: Array<Schemas["Event"]>; NextCursor?: string | null; TotalCount?: number | null };
  PageForm: { Items: Array<Schemas["Form"]>; NextCursor?: string | null; TotalCount?: number | null };
  PageGroup: { Items: Array<Schemas["Group"]>; NextCursor?: string | null; TotalCount?: number | null };
  PageInvariantEntry: { Items: Array<Schemas["InvariantEntry"]>; NextCursor?: string | null; TotalCount?: number | null };
  PageInvariantSetting: { Items: Array<Schemas["InvariantSetting"]>; NextCursor?: string | null; TotalCount?: number | null };
  PageItem: { Items: Array<Schemas["Item"]>; NextCursor?: string | null; TotalCount?: number | null };
  PageItemLink: { Items: Array<Schemas["ItemLink"]>; NextCursor?: string | null; TotalCount?: number | null };
  PageJob: { Items: Array<Schemas["Job"]>; NextCursor?: string | null; TotalCount?: number | null };
  PageLabel: { Items: Array<Schemas["Label"]>; NextCursor?: string | null; TotalCount?: number | null };
  PageLogEntry: { Items: Array<Schemas["LogEntry"]>; NextCursor?: string | null; TotalCount?: number | null };
  PageOfferedAction: { Items: Array<Schemas["OfferedAction"]>; NextCursor?: string | null; TotalCount?: number | null };
  PageOutline: { Items: Array<Schemas["Outline"]>; NextCursor?: string | null; TotalCount?: number | null };
  PageOutline2: { Items: Array<Schemas["Outline2"]>; NextCursor?: string | null; TotalCount?: number | null };
  PagePermission: { Items: Array<Schemas["Permission"]>; NextCursor?: string | null; TotalCount?: number | null };
  PagePlacement: { Items: Array<Schemas["Placement"]>; NextCursor?: string | null; TotalCount?: number | null };
  PageProfile: { Items: Array<Schemas["Profile"]>; NextCursor?: string | null; TotalCount?: number | null };
  PageProvider: { Items: Array<Schemas["Provider"]>; NextCursor?: string | null; TotalCount?: number | null };
  PageProviderChoice: { Items: Array<Schemas["ProviderChoice"]>; NextCursor?: string | null; TotalCount?: number | null };
  PageQueue: { Items: Array<Schemas["Queue"]>; NextCursor?: string | null; TotalCount?: number | null };
  PageQueueOutline: { Items: Array<Schemas["QueueOutline"]>; NextCursor?: string | null; TotalCount?: number | null };
  PageRecord: { Items: Array<Schemas["Record"]>; NextCursor?: string | null; TotalCount?: number | null };
  PageRecordType: { Items: Array<Schemas["RecordType"]>; NextCursor?: string | null; TotalCount?: number | null };
  PageRemoved: { Items: Array<Schemas["Removed"]>; NextCursor?: string | null; TotalCount?: number | null };
  PageRevision: { Items: Array<Schemas["Revision"]>; NextCursor?: string | null; TotalCount?: number | null };
  PageRole: { Items: Array<Schemas["Role"]>; NextCursor?: string | null; TotalCount?: number | null };
  PageRun: { Items: Array<Schemas["Run"]>; NextCursor?: string | null; TotalCount?: number | null };
  PageSavedView: { Items: Array<Schemas["SavedView"]>; NextCursor?: string | null; TotalCount?: number | null };
  PageScheduleStatus: { Items: Array<Schemas["ScheduleStatus"]>; NextCursor?: string | null; TotalCount?: number | null };
  PageSecret: { Items: Array<Schemas["Secret"]>; NextCursor?: string | null; TotalCount?: number | null };
  PageSetting: { Items: Array<Schemas["Setting"]>; NextCursor?: string | null; TotalCount?: number | null };
  PageStream: { Items: Array<Schemas["Stream"]>; NextCursor?: string | null; TotalCount?: number | null };
  PageTag: { Items: Array<Schemas["Tag"]>; NextCursor?: string | null; TotalCount?: number | null };
  PageTagged: { Items: Array<Schemas["Tagged"]>; NextCursor?: string | null; TotalCount?: number | null };
  PageTask: { Items: Array<Schemas["Task"]>; NextCursor?: string | null; TotalCount?: number | null };
  PageToken: { Items: Array<Schemas["Token"]>; NextCursor?: string | null; TotalCount?: number | null };
  PageTypeRule: { Items: Array<Schemas["TypeRule"]>; NextCursor?: string | null; TotalCount?: number | null };
  PageUpload: { Items: Array<Schemas["Upload"]>; NextCursor?: string | null; TotalCount?: number | null };
  PageUser: { Items: Array<Schemas["User"]>; NextCursor?: string | null; TotalCount?: number | null };
  PageVariable: { Items: Array<Schemas["Variable"]>; NextCursor?: string | null; TotalCount?: number | null };
  PageVerdict: { Items: Array<Schemas["Verdict"]>; NextCursor?: string | null; TotalCount?: number | null };
  PageWebhook: { Items: Array<Schemas["Webhook"]>; NextCursor?: string | null; TotalCount?: number | null };
  PageWorker: { Items: Array<Schemas["Worker"]>; NextCursor?: string | null; TotalCount?: number | null };
  PageWorkerName: { Items: Array<Schemas["WorkerName"]>; NextCursor?: string | null; TotalCount?: number | null };
  PageWorkload: { Items: Array<Schemas["Workload"]>; NextCursor?: string | null; TotalCount?: number | null };
  Pagestring: { Items: Array<string>; NextCursor?: string | null; TotalCount?: number | null };
  PartData: { Actions?: Array<"View" | "Create" | "Update" | "Archive" | "Restore" | "Delete" | "Merge" | "ViewHistory" | "Export" | "Comment" | "Attach" | "Tag" | "Assign">; ArchivedAt?: string | null; CreatedAt?: string; CreatedBy?: string; DisplayName?: string; Form: string; Id: string; Included?: { [key: string]: Array<Schemas["Record"]> }; Number?: string; ReadOnly?: Array<string>; RowVersion: string; UpdatedAt?: string; UpdatedBy?: string; Values?: { [key: string]: unknown } };
  Partner: { Header?: string; Secrets?: Array<string>; Signature?: Schemas["Scheme"] | null; UserId: string };
  PasswordRequest: { CurrentPassword: string; NewPassword: string };
  PastRecord: { Id?: string; Versions?: Array<Schemas["PastVersion"]> };
  PastVersion: { ActorId?: string; Archived?: boolean | null; At: string; Reason?: string; Values?: { [key: string]: unknown } };
  Period: { Action: string; ActorId: string; Comment?: string; PerformerWorkerId?: string; Queue?: string; Reason?: Schemas["Label"] | null; Seconds: number; Since: string; State: "Idle" | "InProgress" | "Paused" | "Blocked" | "Postponed" | "Completed" | "Cancelled"; Until?: string | null };
  Permission: { Functions?: Array<string>; Key: string; Operations?: Array<string> };
  PermissionsRequest: { Permissions?: Array<string>; RowVersion: string };
  Placement: { Actions?: Array<"View" | "Create" | "Update" | "Archive" | "Restore" | "Delete" | "Merge" | "ViewHistory" | "Export" | "Comment" | "Attach" | "Tag" | "Assign">; ArchivedAt?: string | null; Board: string; ClosedAt?: string | null; CreatedAt?: string; CreatedBy?: string; Cycle?: string | null; Description?: string | null; DisplayName?: string; DueAt?: string | null; EnteredAt: string; Id: string; Included?: { [key: string]: Array<Schemas["Record"]> }; Number?: string; Parent?: string | null; ReadOnly?: Array<string>; RowVersion: string; Run: number; Status: string; Subject?: string | null; Target?: Schemas["Target"] | null; UpdatedAt?: string; UpdatedBy?: string; Values?: { [key: string]: unknown } };
  Plan: { Changes?: Array<string>; Edited?: Array<string>; Findings?: Array<Schemas["Finding"]>; Ignored?: Array<string>; Missing?: Array<string>; Notes?: Array<string>; Removals?: Array<string> };
  Point: { Answered: number; At: string; Backlog: number; Failed: number; FailedRuns: number; Refused: number };
  Postponement: { Attempts: number; Seconds: number };
  Preview: { Changes?: Array<string>; Findings?: Array<Schemas["Finding"]>; Notes?: Array<string>; Removals?: Array<string> };
  PreviewRequest: { After?: string; Count?: number; Cron: string; TimeZone?: string };
  PreviewRow: { Outcome: "Created" | "Updated" | "Unchanged" | "Archived" | "Refused"; Row: number; Values?: { [key: string]: unknown } };
  PriorityRequest: { Priority?: unknown | null; RowVersion: string; SubPriority?: unknown | null };
  Problem: { Code: string; Field?: string; Message: string; Metadata?: { [key: string]: unknown } };
  Profile: { AllowOverride?: boolean; DisplayName?: string; Key: string; MaxAssigned?: number | null; MaxExecuting?: number | null; MaxPostponed?: number | null };
  Progress: { Done: number; Message: string; Total: number };
  ProjectStatus: { ActiveBuildId?: string | null; Contract: number; Platform: string; Problem?: string; Ready: boolean };
  PropertyChange: { Key: string; Label?: string; New?: Schemas["Value"] | null; Old?: Schemas["Value"] | null; Part?: "Input" | "Working"; ValueKind: "Text" | "Integer" | "At" | "Context" | "Part" };
  Provider: { ClientId: string; ClientSecretKey?: string; CreateUsers?: boolean; DisplayName?: string; Issuer: string; Key?: string; RedirectUris?: Array<string>; RequiredClaims?: { [key: string]: string }; RoleIds?: Array<string> };
  ProviderChoice: { DisplayName: string; Key: string };
  PublishRequest: { About?: Schemas["Resource"] | null; Data?: unknown; Permission?: string; ToViewers?: boolean; Type: string; Version?: number };
  PutRequest: { Description?: string | null; RowVersion?: string; Value: string };
  QueryRequest: { Context?: Schemas["ContextRef"] | null; Count?: boolean; Cursor?: string; Definitions?: Array<string>; DueFrom?: string; DueTo?: string; Limit?: number; Mine?: boolean; PerformerWorkerId?: string; Queue?: string; Scope?: "Visible" | "Available"; Search?: string; Sort?: string; States?: Array<"Idle" | "InProgress" | "Paused" | "Blocked" | "Postponed" | "Completed" | "Cancelled">; Unfinished?: boolean };
  QueryRequest2: { Archived?: "Exclude" | "Include" | "Only"; Count?: boolean; Cursor?: string; Filter?: string; Include?: Array<string>; Limit?: number; Params?: { [key: string]: unknown }; Search?: string; Select?: Array<string>; Sort?: Array<string>; Statuses?: Array<string>; Tree?: Schemas["Tree"] | null; WithActions?: boolean };
  QueryRequest3: { Archived?: "Exclude" | "Include" | "Only"; Count?: boolean; Cursor?: string; Filter?: string; Include?: Array<string>; Limit?: number; Params?: { [key: string]: unknown }; Search?: string; Select?: Array<string>; Sort?: Array<string>; Tree?: Schemas["Tree"] | null; WithActions?: boolean };
  Queue: { Acquisition?: "Any" | "First" | "Last"; Assignment?: "None" | "RoundRobin" | "LeastLoaded"; Definitions?: Array<string>; DispatcherRoles?: Array<string>; Dispatchers?: Array<string>; DisplayName?: string; Key: string; MaxPostponed?: number | null; Order?: "Entry" | "Priority" | "DueAt" | "Manual"; Profiles?: Array<string>; Return?: "NotAllowed" | "AllowedWithReason"; State?: "Active" | "Draining" | "Inactive"; Workers?: Array<string> };
  QueueOutline: { Acquisition: "Any" | "First" | "Last"; CanAcquire: boolean; CanDispatch: boolean; CanViewWorkload: boolean; DisplayName?: string; Key: string; Order: "Entry" | "Priority" | "DueAt" | "Manual"; State: "Active" | "Draining" | "Inactive"; Unfinished: number };
  Quote: { CreatedAt: string; CreatedBy: string; Deleted: boolean; Excerpt: string; Id: string; Owner: Schemas["Resource"] };
  RankRequest: { QueueManualRank?: unknown | null; RowVersion: string };
  Reason: { DisplayName?: string; For?: Array<string>; Key: string; NeedsComment?: boolean };
  ReasonRequest: { Comment?: string; ReasonKey?: string; RowVersion: string };
  ReassignRequest: { RowVersion: string; Source: Schemas["Resource"]; Target: Schemas["Resource"] };
  ReassignRequest2: { RowVersion: string; Source: Schemas["Resource"]; Target: Schemas["Resource"] };
  Reassigned: { Id: string; Replayed: boolean; RowVersion: string };
  ReconcileRequest: { Announce?: boolean; FallbackId: string; FileIds?: Array<string>; Owner: Schemas["Resource"]; PrimaryId: string; QuotedId?: string; Relations?: Array<Schemas["Relation"]>; Roles?: Array<string>; SourceCreatedAt?: string; SourceCreatedBy?: string; Text: string };
  Reconciled: { Changed: boolean; EffectiveId: string; Outcome: "PrimaryCreated" | "PrimaryReconciled" | "PrimaryRestored" | "PrimaryReassigned" | "FallbackCreated" | "FallbackReconciled" | "FallbackRestored" | "FallbackReassigned"; Replayed: boolean; RowVersion: string };
  Record: { Actions?: Array<"View" | "Create" | "Update" | "Archive" | "Restore" | "Delete" | "Merge" | "ViewHistory" | "Export" | "Comment" | "Attach" | "Tag" | "Assign">; ArchivedAt?: string | null; CreatedAt?: string; CreatedBy?: string; DisplayName?: string; Id: string; Included?: { [key: string]: Array<Schemas["Record"]> }; Number?: string; ReadOnly?: Array<string>; RowVersion: string; UpdatedAt?: string; UpdatedBy?: string; Values?: { [key: string]: unknown } };
  RecordForm: { Actions?: Array<"View" | "Create" | "Update" | "Archive" | "Restore" | "Delete" | "Merge" | "ViewHistory" | "Export" | "Comment" | "Attach" | "Tag" | "Assign">; DefinitionVersion: string; Derived?: Array<string>; DisplayField?: string; DisplayName?: string; Fields?: Array<Schemas["Field"]>; Key: string; Layout?: Array<Schemas["Section"]>; Parent?: string };
  RecordLink: { Entity: string; Id: string };
  RecordSave: { Entity: string; Id?: string; RowVersion?: string; Values?: { [key: string]: unknown } };
  RecordType: { Actions?: Array<"View" | "Create" | "Update" | "Archive" | "Restore" | "Delete" | "Merge" | "ViewHistory" | "Export" | "Comment" | "Attach" | "Tag" | "Assign">; DisplayName?: string; Key: string };
  Recovery: { ItemId?: string; Mode: "NotNeeded" | "Adopt" | "AfterRemoval"; RowVersion?: string };
  RedeliverRequest: { Since?: string };
  Redelivery: { HasMore: boolean; JobIds?: Array<string> };
  Relation: { CommentId?: string; Label?: string; Resource?: Schemas["Resource"]; UserId?: string };
  Removed: { Definition: string; Field?: string; Id: string; KeptUntil: string; RemovedAt: string };
  ReplaceFormRequest: { Changes?: Array<Schemas["Effect"]>; DisplayName?: string; Fields?: Array<Schemas["Field"]>; Id?: string; Key: string; RowVersion?: string; Rules?: Array<Schemas["Rule"]>; Statements?: Array<Schemas["NamedStatement"]>; Uniques?: Array<Schemas["Index"]> };
  ReplaceRequest: { Announce?: boolean; Import?: boolean; Managed?: Array<string>; Names?: Array<string>; Owner: Schemas["Resource"]; SourceCreatedAt?: string; SourceCreatedBy?: string };
  ReplaceRequest2: { Access?: Array<Schemas["Statement"]>; Admit?: Array<Schemas["Admission"]>; ChildrenBlockClosing?: boolean; Constraints?: Array<Schemas["Constraint"]>; CycleRoles?: Array<string>; DisplayName?: string; Fields?: Array<Schemas["Field"]>; Id?: string; Inactive?: boolean; Indexes?: Array<Schemas["Index"]>; Key: string; NumberPrefix?: string; Relations?: Array<string>; RowVersion?: string; Search?: Array<string>; SelfContained?: boolean; Statements?: Array<Schemas["NamedStatement"]>; Statuses?: Array<Schemas["Status"]>; Tags?: boolean; Targets?: Array<string>; Transitions?: Array<Schemas["Transition"]> };
  ReplaceRequest3: { Access?: Array<Schemas["Statement"]>; Changes?: Array<Schemas["Effect"]>; DisplayField?: string; DisplayName?: string; DisplayTemplate?: string; Fields?: Array<Schemas["Field"]>; Id?: string; Indexes?: Array<Schemas["Index"]>; Key: string; Layout?: Array<Schemas["Section"]>; ManualOrder?: boolean; NumberPrefix?: string; Parent?: string; RowVersion?: string; Rules?: Array<Schemas["Rule"]>; Search?: Array<string>; Statements?: Array<Schemas["NamedStatement"]>; Tags?: boolean; Uniques?: Array<Schemas["Index"]> };
  Requires: { Groups?: Array<string>; Secrets?: Array<string>; Users?: Array<string>; Variables?: Array<string> };
  Resource: { Context: string; Id: string; Kind: string };
  RestoreRequest: { Key?: string };
  Result: { Changed: boolean; Tags?: Array<Schemas["Tag"]> };
  Revision: { Active: boolean; CreatedAt?: string; CreatedBy?: string; Number: number };
  RevisionSource: { Active: boolean; CreatedAt?: string; CreatedBy?: string; Files?: { [key: string]: string }; Number: number };
  Role: { ExtendedData?: { [key: string]: string }; Id?: string; Name: string; Permissions?: Array<string>; RowVersion?: string };
  Rollover: { Cycle: Schemas["Cycle"]; Errors?: Array<Schemas["Problem"]>; Items: number };
  RolloverRequest: { Close?: boolean; DryRun?: boolean; RowVersion: string; To: string };
  RowError: { Code: string; Column?: string; Field?: string; Message: string; Metadata?: { [key: string]: unknown }; Row: number };
  Rule: { Check: string; Code: string; Field?: string; Message: string };
  Run: { Answer?: string; Attempt?: number; BuildId?: string; Detail?: string; Errors?: Array<Schemas["RunError"]>; FailureCode: string; Id: string; JobId?: string; Kind: string; Log?: Array<Schemas["LogLine"]>; Milliseconds: number; Name: string; Origin: Schemas["Origin"]; StartedAt: string; Status?: number };
  RunError: { Code: string; DefinitionId?: string; Field?: string; FieldId?: string; Message?: string };
  Saga: { Attempts: number; Failure?: Schemas["Failure"]; NextAt?: string | null; Problem?: Schemas["Failure"] | null; Result?: unknown; Status: "Running" | "Compensating" | "Completed" | "Failed"; Step?: string; Undoing?: boolean; Waiting?: Schemas["Waiting"] };
  SaveDraftRequest: { Files?: { [key: string]: string }; RowVersion: string };
  SaveViewRequest: { Name: string; Query?: Schemas["ViewQuery"] | null; RowVersion?: string; Shared?: boolean };
  SavedView: { Id: string; Name: string; Outdated?: boolean; Query: Schemas["ViewQuery"]; RowVersion: string; Shared: boolean };
  Schedule: { Arguments?: unknown; Cron: string; Job: string; Key?: string; MaxMissed?: number; Missed?: "Once" | "Skip" | "All"; Overlap?: "Wait" | "Skip" | "Allow"; TimeZone?: string };
  ScheduleStatus: { Disabled: boolean; InCode: boolean; LastJobId?: string | null; LastJobState?: "Queued" | "Running" | "Succeeded" | "Failed" | "Cancelled"; LastSlot?: string | null; NextSlot?: string | null; Paused: boolean; Schedule: Schemas["Schedule"] };
  Scheme: { Algorithm?: string; Base64Secret?: boolean; Encoding?: string; Header: string; Prefix?: string; Separator?: string; Signed?: string; TimestampHeader?: string; TimestampPrefix?: string; ToleranceSeconds?: number };
  Secret: { Description: string; Key: string; RowVersion: string; State: "Active" | "Disabled" | "Retired"; UpdatedAt: string; UpdatedBy: string };
  Section: { Columns?: number; Fields?: Array<string>; Title?: string };
  Series: { Gapless?: boolean; Pattern: string; Start?: number; When?: string; Yearly?: boolean };
  Session: { AccessToken: string; DeviceToken?: string; ExpiresAt: string; UserId: string };
  Setting: { Enabled: boolean; Id?: string };
  Settings: { DateFormat?: string; Locale?: string; Requires?: Schemas["Requires"]; TimeFormat?: string; TimeZone?: string };
  Slots: { Slots?: Array<string>; TimeZone: string };
  Standing: { Failure?: Schemas["Failure"]; Result?: unknown; Status: "Running" | "Compensating" | "Completed" | "Failed"; Step?: string; Undoing?: boolean; Waiting?: Schemas["Waiting"] };
  StartRequest: { RedirectUri?: string };
  StartRequest2: { Announce?: boolean; Field?: string; Id?: string; Key: string; MediaType?: string; Name: string; OwnerContext: string; OwnerId?: string; OwnerKind?: string; Roles?: Array<string>; Sha256?: string; Size: number; SourceCreatedAt?: string; SourceCreatedBy?: string; Upsert?: boolean };
  Started: { AuthorizationUrl: string; Flow: string };
  Statement: { Allow?: Array<"View" | "Create" | "Update" | "Archive" | "Restore" | "Delete" | "Merge" | "ViewHistory" | "Export" | "Comment" | "Attach" | "Tag" | "Assign">; As?: "View" | "Create" | "Update" | "Archive" | "Restore" | "Delete" | "Merge" | "ViewHistory" | "Export" | "Comment" | "Attach" | "Tag" | "Assign"; Inherit?: string; Role: string; Where?: string };
  StatementVerdict: { Allow?: Array<"View" | "Create" | "Update" | "Archive" | "Restore" | "Delete" | "Merge" | "ViewHistory" | "Export" | "Comment" | "Attach" | "Tag" | "Assign">; Applies: boolean; As?: "View" | "Create" | "Update" | "Archive" | "Restore" | "Delete" | "Merge" | "ViewHistory" | "Export" | "Comment" | "Attach" | "Tag" | "Assign"; Inherit?: string; Place: number; Reason: string; Role: string; Where?: string };
  Status: { DisplayName?: string; Key: string; Kind?: "Initial" | "Active" | "Terminal"; Limit?: number; Responsibility?: string };
  Stay: { ActorId?: string; At: string; Reason?: string; Status: string };
  Stays: { Items: Array<Schemas["TimedStay"]>; Seconds?: { [key: string]: number } };
  Step: { DefinitionVersion?: string; Entity: string; Id?: string; Kind: "Create" | "Update" | "Archive" | "Restore" | "Delete" | "Assert"; Reason?: string; RowVersion?: string; StepId: string; Values?: { [key: string]: unknown } };
  StepResult: { Actions?: Array<"View" | "Create" | "Update" | "Archive" | "Restore" | "Delete" | "Merge" | "ViewHistory" | "Export" | "Comment" | "Attach" | "Tag" | "Assign">; ArchivedAt?: string | null; CreatedAt?: string; CreatedBy?: string; DisplayName?: string; Id: string; Included?: { [key: string]: Array<Schemas["Record"]> }; Number?: string; ReadOnly?: Array<string>; RowVersion: string; StepId: string; UpdatedAt?: string; UpdatedBy?: string; Values?: { [key: string]: unknown } };
  Stream: { CreatedAt: string; CreatedBy: string; Id: string; Saga?: Schemas["Saga"] | null; Type: string; UpdatedAt: string; Version: number };
  Surface: { Contract: number; Functions?: Array<Schemas["CatalogEntry"]>; GoMod: string; Kinds?: Array<Schemas["KindTerms"]>; Operations?: Array<Schemas["Operation"]>; Packages?: { [key: string]: string }; Permissions?: Array<string>; Roles?: Array<string>; Schema: string; Secrets?: Array<string>; Variables?: Array<string> };
  Tag: { CreatedAt: string; CreatedBy: string; Name: string };
  TagRepair: { ItemId?: string; Managed?: Array<string>; Names?: Array<string>; RowVersion: string; SourceKey?: string };
  Tagged: { OwnerId: string; Tags?: Array<Schemas["Tag"]> };
  TagsRequest: { Items: Array<Schemas["TagRepair"]> };
  TakeNextRequest: { Start?: boolean };
  TakeRequest: { Queue?: string; RowVersion: string };
  Target: { ArchivedAt?: string | null; CreatedAt?: string; CreatedBy?: string; DisplayName?: string; Entity?: string; Id?: string; Masked?: boolean; Number?: string; RowVersion?: string; UpdatedAt?: string; UpdatedBy?: string; Values?: { [key: string]: unknown } };
  TargetRef: { Entity: string; Id: string };
  Task: { Comment: string; Context?: Schemas["Context"] | null; CreatedAt: string; CreatedBy: string; Definition: string; Description: string; DueAt?: string | null; ExecutorWorkerId?: string | null; FinishedAt?: string | null; Id: string; Mode: "Direct" | "Queue"; Number: string; Outcome?: Schemas["Label"] | null; OwnerWorkerId?: string | null; PartRowVersion?: string; PostponedUntil?: string | null; Postponements: number; Priority: unknown; Queue?: string | null; QueueEnteredAt?: string | null; QueueManualRank?: unknown | null; Reason?: Schemas["Label"] | null; ResponsibleWorkerId?: string | null; RowVersion: string; State: "Idle" | "InProgress" | "Paused" | "Blocked" | "Postponed" | "Completed" | "Cancelled"; StateSince: string; SubPriority: unknown; Subject: string; UpdatedAt: string };
  TimedStay: { ActorId?: string; At: string; Reason?: string; Seconds: number; Status: string; Until?: string | null };
  Timeline: { Assignments?: Array<Schemas["Period"]>; Executions?: Array<Schemas["Period"]>; Interruptions?: Array<Schemas["Period"]>; Residences?: Array<Schemas["Period"]> };
  Token: { Address: string; CreatedAt: string; Current: boolean; ExpiresAt: string; Id: string; Name: string };
  TransferRequest: { Queue: string; Reason: string; RowVersion: string };
  Transition: { DisplayName?: string; From: string; Key?: string; Links?: Array<Schemas["NeededLink"]>; Roles?: Array<string>; To: string };
  Tree: { Of?: string; Relation: "Children" | "Ancestors" | "Subtree" };
  TypeRule: { Extensions?: Array<string>; Key?: string; MediaTypes?: Array<string> };
  UpdateRequest: { FileIds?: Array<string>; QuotedId?: string | null; Relations?: Array<Schemas["Relation"]>; Roles?: Array<string>; RowVersion: string; Text?: string | null };
  UpdateRequest2: { DefinitionVersion?: string; Description?: unknown; DueAt?: unknown; Parent?: unknown; RowVersion: string; Subject?: unknown; Values?: { [key: string]: unknown }; WithActions?: boolean };
  UpdateRequest3: { ExtendedData?: { [key: string]: string }; Name?: string | null; RowVersion: string };
  UpdateRequest4: { DefinitionVersion?: string; RowVersion: string; Values?: { [key: string]: unknown }; WithActions?: boolean };
  UpdateRequest5: { Name?: string | null; Roles?: Array<string> | null; RowVersion: string };
  UpdateUserRequest: { Blocked?: boolean | null; DisplayName?: string | null; Email?: string | null; ExtendedData?: { [key: string]: string }; GroupIds?: Array<string> | null; Password?: string | null; RoleIds?: Array<string> | null; RowVersion: string; UserName?: string | null };
  Upload: { AttachmentId?: string; ExpiresAt: string; FailureCode?: string; Id: string; Key: string; Missing?: Array<number>; Name: string; PartSize: number; Size: number; State: "Uploading" | "Verifying" | "Available" | "Rejected" | "Aborted" | "Expired" };
  UpsertRequest: { Announce?: boolean; FileIds?: Array<string>; Owner: Schemas["Resource"]; QuotedId?: string; Relations?: Array<Schemas["Relation"]>; Roles?: Array<string>; SourceCreatedAt?: string; SourceCreatedBy?: string; Text: string };
  UpsertRequest2: { DefinitionVersion?: string; Items: Array<Schemas["Item2"]>; MatchOn: string };
  Usage: { CountedAt?: string | null; Records: Schemas["Measure"]; Storage: Schemas["Measure"] };
  User: { Blocked: boolean; CreatedAt: string; DeletedAt?: string | null; DisplayName: string; Email?: string | null; ExtendedData?: { [key: string]: string }; GroupIds?: Array<string>; HasPassword: boolean; Id: string; Identity?: Schemas["Identity"] | null; Kind: "Person" | "Service"; RoleIds?: Array<string>; RowVersion: string; UserName: string };
  Value: { At?: string; Context?: Schemas["Context"]; Integer?: unknown; Text?: string };
  Variable: { Key?: string; Value: string };
  Verdict: { Allowed: boolean; Errors?: Array<Schemas["Problem"]>; ToStatus: string; Transition?: string };
  Verdict2: { Action: "View" | "Create" | "Update" | "Archive" | "Restore" | "Delete" | "Merge" | "ViewHistory" | "Export" | "Comment" | "Attach" | "Tag" | "Assign"; Allowed: boolean; Denials?: Array<Schemas["Problem"]>; Reason: string; Statements?: Array<Schemas["StatementVerdict"]> };
  VersionRequest: { RowVersion: string };
  Versioned: { RowVersion: string };
  ViewQuery: { Archived?: "Exclude" | "Include" | "Only"; AsTree?: boolean; Columns?: Array<string>; Filter?: string; Params?: { [key: string]: unknown }; Search?: string; Sort?: Array<string> };
  ViewVersion: { Id: string; RowVersion: string };
  Waiting: { For?: string; Until?: string };
  Webhook: { Attempts?: number; BackoffSeconds?: number; Context?: string; Description?: string; Disabled?: boolean; Headers?: { [key: string]: string }; IncludeRecord?: boolean; Key?: string; Secrets?: Array<string>; TimeoutSeconds?: number; Types?: Array<string>; Url: string; UserId: string };
  Worker: { DisplayName?: string; Id: string; Inactive?: boolean; Profile?: string; UserId: string };
  WorkerName: { Id: string; Name: string };
  WorkerNamesRequest: { Ids?: Array<string> };
  Workload: { Assigned: number; DisplayName?: string; Executing: number; Overloaded: boolean; Postponed: number; Profile: Schemas["Profile"]; WorkerId: string };
}

export interface Operations {
  /** List the global actions that the caller may launch */
  "actions.global": { args: object; result: Schemas["PageOfferedAction"] };
  /** Launch an action */
  "actions.launch": { args: { key: string; body: Schemas["ActionRequest"] }; result: Schemas["ActionResult"] };
  /** List what has happened to a resource, newest first */
  "activity.list": { args: { OwnerKind?: string; OwnerContext?: string; OwnerId?: string; Types?: string; Limit?: number; Cursor?: string }; result: Schemas["PageActivity"] };
  /** Get how a saga stands, or wait for its end */
  "actors.outcome": { args: { type: string; id: string; WaitSeconds?: number }; result: Schemas["Standing"] };
  /** Send a command to an actor or a saga. The result is its reply */
  "actors.ask": { args: { type: string; id: string; command: string; body: unknown }; result: unknown };
  /** List the streams of actors and sagas, newest first */
  "streams.list": { args: { Type?: string; Status?: "Running" | "Compensating" | "Completed" | "Failed"; Stuck?: boolean; Limit?: number; Cursor?: string }; result: Schemas["PageStream"] };
  /** Get a stream. For a saga, it says what that waits for or why it has failed */
  "streams.get": { args: { type: string; id: string }; result: Schemas["Stream"] };
  /** Make a saga fail. Its steps are undone, unless Force ends it at once */
  "sagas.cancel": { args: { type: string; id: string; body: Schemas["CancelRequest"] }; result: Schemas["None"] };
  /** Read a stream's events, oldest first. A cursor is a version */
  "streams.events": { args: { type: string; id: string; Limit?: number; Cursor?: string }; result: Schemas["PageEvent"] };
  /** Have a saga try to go on now, instead of after its pause */
  "sagas.resume": { args: { type: string; id: string }; result: Schemas["None"] };
  /** List the files that were found damaged */
  "attachments.damaged": { args: { Limit?: number; Cursor?: string }; result: Schemas["PageAttachment"] };
  /** Remove a file that is deleted or no longer used, without waiting 30 days */
  "attachments.purge": { args: { id: string }; result: Schemas["None"] };
  /** Read a file through, and mark it as Damaged or as Available again */
  "attachments.verify": { args: { id: string }; result: Schemas["Attachment"] };
  /** Query the changes to principals, access, secrets and configuration, newest first */
  "audit.list": { args: { Kind?: string; Context?: string; ActorId?: string; From?: string; To?: string; Limit?: number; Cursor?: string }; result: Schemas["PageLogEntry"] };
  /** List the boards as they are configured */
  "boards.list": { args: object; result: Schemas["PageBoard"] };
  /** Define a board */
  "boards.create": { args: { body: Schemas["Board"] }; result: Schemas["Board"] };
  /** Remove a board. It can be restored for 30 days */
  "boards.remove": { args: { key: string; AllowRemoval?: boolean; body: Schemas["Consent"] }; result: Schemas["None"] };
  /** Get a board as it is configured */
  "boards.get": { args: { key: string }; result: Schemas["Board"] };
  /** Change a board */
  "boards.replace": { args: { key: string; AllowRemoval?: boolean; body: Schemas["ReplaceRequest2"] }; result: Schemas["Board"] };
  /** Say what a change of a board would do, and what is in its way */
  "boards.preview": { args: { key: string; body: Schemas["Board"] }; result: Schemas["Preview"] };
  /** Read the change log from a cursor. NextCursor is never null */
  "changes.list": { args: { After?: string; Limit?: number }; result: Schemas["PageLogEntry"] };
  /** List the definitions */
  "definitions.list": { args: object; result: Schemas["PageDefinition2"] };
  /** define a record type */
  "definitions.create": { args: { body: Schemas["Definition2"] }; result: Schemas["Definition2"] };
  /** Remove a definition. It can be restored for 30 days */
  "definitions.remove": { args: { key: string; AllowRemoval?: boolean; body: Schemas["Consent"] }; result: Schemas["None"] };
  /** Get a definition */
  "definitions.get": { args: { key: string }; result: Schemas["Definition2"] };
  /** Change a definition */
  "definitions.replace": { args: { key: string; AllowRemoval?: boolean; body: Schemas["ReplaceRequest3"] }; result: Schemas["Definition2"] };
  /** Say what a change of a definition would do, and which records are in its way */
  "definitions.preview": { args: { key: string; body: Schemas["Definition2"] }; result: Schemas["Preview"] };
  /** List the file-types */
  "file-types.list": { args: object; result: Schemas["PageTypeRule"] };
  /** Delete one of the file-types */
  "file-types.delete": { args: { key: string }; result: Schemas["None"] };
  /** Get one of the file-types */
  "file-types.get": { args: { key: string }; result: Schemas["TypeRule"] };
  /** Add or replace one of the file-types */
  "file-types.put": { args: { key: string; body: Schemas["TypeRule"] }; result: Schemas["TypeRule"] };
  /** List the functions */
  "functions.list": { args: object; result: Schemas["PageSetting"] };
  /** Delete one of the functions */
  "functions.delete": { args: { key: string }; result: Schemas["None"] };
  /** Get one of the functions */
  "functions.get": { args: { key: string }; result: Schemas["Setting"] };
  /** Add or replace one of the functions */
  "functions.put": { args: { key: string; body: Schemas["Setting"] }; result: Schemas["Setting"] };
  /** List the groups, by id */
  "groups.list": { args: { Limit?: number; Cursor?: string }; result: Schemas["PageGroup"] };
  /** Create a group */
  "groups.create": { args: { body: Schemas["Group"] }; result: Schemas["Group"] };
  /** Delete a group that has no members. The id stays taken */
  "groups.delete": { args: { id: string; body: Schemas["DeleteRequest2"] }; result: Schemas["None"] };
  /** Get a group */
  "groups.get": { args: { id: string }; result: Schemas["Group"] };
  /** Change a group */
  "groups.update": { args: { id: string; body: Schemas["UpdateRequest3"] }; result: Schemas["Group"] };
  /** Take a user out of a group */
  "groups.removeMember": { args: { id: string; user: string }; result: Schemas["User"] };
  /** Add a user to a group */
  "groups.addMember": { args: { id: string; user: string }; result: Schemas["User"] };
  /** List the identity providers */
  "providers.list": { args: object; result: Schemas["PageProvider"] };
  /** Delete an identity provider */
  "providers.delete": { args: { key: string }; result: Schemas["None"] };
  /** Add or replace an OpenID Connect provider */
  "providers.put": { args: { key: string; body: Schemas["Provider"] }; result: Schemas["Provider"] };
  /** List the invariants */
  "invariants.list": { args: object; result: Schemas["PageInvariantSetting"] };
  /** Delete one of the invariants */
  "invariants.delete": { args: { key: string }; result: Schemas["None"] };
  /** Get one of the invariants */
  "invariants.get": { args: { key: string }; result: Schemas["InvariantSetting"] };
  /** Add or replace one of the invariants */
  "invariants.put": { args: { key: string; body: Schemas["InvariantSetting"] }; result: Schemas["InvariantSetting"] };
  /** List the jobs and the deliveries, newest first */
  "jobs.list": { args: { Kind?: "Job" | "Trigger" | "Webhook"; Name?: string; State?: "Queued" | "Running" | "Succeeded" | "Failed" | "Cancelled"; Limit?: number; Cursor?: string }; result: Schemas["PageJob"] };
  /** Get the requests, the failed runs and the backlog of jobs over the last hour, day or week */
  "overview.get": { args: { Period?: "Hour" | "Day" | "Week" }; result: Schemas["Overview"] };
  /** List the permissions that operations and deployed functions ask for */
  "permissions.list": { args: object; result: Schemas["PagePermission"] };
  /** Say whether this host can run the active build, and why not */
  "project.status": { args: object; result: Schemas["ProjectStatus"] };
  /** List the builds, failed ones too, newest first */
  "project.builds": { args: { Limit?: number; Cursor?: string }; result: Schemas["PageBuild"] };
  /** Get a build with its source */
  "project.build": { args: { id: string }; result: Schemas["BuildSource"] };
  /** Go back to an earlier build */
  "project.activate": { args: { id: string }; result: Schemas["Build"] };
  /** Get a build's source as a ZIP that builds without a host */
  "project.downloadBuild": { args: { id: string }; result: unknown };
  /** Say what a deploy of Go source, or of the draft, would find */
  "project.check": { args: { body: Schemas["CheckRequest"] }; result: Schemas["CheckResult"] };
  /** Save Go source as a revision, build it and make it the active code */
  "project.deploy": { args: { body: Schemas["DeployRequest"] }; result: unknown };
  /** Get everything that code can be written against, and the active build's functions */
  "project.surface": { args: object; result: Schemas["Surface"] };
  /** Get the draft: the newest revision of the source */
  "project.draft": { args: object; result: Schemas["Draft"] };
  /** Save the source as a new revision, without building it */
  "project.saveDraft": { args: { body: Schemas["SaveDraftRequest"] }; result: Schemas["Draft"] };
  /** Build the draft and make it the active code */
  "project.deployDraft": { args: { body: Schemas["DeployDraftRequest"] }; result: unknown };
  /** Get the draft as a ZIP that builds without a host */
  "project.downloadDraft": { args: object; result: unknown };
  /** List the active build's functions, and whether each is enabled */
  "project.functions": { args: object; result: Schemas["PageCatalogEntry"] };
  /** List the active build's invariants, with their parameters and settings */
  "project.invariants": { args: object; result: Schemas["PageInvariantEntry"] };
  /** List the revisions, newest first */
  "project.revisions": { args: { Limit?: number; Cursor?: string }; result: Schemas["PageRevision"] };
  /** Get a revision with its source, by its number */
  "project.revision": { args: { id: string }; result: Schemas["RevisionSource"] };
  /** Get a revision as a ZIP that builds without a host */
  "project.downloadRevision": { args: { id: string }; result: unknown };
  /** List the fields and definitions that can be restored */
  "removed.list": { args: object; result: Schemas["PageRemoved"] };
  /** Bring back a field or a definition with its values */
  "removed.restore": { args: { id: string; body: Schemas["RestoreRequest"] }; result: Schemas["Definition2"] };
  /** List the roles */
  "roles.list": { args: object; result: Schemas["PageRole"] };
  /** Create a role */
  "roles.create": { args: { body: Schemas["Role"] }; result: Schemas["Role"] };
  /** Delete a role that nobody holds and nothing names */
  "roles.delete": { args: { id: string; body: Schemas["DeleteRequest2"] }; result: Schemas["None"] };
  /** Get a role */
  "roles.get": { args: { id: string }; result: Schemas["Role"] };
  /** Change a role's name or ExtendedData */
  "roles.update": { args: { id: string; body: Schemas["UpdateRequest3"] }; result: Schemas["Role"] };
  /** Replace all of a role's permissions */
  "permissions.replace": { args: { id: string; body: Schemas["PermissionsRequest"] }; result: Schemas["Role"] };
  /** Revoke one permission of a role */
  "permissions.revoke": { args: { id: string; permission: string }; result: Schemas["Role"] };
  /** Grant a role one permission */
  "permissions.grant": { args: { id: string; permission: string }; result: Schemas["Role"] };
  /** List the runs of functions and webhooks, newest first */
  "runs.list": { args: { Name?: string; Kind?: string; JobId?: string; CorrelationId?: string; Failed?: boolean; Limit?: number; Cursor?: string }; result: Schemas["PageRun"] };
  /** Get a run */
  "runs.get": { args: { id: string }; result: Schemas["Run"] };
  /** List the schedules of the code and of the configuration, and how they stand */
  "schedules.list": { args: object; result: Schemas["PageScheduleStatus"] };
  /** List the coming slots of any cron expression */
  "schedules.preview": { args: { body: Schemas["PreviewRequest"] }; result: Schemas["Slots"] };
  /** Delete one of the schedules */
  "schedules.delete": { args: { key: string }; result: Schemas["None"] };
  /** Get a schedule, and how it stands */
  "schedules.get": { args: { key: string }; result: Schemas["ScheduleStatus"] };
  /** Add or replace one of the schedules */
  "schedules.put": { args: { key: string; body: Schemas["Schedule"] }; result: Schemas["Schedule"] };
  /** Drop a schedule's slots until it is resumed */
  "schedules.pause": { args: { key: string }; result: Schemas["ScheduleStatus"] };
  /** Let a schedule go on with its next slot */
  "schedules.resume": { args: { key: string }; result: Schemas["ScheduleStatus"] };
  /** Enqueue a schedule's job now */
  "schedules.run": { args: { key: string }; result: Schemas["Enqueued"] };
  /** List a schedule's coming slots */
  "schedules.slots": { args: { key: string; After?: string; Count?: number }; result: Schemas["Slots"] };
  /** List the secrets, without their values */
  "secrets.list": { args: object; result: Schemas["PageSecret"] };
  /** Free the key of a retired secret */
  "secrets.delete": { args: { key: string }; result: Schemas["None"] };
  /** Describe a secret */
  "secrets.get": { args: { key: string }; result: Schemas["Secret"] };
  /** Create a secret, or rotate its value */
  "secrets.put": { args: { key: string; body: Schemas["PutRequest"] }; result: Schemas["Secret"] };
  /** Keep functions from reading a secret */
  "secrets.disable": { args: { key: string }; result: Schemas["Secret"] };
  /** Let functions read a disabled secret again */
  "secrets.enable": { args: { key: string }; result: Schemas["Secret"] };
  /** Destroy a secret's value */
  "secrets.retire": { args: { key: string }; result: Schemas["Secret"] };
  /** Get the workspace's settings */
  "settings.get": { args: object; result: Schemas["Settings"] };
  /** Replace the workspace's settings */
  "settings.replace": { args: { body: Schemas["Settings"] }; result: Schemas["Settings"] };
  /** List the task-definitions */
  "task-definitions.list": { args: object; result: Schemas["PageDefinition"] };
  /** Add one of the task-definitions */
  "task-definitions.create": { args: { body: Schemas["Definition"] }; result: Schemas["Definition"] };
  /** Delete one of the task-definitions */
  "task-definitions.delete": { args: { key: string }; result: Schemas["None"] };
  /** Get one of the task-definitions */
  "task-definitions.get": { args: { key: string }; result: Schemas["Definition"] };
  /** Add or replace one of the task-definitions */
  "task-definitions.put": { args: { key: string; body: Schemas["Definition"] }; result: Schemas["Definition"] };
  /** List the forms as they are configured */
  "task-forms.list": { args: object; result: Schemas["PageForm"] };
  /** Define a form */
  "task-forms.create": { args: { body: Schemas["Form"] }; result: Schemas["Form"] };
  /** Remove a form. It can be restored for 30 days */
  "task-forms.remove": { args: { key: string; AllowRemoval?: boolean; body: Schemas["Consent"] }; result: Schemas["None"] };
  /** Get a form as it is configured */
  "task-forms.get": { args: { key: string }; result: Schemas["Form"] };
  /** Change a form */
  "task-forms.replace": { args: { key: string; AllowRemoval?: boolean; body: Schemas["ReplaceFormRequest"] }; result: Schemas["Form"] };
  /** Say what a change of a form would do, and what is in its way */
  "task-forms.preview": { args: { key: string; body: Schemas["Form"] }; result: Schemas["Preview"] };
  /** List the task-queues */
  "task-queues.list": { args: object; result: Schemas["PageQueue"] };
  /** Add one of the task-queues */
  "task-queues.create": { args: { body: Schemas["Queue"] }; result: Schemas["Queue"] };
  /** Delete one of the task-queues */
  "task-queues.delete": { args: { key: string }; result: Schemas["None"] };
  /** Get one of the task-queues */
  "task-queues.get": { args: { key: string }; result: Schemas["Queue"] };
  /** Add or replace one of the task-queues */
  "task-queues.put": { args: { key: string; body: Schemas["Queue"] }; result: Schemas["Queue"] };
  /** Get the latest count of records and storage, and the operator's limits */
  "usage.get": { args: object; result: Schemas["Usage"] };
  /** Count records and storage now */
  "usage.count": { args: object; result: Schemas["Usage"] };
  /** List the users, by id */
  "users.list": { args: { Search?: string; RoleId?: string; GroupId?: string; Deleted?: boolean; Limit?: number; Cursor?: string }; result: Schemas["PageUser"] };
  /** Create a user */
  "users.create": { args: { body: Schemas["CreateUserRequest"] }; result: Schemas["User"] };
  /** Delete a user. The id stays taken, and history keeps it */
  "users.delete": { args: { id: string; body: Schemas["DeleteRequest2"] }; result: Schemas["User"] };
  /** Get a user, also a deleted one */
  "users.get": { args: { id: string }; result: Schemas["User"] };
  /** Change a user */
  "users.update": { args: { id: string; body: Schemas["UpdateUserRequest"] }; result: Schemas["User"] };
  /** List a service user's API keys, newest first */
  "apiKeys.list": { args: { id: string }; result: Schemas["PageToken"] };
  /** Issue an API key for a service user. It is shown only once */
  "apiKeys.issue": { args: { id: string; body: Schemas["APIKeyRequest"] }; result: Schemas["APIKey"] };
  /** Revoke an API key */
  "apiKeys.revoke": { args: { id: string; token: string }; result: Schemas["None"] };
  /** Unlink a user from their identity */
  "users.unlink": { args: { id: string; body: Schemas["DeleteRequest2"] }; result: Schemas["User"] };
  /** Link a user to an identity, in place of their password */
  "users.link": { args: { id: string; body: Schemas["IdentityRequest"] }; result: Schemas["User"] };
  /** End all of a user's sessions */
  "sessions.endAll": { args: { id: string }; result: Schemas["None"] };
  /** List a user's sessions, newest first */
  "sessions.list": { args: { id: string }; result: Schemas["PageToken"] };
  /** End one of a user's sessions */
  "sessions.end": { args: { id: string; token: string }; result: Schemas["None"] };
  /** List the variables */
  "variables.list": { args: object; result: Schemas["PageVariable"] };
  /** Delete a variable */
  "variables.delete": { args: { key: string }; result: Schemas["None"] };
  /** Get a variable */
  "variables.get": { args: { key: string }; result: Schemas["Variable"] };
  /** Set a variable */
  "variables.set": { args: { key: string; body: Schemas["Variable"] }; result: Schemas["Variable"] };
  /** List the webhooks */
  "webhooks.list": { args: object; result: Schemas["PageWebhook"] };
  /** Delete one of the webhooks */
  "webhooks.delete": { args: { key: string }; result: Schemas["None"] };
  /** Get one of the webhooks */
  "webhooks.get": { args: { key: string }; result: Schemas["Webhook"] };
  /** Add or replace one of the webhooks */
  "webhooks.put": { args: { key: string; body: Schemas["Webhook"] }; result: Schemas["Webhook"] };
  /** Send again each event whose last delivery has failed for good */
  "webhooks.redeliver": { args: { key: string; body: Schemas["RedeliverRequest"] }; result: Schemas["Redelivery"] };
  /** Send a test event once, also to a disabled webhook, and give the run */
  "webhooks.test": { args: { key: string }; result: Schemas["Run"] | null };
  /** List the worker-profiles */
  "worker-profiles.list": { args: object; result: Schemas["PageProfile"] };
  /** Add one of the worker-profiles */
  "worker-profiles.create": { args: { body: Schemas["Profile"] }; result: Schemas["Profile"] };
  /** Delete one of the worker-profiles */
  "worker-profiles.delete": { args: { key: string }; result: Schemas["None"] };
  /** Get one of the worker-profiles */
  "worker-profiles.get": { args: { key: string }; result: Schemas["Profile"] };
  /** Add or replace one of the worker-profiles */
  "worker-profiles.put": { args: { key: string; body: Schemas["Profile"] }; result: Schemas["Profile"] };
  /** List the workers */
  "workers.list": { args: object; result: Schemas["PageWorker"] };
  /** Add one of the workers */
  "workers.create": { args: { body: Schemas["Worker"] }; result: Schemas["Worker"] };
  /** Delete one of the workers */
  "workers.delete": { args: { key: string }; result: Schemas["None"] };
  /** Get one of the workers */
  "workers.get": { args: { key: string }; result: Schemas["Worker"] };
  /** Add or replace one of the workers */
  "workers.put": { args: { key: string; body: Schemas["Worker"] }; result: Schemas["Worker"] };
  /** Bring the configuration and the code in line with a workspace's files, all or nothing */
  "workspace.apply": { args: { body: Schemas["ApplyRequest"] }; result: Schemas["Plan"] };
  /** Get the configuration and the code as a ZIP */
  "workspace.download": { args: object; result: unknown };
  /** Get the generated files that help an editor: the schema package, and a JSON Schema for each kind of YAML file */
  "workspace.editorFiles": { args: object; result: Schemas["Files"] };
  /** Get the configuration and the code as files */
  "workspace.export": { args: object; result: Schemas["Files"] };
  /** Say what applying the files would do */
  "workspace.plan": { args: { body: Schemas["Files"] }; result: Schemas["Plan"] };
  /** List a resource's attachments, or the files in its fields */
  "attachments.list": { args: { OwnerKind?: string; OwnerContext?: string; OwnerId?: string; Deleted?: boolean; InFields?: boolean; Limit?: number; Cursor?: string }; result: Schemas["PageAttachment"] };
  /** Upload a file: as the part File of a form, or as the whole body */
  "attachments.upload": { args: { OwnerKind?: string; OwnerContext?: string; OwnerId?: string; Field?: string; Name?: string; MediaType?: string; Roles?: Array<string>; Sha256?: string; Id?: string; Upsert?: boolean; SourceCreatedBy?: string; SourceCreatedAt?: string; Announce?: boolean }; result: Schemas["Attachment"] };
  /** Delete an attachment. It can be restored for 30 days */
  "attachments.delete": { args: { id: string; body: Schemas["Versioned"] }; result: Schemas["Attachment"] };
  /** Describe a file */
  "attachments.get": { args: { id: string }; result: Schemas["Attachment"] };
  /** Rename an attachment, or change who sees it */
  "attachments.update": { args: { id: string; body: Schemas["UpdateRequest5"] }; result: Schemas["Attachment"] };
  /** Get a file's bytes, or a range of them */
  "attachments.download": { args: { id: string; Inline?: boolean; Range?: string; Sha256?: string }; result: unknown };
  /** Move an attachment to another owner. Its id, its author and its bytes stay */
  "attachments.reassign": { args: { id: string; body: Schemas["ReassignRequest2"] }; result: Schemas["Attachment"] };
  /** Restore a deleted attachment */
  "attachments.restore": { args: { id: string; body: Schemas["Versioned"] }; result: Schemas["Attachment"] };
  /** Get a small copy of a picture */
  "attachments.thumbnail": { args: { id: string; Size?: number }; result: unknown };
  /** Sign in */
  "auth.login": { args: { body: Schemas["LoginRequest"] }; result: Schemas["Session"] };
  /** End this session, or give up this API key */
  "auth.logout": { args: object; result: Schemas["None"] };
  /** Get the signed-in user */
  "auth.me": { args: object; result: Schemas["Me"] };
  /** Change your password, and end your other sessions */
  "auth.changePassword": { args: { body: Schemas["PasswordRequest"] }; result: Schemas["None"] };
  /** List the providers to sign in with */
  "auth.providers": { args: object; result: Schemas["PageProviderChoice"] };
  /** Finish signing in with a provider */
  "auth.finishProvider": { args: { key: string; body: Schemas["FinishRequest"] }; result: Schemas["Session"] };
  /** Sign in with a provider from now on, instead of your password */
  "auth.linkProvider": { args: { key: string; body: Schemas["LinkRequest2"] }; result: Schemas["User"] };
  /** Begin to sign in with a provider */
  "auth.startProvider": { args: { key: string; body: Schemas["StartRequest"] }; result: Schemas["Started"] };
  /** List your sessions, newest first */
  "auth.sessions": { args: object; result: Schemas["PageToken"] };
  /** End one of your sessions */
  "auth.endSession": { args: { token: string }; result: Schemas["None"] };
  /** List the boards on which you may view items */
  "boards.outlines": { args: object; result: Schemas["PageOutline2"] };
  /** Get a whole board, with the count and the first page of each status */
  "boards.overview": { args: { key: string; Filter?: string; Params?: { [key: string]: unknown }; Search?: string; Limit?: number }; result: Schemas["Overview2"] };
  /** Say what the caller may do with the items, and filter and sort them by */
  "boards.capabilities": { args: { key: string }; result: Schemas["Capabilities"] };
  /** List a board's cycles, newest first */
  "cycles.list": { args: { key: string; State?: "Planned" | "Active" | "Closed"; Limit?: number; Cursor?: string }; result: Schemas["PageCycle"] };
  /** Plan a cycle */
  "cycles.create": { args: { key: string; body: Schemas["Cycle"] }; result: Schemas["Cycle"] };
  /** Delete a planned cycle that no item is in */
  "cycles.delete": { args: { key: string; cycle: string; body: Schemas["VersionRequest"] }; result: Schemas["Cycle"] };
  /** Get a cycle */
  "cycles.get": { args: { key: string; cycle: string }; result: Schemas["Cycle"] };
  /** Change a cycle's name, goal or times */
  "cycles.replace": { args: { key: string; cycle: string; body: Schemas["Cycle"] }; result: Schemas["Cycle"] };
  /** Close a cycle that has no open item */
  "cycles.close": { args: { key: string; cycle: string; body: Schemas["CloseRequest"] }; result: Schemas["Rollover"] };
  /** Take a cycle's open items to another, all or none */
  "cycles.rollover": { args: { key: string; cycle: string; body: Schemas["RolloverRequest"] }; result: Schemas["Rollover"] };
  /** Make a planned cycle the active one */
  "cycles.start": { args: { key: string; cycle: string; body: Schemas["VersionRequest"] }; result: Schemas["Cycle"] };
  /** Get a page of the records that a reference of the Board Data may be set to */
  "items.candidates": { args: { key: string; field: string; body: Schemas["CandidatesRequest"] }; result: Schemas["PageRecord"] };
  /** Get the fields of the Board Data that you may see */
  "boards.form": { args: { key: string }; result: Schemas["RecordForm"] };
  /** Get the item that was imported under a source key */
  "boardImports.get": { args: { key: string; SourceKey?: string }; result: Schemas["Item"] };
  /** Import up to 500 items with their history, each on its own */
  "boardImports.items": { args: { key: string; body: Schemas["ImportRequest2"] }; result: Schemas["BulkResult"] };
  /** Repair the details and data of up to 500 imported items that are closed */
  "boardImports.data": { args: { key: string; body: Schemas["DataRequest2"] }; result: Schemas["BulkResult"] };
  /** Say how an import can go on with a record that has an item already */
  "boardImports.recovery": { args: { key: string; Entity?: string; Id?: string }; result: Schemas["Recovery"] };
  /** Repair the tags of up to 500 imported items that are closed */
  "boardImports.tags": { args: { key: string; body: Schemas["TagsRequest"] }; result: Schemas["BulkResult"] };
  /** Put a record on a board, or a new one, or an item by itself */
  "items.add": { args: { key: string; body: Schemas["AddRequest2"] }; result: Schemas["Item"] };
  /** Count, sum and group items */
  "items.aggregate": { args: { key: string; body: Schemas["AggregateRequest"] }; result: Schemas["AggregateResult"] };
  /** Get a filtered, searched and sorted page of items */
  "items.query": { args: { key: string; body: Schemas["QueryRequest2"] }; result: Schemas["PageItem"] };
  /** Delete an item that was removed */
  "items.delete": { args: { key: string; id: string; body: Schemas["LifecycleRequest"] }; result: Schemas["Item"] };
  /** Get an item, as it is or as it was */
  "items.get": { args: { key: string; id: string; At?: string; Include?: string; WithActions?: boolean }; result: Schemas["Item"] };
  /** Change an open item's details or data */
  "items.update": { args: { key: string; id: string; body: Schemas["UpdateRequest2"] }; result: Schemas["Item"] };
  /** Say what a user may do with an item, and why */
  "items.explain": { args: { key: string; id: string; UserId?: string; Action?: "View" | "Create" | "Update" | "Archive" | "Restore" | "Delete" | "Merge" | "ViewHistory" | "Export" | "Comment" | "Attach" | "Tag" | "Assign" }; result: Schemas["Explanation"] };
  /** Get an item's history, newest first */
  "items.changes": { args: { key: string; id: string; Limit?: number; Cursor?: string }; result: Schemas["PageChange"] };
  /** Move an open item to a Terminal status */
  "items.close": { args: { key: string; id: string; body: Schemas["MoveRequest"] }; result: Schemas["Item"] };
  /** Put an open item in a cycle, or in none */
  "items.assignCycle": { args: { key: string; id: string; body: Schemas["CycleRequest"] }; result: Schemas["Item"] };
  /** List an item's links, newest first */
  "items.links": { args: { key: string; id: string; Limit?: number; Cursor?: string }; result: Schemas["PageItemLink"] };
  /** Link an item with others */
  "items.link": { args: { key: string; id: string; body: Schemas["LinkRequest"] }; result: Schemas["Item"] };
  /** Move an item to another status, or to another place in its own */
  "items.move": { args: { key: string; id: string; body: Schemas["MoveRequest"] }; result: Schemas["Item"] };
  /** Try a move, and get all its errors */
  "items.validateMove": { args: { key: string; id: string; body: Schemas["MoveRequest"] }; result: Schemas["Verdict"] };
  /** Try each transition that leads out of an item's status */
  "items.moves": { args: { key: string; id: string }; result: Schemas["PageVerdict"] };
  /** Take an item off its board. It keeps its history, and loses its links */
  "items.remove": { args: { key: string; id: string; body: Schemas["LifecycleRequest"] }; result: Schemas["Item"] };
  /** Move a closed item to a status that is not Terminal */
  "items.reopen": { args: { key: string; id: string; body: Schemas["MoveRequest"] }; result: Schemas["Item"] };
  /** Get an item's assignments, newest first, and their version */
  "items.responsibilities": { args: { key: string; id: string; Closed?: boolean; Limit?: number; Cursor?: string }; result: Schemas["Assignments"] };
  /** Replace the present and future assignments of one of an item's responsibilities */
  "items.assign": { args: { key: string; id: string; field: string; body: Schemas["AssignRequest2"] }; result: Schemas["Assigned"] };
  /** Get the statuses that an item has been in, and its time in each */
  "items.stays": { args: { key: string; id: string }; result: Schemas["Stays"] };
  /** Take some of an item's links away */
  "items.unlink": { args: { key: string; id: string; body: Schemas["LinkRequest"] }; result: Schemas["Item"] };
  /** List the commands that you may call, with their arguments */
  "commands.list": { args: object; result: Schemas["PageCallable"] };
  /** Call a command */
  "commands.call": { args: { key: string; body: unknown }; result: unknown };
  /** List the comments of a resource */
  "comments.list": { args: { OwnerKind?: string; OwnerContext?: string; OwnerId?: string; NewestFirst?: boolean; WithDeleted?: boolean; Count?: boolean; Limit?: number; Cursor?: string }; result: Schemas["PageComment"] };
  /** Add a comment to a resource */
  "comments.create": { args: { body: Schemas["CreateRequest"] }; result: unknown };
  /** Count the comments of those of some resources that you may see */
  "comments.count": { args: { body: Schemas["Owners"] }; result: Schemas["PageCount"] };
  /** Import a comment that may have changed its owner */
  "comments.reconcile": { args: { body: Schemas["ReconcileRequest"] }; result: unknown };
  /** Delete a comment, and leave its tombstone */
  "comments.delete": { args: { id: string; body: Schemas["DeleteRequest"] }; result: Schemas["Comment"] };
  /** Get a comment */
  "comments.get": { args: { id: string; WithDeleted?: boolean }; result: Schemas["Comment"] };
  /** Edit a comment */
  "comments.update": { args: { id: string; body: Schemas["UpdateRequest"] }; result: unknown };
  /** Import a comment under its own id, author and time */
  "comments.upsert": { args: { id: string; body: Schemas["UpsertRequest"] }; result: unknown };
  /** Move a comment to another owner */
  "comments.reassign": { args: { id: string; body: Schemas["ReassignRequest"] }; result: Schemas["Reassigned"] };
  /** Save several records, all or none */
  "records.composite": { args: { body: Schemas["CompositeRequest"] }; result: Schemas["CompositeResult"] };
  /** Find users, roles or groups by name */
  "directory.search": { args: { kind: string; Search?: string; Limit?: number }; result: Schemas["PageDirectoryEntry"] };
  /** Get the names of the users, roles or groups whose ids you have */
  "directory.names": { args: { kind: string; body: Schemas["NamesRequest"] }; result: Schemas["PageDirectoryEntry"] };
  /** List the definitions that you may use */
  "records.types": { args: object; result: Schemas["PageRecordType"] };
  /** List the actions that the caller may launch on a definition's records */
  "actions.ofDefinition": { args: { key: string }; result: Schemas["PageOfferedAction"] };
  /** Say what the caller may do with the records, and filter and sort them by */
  "records.capabilities": { args: { key: string }; result: Schemas["Capabilities"] };
  /** Get every record that a query matches, as a CSV, XLSX or JSON Lines file */
  "records.export": { args: { key: string; body: Schemas["ExportRequest"] }; result: unknown };
  /** Get a page of the records that a reference may be set to */
  "records.candidates": { args: { key: string; field: string; body: Schemas["CandidatesRequest"] }; result: Schemas["PageRecord"] };
  /** Get the records from the top of a reference's hierarchy down to one target */
  "records.path": { args: { key: string; field: string; id: string }; result: Schemas["PageRecord"] };
  /** Get the fields that you may see, and their layout */
  "records.form": { args: { key: string }; result: Schemas["RecordForm"] };
  /** Create or change records from a CSV, XLSX or JSON file, which is the body */
  "records.import": { args: { key: string; MatchOn?: string; DryRun?: boolean; Mapping?: { [key: string]: string }; SkipUnknown?: boolean; SkipEmpty?: boolean; Quiet?: boolean; Encoding?: string; Separator?: string; Sheet?: string; HeaderRow?: number; LastRow?: number; DecimalSeparator?: string; DateOrder?: "DMY" | "MDY" | "YMD"; FirstYear?: number; TimeZone?: string }; result: Schemas["ImportResult"] };
  /** Create a record */
  "records.create": { args: { key: string; body: Schemas["CreateRequest2"] }; result: Schemas["Record"] };
  /** Count, sum and group records */
  "records.aggregate": { args: { key: string; body: Schemas["AggregateRequest"] }; result: Schemas["AggregateResult"] };
  /** Create up to 1,000 records, each on its own */
  "records.bulkCreate": { args: { key: string; body: Schemas["BulkRequest"] }; result: Schemas["BulkResult"] };
  /** Change up to 1,000 records, each on its own */
  "records.bulkUpdate": { args: { key: string; body: Schemas["BulkRequest"] }; result: Schemas["BulkResult"] };
  /** Create or change up to 1,000 records by a unique field */
  "records.bulkUpsert": { args: { key: string; body: Schemas["UpsertRequest2"] }; result: Schemas["BulkResult"] };
  /** Say for which of some records an operation would be denied */
  "invariants.guard": { args: { key: string; body: Schemas["GuardRequest"] }; result: Schemas["GuardResult"] };
  /** Create records with their original authors and times */
  "records.importHistory": { args: { key: string; body: Schemas["HistoryRequest"] }; result: Schemas["BulkResult"] };
  /** Point every reference to the sources at the target, give it their comments, files and tags, and archive them */
  "records.merge": { args: { key: string; body: Schemas["MergeRequest"] }; result: Schemas["Record"] };
  /** Get a filtered, searched and sorted page of records */
  "records.query": { args: { key: string; body: Schemas["QueryRequest3"] }; result: Schemas["PageRecord"] };
  /** Try a create or an update, and get its values and all its errors */
  "records.validate": { args: { key: string; body: Schemas["DryRunRequest"] }; result: Schemas["DryRun"] };
  /** Delete an archived record */
  "records.delete": { args: { key: string; id: string; body: Schemas["LifecycleRequest"] }; result: Schemas["Record"] };
  /** Get a record, as it is or as it was */
  "records.get": { args: { key: string; id: string; At?: string; Include?: string; WithActions?: boolean }; result: Schemas["Record"] };
  /** Change some of a record's values */
  "records.update": { args: { key: string; id: string; body: Schemas["UpdateRequest4"] }; result: Schemas["Record"] };
  /** Say what a user may do with a record, and why */
  "records.explain": { args: { key: string; id: string; UserId?: string; Action?: "View" | "Create" | "Update" | "Archive" | "Restore" | "Delete" | "Merge" | "ViewHistory" | "Export" | "Comment" | "Attach" | "Tag" | "Assign" }; result: Schemas["Explanation"] };
  /** List the actions that the caller may launch on one record now */
  "actions.ofRecord": { args: { key: string; id: string }; result: Schemas["PageOfferedAction"] };
  /** Archive a record */
  "records.archive": { args: { key: string; id: string; body: Schemas["LifecycleRequest"] }; result: Schemas["Record"] };
  /** List a record's items on every board, each board's latest first */
  "records.boardItems": { args: { key: string; id: string }; result: Schemas["PagePlacement"] };
  /** Get a record's history, newest first */
  "records.changes": { args: { key: string; id: string; Limit?: number; Cursor?: string }; result: Schemas["PageChange"] };
  /** Give a record its place in the manual order */
  "records.move": { args: { key: string; id: string; body: Schemas["MoveRequest2"] }; result: Schemas["Record"] };
  /** Get a record's assignments, newest first, and their version */
  "responsibilities.list": { args: { key: string; id: string; Closed?: boolean; Limit?: number; Cursor?: string }; result: Schemas["Assignments"] };
  /** Replace the present and future assignments of one responsibility */
  "responsibilities.replace": { args: { key: string; id: string; field: string; body: Schemas["AssignRequest2"] }; result: Schemas["Assigned"] };
  /** Restore an archived record */
  "records.restore": { args: { key: string; id: string; body: Schemas["LifecycleRequest"] }; result: Schemas["Record"] };
  /** List the shared views that you can use, and your own */
  "views.list": { args: { key: string }; result: Schemas["PageSavedView"] };
  /** Save a view */
  "views.create": { args: { key: string; body: Schemas["SaveViewRequest"] }; result: Schemas["ViewVersion"] };
  /** Delete a view */
  "views.delete": { args: { key: string; id: string; body: Schemas["DeleteViewRequest"] }; result: Schemas["None"] };
  /** Change a view */
  "views.update": { args: { key: string; id: string; body: Schemas["SaveViewRequest"] }; result: Schemas["ViewVersion"] };
  /** List every error code */
  "api.errors": { args: object; result: Schemas["PageCatalogEntry2"] };
  /** Read the events that you may see. With "Accept: text/event-stream", follow them live */
  "events.feed": { args: { After?: string; Consumer?: string; Limit?: number; Types?: string; Context?: string; Id?: string }; result: Schemas["Feed"] };
  /** Publish a business event */
  "events.publish": { args: { body: Schemas["PublishRequest"] }; result: Schemas["None"] };
  /** List your consumers of the feed */
  "consumers.list": { args: object; result: Schemas["PageConsumer"] };
  /** Delete a consumer */
  "consumers.delete": { args: { name: string }; result: Schemas["None"] };
  /** Make a consumer at a cursor, or acknowledge the events up to one. It never goes back */
  "consumers.acknowledge": { args: { name: string; body: Schemas["Consumer"] }; result: Schemas["Consumer"] };
  /** Get the workspace's locale and time zone, and its formats of dates and times */
  "settings.formats": { args: object; result: Schemas["Formats"] };
  /** Enqueue a job. The body is its arguments */
  "jobs.enqueue": { args: { key: string; JobId?: string; DelaySeconds?: number; body: unknown }; result: Schemas["Enqueued"] };
  /** Call an endpoint, with a token or as it asks of its partner */
  "endpoints.call.delete": { args: { key: string }; result: unknown };
  /** Call an endpoint, with a token or as it asks of its partner */
  "endpoints.call.get": { args: { key: string }; result: unknown };
  /** Call an endpoint, with a token or as it asks of its partner */
  "endpoints.call.head": { args: { key: string }; result: unknown };
  /** Call an endpoint, with a token or as it asks of its partner */
  "endpoints.call.options": { args: { key: string }; result: unknown };
  /** Call an endpoint, with a token or as it asks of its partner */
  "endpoints.call.patch": { args: { key: string }; result: unknown };
  /** Call an endpoint, with a token or as it asks of its partner */
  "endpoints.call.post": { args: { key: string }; result: unknown };
  /** Call an endpoint, with a token or as it asks of its partner */
  "endpoints.call.put": { args: { key: string }; result: unknown };
  /** Call a path below an endpoint */
  "endpoints.callBelow.delete": { args: { key: string; path: string }; result: unknown };
  /** Call a path below an endpoint */
  "endpoints.callBelow.get": { args: { key: string; path: string }; result: unknown };
  /** Call a path below an endpoint */
  "endpoints.callBelow.head": { args: { key: string; path: string }; result: unknown };
  /** Call a path below an endpoint */
  "endpoints.callBelow.options": { args: { key: string; path: string }; result: unknown };
  /** Call a path below an endpoint */
  "endpoints.callBelow.patch": { args: { key: string; path: string }; result: unknown };
  /** Call a path below an endpoint */
  "endpoints.callBelow.post": { args: { key: string; path: string }; result: unknown };
  /** Call a path below an endpoint */
  "endpoints.callBelow.put": { args: { key: string; path: string }; result: unknown };
  /** Get a job, or wait for it */
  "jobs.get": { args: { id: string; WaitSeconds?: number; Seen?: string }; result: Schemas["Job"] };
  /** Run a job that has ended again, as a new job */
  "jobs.again": { args: { id: string }; result: Schemas["Enqueued"] };
  /** Cancel a job. What it has written stays */
  "jobs.cancel": { args: { id: string }; result: Schemas["None"] };
  /** Get this document */
  "api.openapi": { args: object; result: unknown };
  /** List the tags of a resource */
  "tags.list": { args: { OwnerKind?: string; OwnerContext?: string; OwnerId?: string }; result: Schemas["PageTag"] };
  /** Give a resource the tags that it lacks */
  "tags.add": { args: { body: Schemas["AddRequest"] }; result: Schemas["Result"] };
  /** Replace the tags of a resource, or those of a managed set */
  "tags.replace": { args: { body: Schemas["ReplaceRequest"] }; result: Schemas["Result"] };
  /** List the tags of those of some resources that you may see */
  "tags.query": { args: { body: Schemas["Owners"] }; result: Schemas["PageTagged"] };
  /** List the names in use on the resources that you may see */
  "tags.suggest": { args: { OwnerKind?: string; OwnerContext?: string; Prefix?: string; Limit?: number; Cursor?: string }; result: Schemas["Pagestring"] };
  /** List the definitions of which you can create tasks */
  "tasks.outlines": { args: object; result: Schemas["PageOutline"] };
  /** Search the records that a new task could be about */
  "tasks.createCandidates": { args: { key: string; Entity?: string; Search?: string; Limit?: number; Cursor?: string }; result: Schemas["PageRecord"] };
  /** Get what it takes to ask someone for a new task */
  "tasks.createForm": { args: { key: string; Queue?: string; OwnerWorkerId?: string; ResponsibleWorkerId?: string }; result: Schemas["CreateForm"] };
  /** Get a page of the records that a reference of a new task's Part may be set to */
  "tasks.createPartCandidates": { args: { key: string; part: string; field: string; body: Schemas["CandidatesRequest"] }; result: Schemas["PageRecord"] };
  /** List the queues that you have a part in */
  "tasks.queues": { args: object; result: Schemas["PageQueueOutline"] };
  /** Take the task that is next in a queue */
  "tasks.takeNext": { args: { key: string; body: Schemas["TakeNextRequest"] }; result: Schemas["Task"] | null };
  /** Get the load of each worker in a queue's pool, over all their work */
  "tasks.workload": { args: { key: string }; result: Schemas["PageWorkload"] };
  /** Give a worker or a queue a new task */
  "tasks.create": { args: { body: Schemas["Content"] }; result: Schemas["Task"] | null };
  /** Get the task that was imported under a source key */
  "tasks.imported": { args: { Definition?: string; SourceKey?: string }; result: Schemas["Task"] };
  /** Import up to 500 finished tasks, each on its own */
  "tasks.import": { args: { body: Schemas["ImportRequest"] }; result: Schemas["BulkResult"] };
  /** Get a page of the tasks that you may view, or could take */
  "tasks.query": { args: { body: Schemas["QueryRequest"] }; result: Schemas["PageTask"] };
  /** Get a task */
  "tasks.get": { args: { id: string }; result: Schemas["Task"] };
  /** Assign, change or clear the executor of Queue work */
  "tasks.assignExecutor": { args: { id: string; body: Schemas["AssignRequest"] }; result: Schemas["Task"] | null };
  /** Change a task's owner */
  "tasks.assignOwner": { args: { id: string; body: Schemas["AssignRequest"] }; result: Schemas["Task"] | null };
  /** Change who performs Direct work, or manages Queue work */
  "tasks.assignResponsible": { args: { id: string; body: Schemas["AssignRequest"] }; result: Schemas["Task"] | null };
  /** Search the workers, or the queues, that a command could give a task to */
  "tasks.assignees": { args: { id: string; Action?: string; Search?: string; Limit?: number }; result: Schemas["PageLabel"] };
  /** Report that a task cannot go on */
  "tasks.block": { args: { id: string; body: Schemas["ReasonRequest"] }; result: Schemas["Task"] | null };
  /** Call a task off */
  "tasks.cancel": { args: { id: string; body: Schemas["ReasonRequest"] }; result: Schemas["Task"] | null };
  /** Set or clear the record that a task is about */
  "tasks.changeContext": { args: { id: string; body: Schemas["ContextRequest"] }; result: Schemas["Task"] | null };
  /** Set or clear a task's due date */
  "tasks.changeDueDate": { args: { id: string; body: Schemas["DueDateRequest"] }; result: Schemas["Task"] | null };
  /** Change a task's priority */
  "tasks.changePriority": { args: { id: string; body: Schemas["PriorityRequest"] }; result: Schemas["Task"] | null };
  /** Change a task's place in a queue that is ordered by hand */
  "tasks.changeRank": { args: { id: string; body: Schemas["RankRequest"] }; result: Schemas["Task"] | null };
  /** Finish a task */
  "tasks.complete": { args: { id: string; body: Schemas["CompleteRequest"] }; result: Schemas["Task"] | null };
  /** Search the records that a task could be about instead */
  "tasks.candidates": { args: { id: string; Entity?: string; Search?: string; Limit?: number; Cursor?: string }; result: Schemas["PageRecord"] };
  /** Change a task's subject or description */
  "tasks.editDetails": { args: { id: string; body: Schemas["DetailsRequest"] }; result: Schemas["Task"] | null };
  /** Pass a task on to another worker */
  "tasks.handOff": { args: { id: string; body: Schemas["AssignRequest"] }; result: Schemas["Task"] | null };
  /** Get a task's commands with their evidence, newest first */
  "tasks.history": { args: { id: string; Limit?: number; Cursor?: string }; result: Schemas["PageEntry"] };
  /** Get the instructions that a task's definition has now */
  "tasks.instructions": { args: { id: string }; result: Schemas["Instructions"] };
  /** Say what you may do with a task now, and why not */
  "tasks.options": { args: { id: string }; result: Schemas["Options"] };
  /** Get a task's Input or Working data */
  "tasks.part": { args: { id: string; part: string }; result: Schemas["PartData"] };
  /** Change a task's Input or Working data */
  "tasks.editPart": { args: { id: string; part: string; body: Schemas["DataRequest"] }; result: Schemas["Task"] | null };
  /** Get a page of the records that a reference of a task's Part may be set to */
  "tasks.partCandidates": { args: { id: string; part: string; field: string; body: Schemas["CandidatesRequest"] }; result: Schemas["PageRecord"] };
  /** Get the form of a task's Input or Working data */
  "tasks.form": { args: { id: string; part: string }; result: Schemas["Form"] | null };
  /** Pause work on a task */
  "tasks.pause": { args: { id: string; body: Schemas["ReasonRequest"] }; result: Schemas["Task"] | null };
  /** Put a task aside for its definition's delay */
  "tasks.postpone": { args: { id: string; body: Schemas["ReasonRequest"] }; result: Schemas["Task"] | null };
  /** End a task's block */
  "tasks.resolve": { args: { id: string; body: Schemas["CommandRequest"] }; result: Schemas["Task"] | null };
  /** Go on with a paused task */
  "tasks.resume": { args: { id: string; body: Schemas["CommandRequest"] }; result: Schemas["Task"] | null };
  /** End a postponement early */
  "tasks.returnFromPostponement": { args: { id: string; body: Schemas["CommandRequest"] }; result: Schemas["Task"] | null };
  /** End a postponement early, and start work */
  "tasks.returnFromPostponementAndStart": { args: { id: string; body: Schemas["CommandRequest"] }; result: Schemas["Task"] | null };
  /** End a pause without going on */
  "tasks.returnToIdle": { args: { id: string; body: Schemas["CommandRequest"] }; result: Schemas["Task"] | null };
  /** Give a task back to its queue, at its old place */
  "tasks.returnToQueue": { args: { id: string; body: Schemas["CommandRequest"] }; result: Schemas["Task"] | null };
  /** Start work on an idle task */
  "tasks.start": { args: { id: string; body: Schemas["CommandRequest"] }; result: Schemas["Task"] | null };
  /** Stop work on a task, which is then idle */
  "tasks.stop": { args: { id: string; body: Schemas["CommandRequest"] }; result: Schemas["Task"] | null };
  /** Become the executor of exactly this task */
  "tasks.take": { args: { id: string; body: Schemas["TakeRequest"] }; result: Schemas["Task"] | null };
  /** Take exactly this task, and start work on it */
  "tasks.takeAndStart": { args: { id: string; body: Schemas["TakeRequest"] }; result: Schemas["Task"] | null };
  /** Get a task's executions, interruptions, assignments and times in queues */
  "tasks.timeline": { args: { id: string }; result: Schemas["Timeline"] };
  /** Take a task to the end of another queue */
  "tasks.transfer": { args: { id: string; body: Schemas["TransferRequest"] }; result: Schemas["Task"] | null };
  /** List your open uploads */
  "uploads.list": { args: object; result: Schemas["PageUpload"] };
  /** Begin a resumable upload, or find the one that has this Key */
  "uploads.start": { args: { OwnerKind?: string; OwnerContext?: string; OwnerId?: string; Field?: string; Name?: string; MediaType?: string; Roles?: Array<string>; Sha256?: string; Id?: string; Upsert?: boolean; SourceCreatedBy?: string; SourceCreatedAt?: string; Announce?: boolean; body: Schemas["StartRequest2"] }; result: Schemas["Upload"] };
  /** Say which files you can upload now */
  "uploads.capabilities": { args: object; result: Schemas["Capabilities2"] };
  /** Give up an upload */
  "uploads.abort": { args: { id: string }; result: Schemas["Upload"] };
  /** Say how an upload stands */
  "uploads.get": { args: { id: string }; result: Schemas["Upload"] };
  /** Have an upload inspected and published */
  "uploads.complete": { args: { id: string; body: Schemas["CompleteRequest2"] }; result: Schemas["Attachment"] };
  /** Send one part, as the whole body */
  "uploads.putPart": { args: { id: string; number: string }; result: Schemas["None"] };
  /** Get the names of the workers whose ids you have */
  "tasks.workerNames": { args: { body: Schemas["WorkerNamesRequest"] }; result: Schemas["PageWorkerName"] };
}

/** The method and the path of each operation, and "key" if it takes an operation key. */
export const routes = {
  "actions.global": "GET /actions",
  "actions.launch": "POST /actions/{key} key",
  "activity.list": "GET /activity",
  "actors.outcome": "GET /actors/{type}/{id}",
  "actors.ask": "POST /actors/{type}/{id}/{command} key",
  "streams.list": "GET /admin/actors",
  "streams.get": "GET /admin/actors/{type}/{id}",
  "sagas.cancel": "POST /admin/actors/{type}/{id}/cancel key",
  "streams.events": "GET /admin/actors/{type}/{id}/events",
  "sagas.resume": "POST /admin/actors/{type}/{id}/resume key",
  "attachments.damaged": "GET /admin/attachments/damaged",
  "attachments.purge": "DELETE /admin/attachments/{id} key",
  "attachments.verify": "POST /admin/attachments/{id}/verify",
  "audit.list": "GET /admin/audit",
  "boards.list": "GET /admin/boards",
  "boards.create": "POST /admin/boards key",
  "boards.remove": "DELETE /admin/boards/{key} key",
  "boards.get": "GET /admin/boards/{key}",
  "boards.replace": "PUT /admin/boards/{key} key",
  "boards.preview": "POST /admin/boards/{key}/preview",
  "changes.list": "GET /admin/changes",
  "definitions.list": "GET /admin/entity-definitions",
  "definitions.create": "POST /admin/entity-definitions key",
  "definitions.remove": "DELETE /admin/entity-definitions/{key} key",
  "definitions.get": "GET /admin/entity-definitions/{key}",
  "definitions.replace": "PUT /admin/entity-definitions/{key} key",
  "definitions.preview": "POST /admin/entity-definitions/{key}/preview",
  "file-types.list": "GET /admin/file-types",
  "file-types.delete": "DELETE /admin/file-types/{key} key",
  "file-types.get": "GET /admin/file-types/{key}",
  "file-types.put": "PUT /admin/file-types/{key} key",
  "functions.list": "GET /admin/functions",
  "functions.delete": "DELETE /admin/functions/{key} key",
  "functions.get": "GET /admin/functions/{key}",
  "functions.put": "PUT /admin/functions/{key} key",
  "groups.list": "GET /admin/groups",
  "groups.create": "POST /admin/groups key",
  "groups.delete": "DELETE /admin/groups/{id} key",
  "groups.get": "GET /admin/groups/{id}",
  "groups.update": "PATCH /admin/groups/{id} key",
  "groups.removeMember": "DELETE /admin/groups/{id}/members/{user} key",
  "groups.addMember": "PUT /admin/groups/{id}/members/{user} key",
  "providers.list": "GET /admin/identity-providers",
  "providers.delete": "DELETE /admin/identity-providers/{key} key",
  "providers.put": "PUT /admin/identity-providers/{key} key",
  "invariants.list": "GET /admin/invariants",
  "invariants.delete": "DELETE /admin/invariants/{key} key",
  "invariants.get": "GET /admin/invariants/{key}",
  "invariants.put": "PUT /admin/invariants/{key} key",
  "jobs.list": "GET /admin/jobs",
  "overview.get": "GET /admin/overview",
  "permissions.list": "GET /admin/permissions",
  "project.status": "GET /admin/project",
  "project.builds": "GET /admin/project/builds",
  "project.build": "GET /admin/project/builds/{id}",
  "project.activate": "POST /admin/project/builds/{id}/activate key",
  "project.downloadBuild": "GET /admin/project/builds/{id}/download",
  "project.check": "POST /admin/project/check",
  "project.deploy": "POST /admin/project/deploy key",
  "project.surface": "GET /admin/project/developer-surface",
  "project.draft": "GET /admin/project/draft",
  "project.saveDraft": "PUT /admin/project/draft key",
  "project.deployDraft": "POST /admin/project/draft/deploy key",
  "project.downloadDraft": "GET /admin/project/draft/download",
  "project.functions": "GET /admin/project/functions",
  "project.invariants": "GET /admin/project/invariants",
  "project.revisions": "GET /admin/project/revisions",
  "project.revision": "GET /admin/project/revisions/{id}",
  "project.downloadRevision": "GET /admin/project/revisions/{id}/download",
  "removed.list": "GET /admin/removed",
  "removed.restore": "POST /admin/removed/{id}/restore key",
  "roles.list": "GET /admin/roles",
  "roles.create": "POST /admin/roles key",
  "roles.delete": "DELETE /admin/roles/{id} key",
  "roles.get": "GET /admin/roles/{id}",
  "roles.update": "PATCH /admin/roles/{id} key",
  "permissions.replace": "PUT /admin/roles/{id}/permissions key",
  "permissions.revoke": "DELETE /admin/roles/{id}/permissions/{permission} key",
  "permissions.grant": "PUT /admin/roles/{id}/permissions/{permission} key",
  "runs.list": "GET /admin/runs",
  "runs.get": "GET /admin/runs/{id}",
  "schedules.list": "GET /admin/schedules",
  "schedules.preview": "POST /admin/schedules/preview",
  "schedules.delete": "DELETE /admin/schedules/{key} key",
  "schedules.get": "GET /admin/schedules/{key}",
  "schedules.put": "PUT /admin/schedules/{key} key",
  "schedules.pause": "POST /admin/schedules/{key}/pause key",
  "schedules.resume": "POST /admin/schedules/{key}/resume key",
  "schedules.run": "POST /admin/schedules/{key}/run key",
  "schedules.slots": "GET /admin/schedules/{key}/slots",
  "secrets.list": "GET /admin/secrets",
  "secrets.delete": "DELETE /admin/secrets/{key} key",
  "secrets.get": "GET /admin/secrets/{key}",
  "secrets.put": "PUT /admin/secrets/{key} key",
  "secrets.disable": "POST /admin/secrets/{key}/disable key",
  "secrets.enable": "POST /admin/secrets/{key}/enable key",
  "secrets.retire": "POST /admin/secrets/{key}/retire key",
  "settings.get": "GET /admin/settings",
  "settings.replace": "PUT /admin/settings key",
  "task-definitions.list": "GET /admin/task-definitions",
  "task-definitions.create": "POST /admin/task-definitions key",
  "task-definitions.delete": "DELETE /admin/task-definitions/{key} key",
  "task-definitions.get": "GET /admin/task-definitions/{key}",
  "task-definitions.put": "PUT /admin/task-definitions/{key} key",
  "task-forms.list": "GET /admin/task-forms",
  "task-forms.create": "POST /admin/task-forms key",
  "task-forms.remove": "DELETE /admin/task-forms/{key} key",
  "task-forms.get": "GET /admin/task-forms/{key}",
  "task-forms.replace": "PUT /admin/task-forms/{key} key",
  "task-forms.preview": "POST /admin/task-forms/{key}/preview",
  "task-queues.list": "GET /admin/task-queues",
  "task-queues.create": "POST /admin/task-queues key",
  "task-queues.delete": "DELETE /admin/task-queues/{key} key",
  "task-queues.get": "GET /admin/task-queues/{key}",
  "task-queues.put": "PUT /admin/task-queues/{key} key",
  "usage.get": "GET /admin/usage",
  "usage.count": "POST /admin/usage/count key",
  "users.list": "GET /admin/users",
  "users.create": "POST /admin/users key",
  "users.delete": "DELETE /admin/users/{id} key",
  "users.get": "GET /admin/users/{id}",
  "users.update": "PATCH /admin/users/{id} key",
  "apiKeys.list": "GET /admin/users/{id}/api-keys",
  "apiKeys.issue": "POST /admin/users/{id}/api-keys key",
  "apiKeys.revoke": "DELETE /admin/users/{id}/api-keys/{token} key",
  "users.unlink": "DELETE /admin/users/{id}/identity key",
  "users.link": "PUT /admin/users/{id}/identity key",
  "sessions.endAll": "DELETE /admin/users/{id}/sessions key",
  "sessions.list": "GET /admin/users/{id}/sessions",
  "sessions.end": "DELETE /admin/users/{id}/sessions/{token} key",
  "variables.list": "GET /admin/variables",
  "variables.delete": "DELETE /admin/variables/{key} key",
  "variables.get": "GET /admin/variables/{key}",
  "variables.set": "PUT /admin/variables/{key} key",
  "webhooks.list": "GET /admin/webhooks",
  "webhooks.delete": "DELETE /admin/webhooks/{key} key",
  "webhooks.get": "GET /admin/webhooks/{key}",
  "webhooks.put": "PUT /admin/webhooks/{key} key",
  "webhooks.redeliver": "POST /admin/webhooks/{key}/redeliver key",
  "webhooks.test": "POST /admin/webhooks/{key}/test key",
  "worker-profiles.list": "GET /admin/worker-profiles",
  "worker-profiles.create": "POST /admin/worker-profiles key",
  "worker-profiles.delete": "DELETE /admin/worker-profiles/{key} key",
  "worker-profiles.get": "GET /admin/worker-profiles/{key}",
  "worker-profiles.put": "PUT /admin/worker-profiles/{key} key",
  "workers.list": "GET /admin/workers",
  "workers.create": "POST /admin/workers key",
  "workers.delete": "DELETE /admin/workers/{key} key",
  "workers.get": "GET /admin/workers/{key}",
  "workers.put": "PUT /admin/workers/{key} key",
  "workspace.apply": "POST /admin/workspace/apply key",
  "workspace.download": "GET /admin/workspace/download",
  "workspace.editorFiles": "GET /admin/workspace/editor-files",
  "workspace.export": "GET /admin/workspace/export",
  "workspace.plan": "POST /admin/workspace/plan",
  "attachments.list": "GET /attachments",
  "attachments.upload": "POST /attachments key",
  "attachments.delete": "DELETE /attachments/{id} key",
  "attachments.get": "GET /attachments/{id}",
  "attachments.update": "PATCH /attachments/{id} key",
  "attachments.download": "GET /attachments/{id}/download",
  "attachments.reassign": "POST /attachments/{id}/reassign key",
  "attachments.restore": "POST /attachments/{id}/restore key",
  "attachments.thumbnail": "GET /attachments/{id}/thumbnail",
  "auth.login": "POST /auth/login",
  "auth.logout": "POST /auth/logout key",
  "auth.me": "GET /auth/me",
  "auth.changePassword": "POST /auth/password key",
  "auth.providers": "GET /auth/providers",
  "auth.finishProvider": "POST /auth/providers/{key}/finish",
  "auth.linkProvider": "POST /auth/providers/{key}/link key",
  "auth.startProvider": "POST /auth/providers/{key}/start",
  "auth.sessions": "GET /auth/sessions",
  "auth.endSession": "DELETE /auth/sessions/{token} key",
  "boards.outlines": "GET /boards",
  "boards.overview": "GET /boards/{key}",
  "boards.capabilities": "GET /boards/{key}/capabilities",
  "cycles.list": "GET /boards/{key}/cycles",
  "cycles.create": "POST /boards/{key}/cycles key",
  "cycles.delete": "DELETE /boards/{key}/cycles/{cycle} key",
  "cycles.get": "GET /boards/{key}/cycles/{cycle}",
  "cycles.replace": "PUT /boards/{key}/cycles/{cycle} key",
  "cycles.close": "POST /boards/{key}/cycles/{cycle}/close key",
  "cycles.rollover": "POST /boards/{key}/cycles/{cycle}/rollover key",
  "cycles.start": "POST /boards/{key}/cycles/{cycle}/start key",
  "items.candidates": "POST /boards/{key}/fields/{field}/candidates",
  "boards.form": "GET /boards/{key}/form",
  "boardImports.get": "GET /boards/{key}/import",
  "boardImports.items": "POST /boards/{key}/import key",
  "boardImports.data": "POST /boards/{key}/import/data key",
  "boardImports.recovery": "GET /boards/{key}/import/recovery",
  "boardImports.tags": "POST /boards/{key}/import/tags key",
  "items.add": "POST /boards/{key}/items key",
  "items.aggregate": "POST /boards/{key}/items/aggregate",
  "items.query": "POST /boards/{key}/items/query",
  "items.delete": "DELETE /boards/{key}/items/{id} key",
  "items.get": "GET /boards/{key}/items/{id}",
  "items.update": "PATCH /boards/{key}/items/{id} key",
  "items.explain": "GET /boards/{key}/items/{id}/access",
  "items.changes": "GET /boards/{key}/items/{id}/changes",
  "items.close": "POST /boards/{key}/items/{id}/close key",
  "items.assignCycle": "POST /boards/{key}/items/{id}/cycle key",
  "items.links": "GET /boards/{key}/items/{id}/links",
  "items.link": "POST /boards/{key}/items/{id}/links key",
  "items.move": "POST /boards/{key}/items/{id}/move key",
  "items.validateMove": "POST /boards/{key}/items/{id}/move/validate",
  "items.moves": "GET /boards/{key}/items/{id}/moves",
  "items.remove": "POST /boards/{key}/items/{id}/remove key",
  "items.reopen": "POST /boards/{key}/items/{id}/reopen key",
  "items.responsibilities": "GET /boards/{key}/items/{id}/responsibilities",
  "items.assign": "PUT /boards/{key}/items/{id}/responsibilities/{field} key",
  "items.stays": "GET /boards/{key}/items/{id}/stays",
  "items.unlink": "POST /boards/{key}/items/{id}/unlink key",
  "commands.list": "GET /commands",
  "commands.call": "POST /commands/{key} key",
  "comments.list": "GET /comments",
  "comments.create": "POST /comments key",
  "comments.count": "POST /comments/count",
  "comments.reconcile": "POST /comments/reconcile key",
  "comments.delete": "DELETE /comments/{id} key",
  "comments.get": "GET /comments/{id}",
  "comments.update": "PATCH /comments/{id} key",
  "comments.upsert": "PUT /comments/{id} key",
  "comments.reassign": "POST /comments/{id}/reassign key",
  "records.composite": "POST /composite-mutations key",
  "directory.search": "GET /directory/{kind}",
  "directory.names": "POST /directory/{kind}/names",
  "records.types": "GET /entity",
  "actions.ofDefinition": "GET /entity/{key}/actions",
  "records.capabilities": "GET /entity/{key}/capabilities",
  "records.export": "POST /entity/{key}/export",
  "records.candidates": "POST /entity/{key}/fields/{field}/candidates",
  "records.path": "GET /entity/{key}/fields/{field}/path/{id}",
  "records.form": "GET /entity/{key}/form",
  "records.import": "POST /entity/{key}/import key",
  "records.create": "POST /entity/{key}/instances key",
  "records.aggregate": "POST /entity/{key}/instances/aggregate",
  "records.bulkCreate": "POST /entity/{key}/instances/bulk-create key",
  "records.bulkUpdate": "POST /entity/{key}/instances/bulk-update key",
  "records.bulkUpsert": "POST /entity/{key}/instances/bulk-upsert key",
  "invariants.guard": "POST /entity/{key}/instances/guard",
  "records.importHistory": "POST /entity/{key}/instances/import-history key",
  "records.merge": "POST /entity/{key}/instances/merge key",
  "records.query": "POST /entity/{key}/instances/query",
  "records.validate": "POST /entity/{key}/instances/validate",
  "records.delete": "DELETE /entity/{key}/instances/{id} key",
  "records.get": "GET /entity/{key}/instances/{id}",
  "records.update": "PATCH /entity/{key}/instances/{id} key",
  "records.explain": "GET /entity/{key}/instances/{id}/access",
  "actions.ofRecord": "GET /entity/{key}/instances/{id}/actions",
  "records.archive": "POST /entity/{key}/instances/{id}/archive key",
  "records.boardItems": "GET /entity/{key}/instances/{id}/board-items",
  "records.changes": "GET /entity/{key}/instances/{id}/changes",
  "records.move": "POST /entity/{key}/instances/{id}/move key",
  "responsibilities.list": "GET /entity/{key}/instances/{id}/responsibilities",
  "responsibilities.replace": "PUT /entity/{key}/instances/{id}/responsibilities/{field} key",
  "records.restore": "POST /entity/{key}/instances/{id}/restore key",
  "views.list": "GET /entity/{key}/views",
  "views.create": "POST /entity/{key}/views key",
  "views.delete": "DELETE /entity/{key}/views/{id} key",
  "views.update": "PUT /entity/{key}/views/{id} key",
  "api.errors": "GET /error-catalog",
  "events.feed": "GET /events",
  "events.publish": "POST /events key",
  "consumers.list": "GET /events/consumers",
  "consumers.delete": "DELETE /events/consumers/{name} key",
  "consumers.acknowledge": "PUT /events/consumers/{name} key",
  "settings.formats": "GET /formats",
  "jobs.enqueue": "POST /functions/{key}/enqueue key",
  "endpoints.call.delete": "DELETE /inbound/{key} key",
  "endpoints.call.get": "GET /inbound/{key} key",
  "endpoints.call.head": "HEAD /inbound/{key} key",
  "endpoints.call.options": "OPTIONS /inbound/{key} key",
  "endpoints.call.patch": "PATCH /inbound/{key} key",
  "endpoints.call.post": "POST /inbound/{key} key",
  "endpoints.call.put": "PUT /inbound/{key} key",
  "endpoints.callBelow.delete": "DELETE /inbound/{key}/{path} key",
  "endpoints.callBelow.get": "GET /inbound/{key}/{path} key",
  "endpoints.callBelow.head": "HEAD /inbound/{key}/{path} key",
  "endpoints.callBelow.options": "OPTIONS /inbound/{key}/{path} key",
  "endpoints.callBelow.patch": "PATCH /inbound/{key}/{path} key",
  "endpoints.callBelow.post": "POST /inbound/{key}/{path} key",
  "endpoints.callBelow.put": "PUT /inbound/{key}/{path} key",
  "jobs.get": "GET /jobs/{id}",
  "jobs.again": "POST /jobs/{id}/again key",
  "jobs.cancel": "POST /jobs/{id}/cancel key",
  "api.openapi": "GET /openapi.json",
  "tags.list": "GET /tags",
  "tags.add": "POST /tags key",
  "tags.replace": "PUT /tags key",
  "tags.query": "POST /tags/query",
  "tags.suggest": "GET /tags/suggestions",
  "tasks.outlines": "GET /task-definitions",
  "tasks.createCandidates": "GET /task-definitions/{key}/context-candidates",
  "tasks.createForm": "GET /task-definitions/{key}/form",
  "tasks.createPartCandidates": "POST /task-definitions/{key}/parts/{part}/fields/{field}/candidates",
  "tasks.queues": "GET /task-queues",
  "tasks.takeNext": "POST /task-queues/{key}/take-next key",
  "tasks.workload": "GET /task-queues/{key}/workload",
  "tasks.create": "POST /tasks key",
  "tasks.imported": "GET /tasks/import",
  "tasks.import": "POST /tasks/import key",
  "tasks.query": "POST /tasks/query",
  "tasks.get": "GET /tasks/{id}",
  "tasks.assignExecutor": "POST /tasks/{id}/assign-executor key",
  "tasks.assignOwner": "POST /tasks/{id}/assign-owner key",
  "tasks.assignResponsible": "POST /tasks/{id}/assign-responsible key",
  "tasks.assignees": "GET /tasks/{id}/assignees",
  "tasks.block": "POST /tasks/{id}/block key",
  "tasks.cancel": "POST /tasks/{id}/cancel key",
  "tasks.changeContext": "POST /tasks/{id}/change-context key",
  "tasks.changeDueDate": "POST /tasks/{id}/change-due-date key",
  "tasks.changePriority": "POST /tasks/{id}/change-priority key",
  "tasks.changeRank": "POST /tasks/{id}/change-rank key",
  "tasks.complete": "POST /tasks/{id}/complete key",
  "tasks.candidates": "GET /tasks/{id}/context-candidates",
  "tasks.editDetails": "POST /tasks/{id}/edit-details key",
  "tasks.handOff": "POST /tasks/{id}/hand-off key",
  "tasks.history": "GET /tasks/{id}/history",
  "tasks.instructions": "GET /tasks/{id}/instructions",
  "tasks.options": "GET /tasks/{id}/options",
  "tasks.part": "GET /tasks/{id}/parts/{part}",
  "tasks.editPart": "PATCH /tasks/{id}/parts/{part} key",
  "tasks.partCandidates": "POST /tasks/{id}/parts/{part}/fields/{field}/candidates",
  "tasks.form": "GET /tasks/{id}/parts/{part}/form",
  "tasks.pause": "POST /tasks/{id}/pause key",
  "tasks.postpone": "POST /tasks/{id}/postpone key",
  "tasks.resolve": "POST /tasks/{id}/resolve key",
  "tasks.resume": "POST /tasks/{id}/resume key",
  "tasks.returnFromPostponement": "POST /tasks/{id}/return-from-postponement key",
  "tasks.returnFromPostponementAndStart": "POST /tasks/{id}/return-from-postponement-and-start key",
  "tasks.returnToIdle": "POST /tasks/{id}/return-to-idle key",
  "tasks.returnToQueue": "POST /tasks/{id}/return-to-queue key",
  "tasks.start": "POST /tasks/{id}/start key",
  "tasks.stop": "POST /tasks/{id}/stop key",
  "tasks.take": "POST /tasks/{id}/take key",
  "tasks.takeAndStart": "POST /tasks/{id}/take-and-start key",
  "tasks.timeline": "GET /tasks/{id}/timeline",
  "tasks.transfer": "POST /tasks/{id}/transfer key",
  "uploads.list": "GET /uploads",
  "uploads.start": "POST /uploads",
  "uploads.capabilities": "GET /uploads/capabilities",
  "uploads.abort": "DELETE /uploads/{id} key",
  "uploads.get": "GET /uploads/{id}",
  "uploads.complete": "POST /uploads/{id}/complete key",
  "uploads.putPart": "PUT /uploads/{id}/parts/{number}",
  "tasks.workerNames": "POST /workers/names",
};
