// Every address of the console. Areas link to each other only through these. What a view shows
// beyond its path, such as a filter or a tab, goes in the query, by useUrlState.
const at = (...parts: string[]) => `/${parts.map(encodeURIComponent).join("/")}`;

function withQuery(path: string, members: Record<string, string | object | undefined>) {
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

  /** `filter` is an expression, and `search` some words. */
  records: (key: string, query: { filter?: string; search?: string } = {}) => withQuery(at("records", key), query),
  importRecords: (key: string) => at("records", key, "import"),
  /** `values` fills in the form. */
  newRecord: (key: string, values?: Record<string, unknown>) => withQuery(at("records", key, "new"), { values }),
  record: (key: string, id: string) => at("records", key, id),

  board: (key: string) => at("boards", key),
  cycles: (key: string) => at("boards", key, "cycles"),
  item: (key: string, id: string) => at("boards", key, "items", id),

  myWork: "/tasks",
  queues: listOf("tasks", "queues"),
  /** `entity` and `id` name the record that the task is about. */
  newTask: (query: { definition?: string; entity?: string; id?: string } = {}) => withQuery("/tasks/new", query),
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
