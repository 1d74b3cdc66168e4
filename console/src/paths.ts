// Every address of the console. Areas link to each other only through these. What a view shows
// beyond its path, such as a filter or a tab, goes in the query, by useUrlState.
const at = (...parts: string[]) => `/${parts.map(encodeURIComponent).join("/")}`;

export function withQuery(path: string, members: Record<string, string | object | undefined>) {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(members)) {
    if (value) query.set(name, typeof value === "string" ? value : JSON.stringify(value));
  }
  return query.size > 0 ? `${path}?${query}` : path;
}

/** The list of something, or with a key one of them. */
const listOf = (area: string, list: string) => (key?: string) => (key ? at(area, list, key) : at(area, list));

/** The same for a list that is a tab of another. */
const tabOf = (area: string, list: string, tab: string) => (key?: string) =>
  key ? at(area, list, tab, key) : withQuery(at(area, list), { tab });

export const paths = {
  home: "/",
  account: "/account",
  /** Where an identity provider sends the browser back to. */
  signedIn: "/signed-in",

  /** The form of a global action. */
  action: (key: string) => withQuery("/", { action: key }),
  /** `filter` is an expression, `search` some words, and `view` the id of a saved view. */
  records: (key: string, query: { filter?: string; search?: string; view?: string; open?: "filter" | "export" } = {}) =>
    withQuery(at("records", key), query),
  importRecords: (key: string) => at("records", key, "import"),
  /** `values` fills in the form. */
  newRecord: (key: string, values?: Record<string, unknown>) => withQuery(at("records", key, "new"), { values }),
  duplicateRecord: (key: string, from: string) => withQuery(at("records", key, "new"), { from }),
  /** `at` is an instant, for the record as it was then. */
  record: (key: string, id: string, query: { at?: string } = {}) => withQuery(at("records", key, id), query),

  boards: "/boards",
  /** `cycle` shows just its items, and `add` opens the form for a new item in that status. */
  board: (key: string, query: { cycle?: string; add?: string } = {}) => withQuery(at("boards", key), query),
  cycles: (key: string) => at("boards", key, "cycles"),
  item: (key: string, id: string) => at("boards", key, "items", id),

  myWork: "/tasks",
  queues: listOf("tasks", "queues"),
  /** `entity` and `id` name the record that the task is about. */
  newTask: (query: { definition?: string; queue?: string; entity?: string; id?: string } = {}) => withQuery("/tasks/new", query),
  task: (id: string) => at("tasks", id),

  build: {
    /** Apart from the lists, since "new" is a valid key. */
    create: (what: string) => at("build", "new", what),
    definitions: listOf("build", "definitions"),
    boards: listOf("build", "boards"),
    tasks: listOf("build", "tasks"),
    forms: tabOf("build", "tasks", "forms"),
    queues: listOf("build", "queues"),
    workers: tabOf("build", "queues", "workers"),
    profiles: tabOf("build", "queues", "profiles"),
    project: (query: { file?: string; line?: string } = {}) => withQuery("/build/project", query),
    functions: listOf("build", "functions"),
    schedules: listOf("build", "schedules"),
    invariants: listOf("build", "invariants"),
    webhooks: listOf("build", "webhooks"),
  },

  operate: {
    overview: "/operate",
    runs: listOf("operate", "runs"),
    jobs: listOf("operate", "jobs"),
    actors: listOf("operate", "actors"),
    stream: (type: string, id: string) => at("operate", "actors", type, id),
    users: listOf("operate", "users"),
    roles: listOf("operate", "roles"),
    groups: listOf("operate", "groups"),
    access: (query: { entity?: string; id?: string; user?: string } = {}) => withQuery("/operate/access", query),
    secrets: listOf("operate", "secrets"),
    audit: "/operate/audit",
    settings: "/operate/settings",
    api: listOf("operate", "api"),
  },
};

/** The page of a record, a board item or a task, as events, comments and files name it. */
export function resourcePath({ Kind, Context = "", Id }: { Kind?: string; Context?: string; Id: string }) {
  if (Kind === "Task") return paths.task(Id);
  return Kind === "BoardItem" ? paths.item(Context, Id) : paths.record(Context, Id);
}
