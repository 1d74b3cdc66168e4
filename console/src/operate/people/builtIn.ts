/** What each built-in role may do, by its id. */
export const builtInRoles = new Map([
  ["owner", "May do anything"],
  ["admin", "May do anything but make or change an owner"],
  ["configurator", "Changes definitions and settings, and deploys code"],
  ["everyone", "Every user has this role"],
]);

export const holdsEverything = (id: string) => id === "owner" || id === "admin";

/** What each of the host's own permissions lets its holder do. */
export const hostPermissions = new Map([
  ["purlin.directory.search", "Find users, roles and groups in pickers"],
  ["purlin.users.view", "Read users, groups and roles"],
  ["purlin.users.manage", "Create, change and delete users and groups, and end their sessions"],
  ["purlin.roles.manage", "Create, change and delete roles, and grant permissions that they hold"],
  ["purlin.secrets.manage", "Set secrets"],
]);
