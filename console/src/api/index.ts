export { type Placement, uploadAttachment } from "./attachments";
export { call, send } from "./client";
export { download, upload } from "./files";
export { parseJson, sameJson } from "./json";
export { useEvents, useLive } from "./live";
export { ApiError, type Arguments, type Body, hasCode, type Item, type Name, type Problem, problemsOf, type Result } from "./protocol";
export { notify, notifyError, queryClient, readOptions, refresh, usePages, useRead, useWrite } from "./queries";
export type * from "./types";
export { newId } from "./uuid";
