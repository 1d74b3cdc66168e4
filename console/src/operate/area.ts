import {
  Activity,
  BookOpen,
  Bot,
  Download,
  KeyRound,
  ListChecks,
  LogIn,
  Plus,
  ScanEye,
  ScrollText,
  Settings,
  Shield,
  SquareTerminal,
  TriangleAlert,
  User,
  Users,
  Variable,
  Workflow,
} from "lucide-react";
import { call, download, notifyError } from "@/api";
import { paths, withQuery } from "@/paths";
import type { Area } from "@/shell/area";
import { administers, configures, managesRoles, managesSecrets, managesUsers, viewsRoles, viewsSecrets, viewsUsers } from "./rights";

const to = paths.operate;

export const operate: Area = {
  title: "Operate",
  routes: [
    { path: "/operate", page: () => import("./overview/OverviewPage"), allowed: configures },
    { path: "/operate/runs", page: () => import("./runs/RunsPage"), allowed: configures },
    { path: "/operate/runs/:key", page: () => import("./runs/RunPage"), allowed: configures },
    { path: "/operate/jobs", page: () => import("./jobs/JobsPage"), allowed: configures },
    { path: "/operate/jobs/:key", page: () => import("./jobs/JobPage") }, // Anyone may follow a job that they enqueued.
    { path: "/operate/actors/:type?", page: () => import("./actors/StreamsPage"), allowed: administers },
    { path: "/operate/actors/:type/:key", page: () => import("./actors/StreamPage"), allowed: administers },
    { path: "/operate/users", page: () => import("./people/UsersPage"), allowed: viewsUsers },
    { path: "/operate/users/:key", page: () => import("./people/UserPage"), allowed: viewsUsers },
    { path: "/operate/groups", page: () => import("./people/GroupsPage"), allowed: viewsUsers },
    { path: "/operate/groups/:key", page: () => import("./people/GroupPage"), allowed: viewsUsers },
    { path: "/operate/roles", page: () => import("./people/RolesPage"), allowed: viewsRoles },
    { path: "/operate/roles/:key", page: () => import("./people/RolePage"), allowed: viewsRoles },
    { path: "/operate/access", page: () => import("./access/AccessPage"), allowed: administers },
    { path: "/operate/secrets/:name?", page: () => import("./secrets/SecretsPage"), allowed: viewsSecrets },
    { path: "/operate/audit", page: () => import("./audit/AuditPage"), allowed: administers },
    { path: "/operate/settings", page: () => import("./settings/SettingsPage"), allowed: configures },
    { path: "/operate/api/:name?", page: () => import("./reference/ReferencePage") },
  ],
  navigation: (session) => [
    configures(session) && { label: "Overview", icon: Activity, to: to.overview },
    configures(session) && { label: "Runs", icon: SquareTerminal, to: to.runs() },
    configures(session) && { label: "Jobs", icon: ListChecks, to: to.jobs() },
    administers(session) && { label: "Actors and sagas", icon: Workflow, to: to.actors() },
    viewsUsers(session) && { label: "Users", icon: User, to: to.users() },
    viewsUsers(session) && { label: "Groups", icon: Users, to: to.groups() },
    viewsRoles(session) && { label: "Roles", icon: Shield, to: to.roles() },
    administers(session) && { label: "Explain access", icon: ScanEye, to: to.access() },
    viewsSecrets(session) && { label: "Secrets", icon: KeyRound, to: to.secrets() },
    administers(session) && { label: "Audit trail", icon: ScrollText, to: to.audit },
    configures(session) && { label: "Settings", icon: Settings, to: to.settings },
    configures(session) && { label: "API reference", icon: BookOpen, to: to.api() },
  ],
  commands: (session) => [
    configures(session) && { label: "Failed runs", icon: TriangleAlert, run: withQuery(to.runs(), { failed: "true" }) },
    configures(session) && { label: "Failed jobs", icon: TriangleAlert, run: withQuery(to.jobs(), { state: "Failed" }) },
    administers(session) && { label: "Stuck sagas", icon: TriangleAlert, run: withQuery(to.actors(), { status: "Stuck" }) },
    managesUsers(session) && { label: "New user", icon: Plus, run: withQuery(to.users(), { new: "Person" }) },
    administers(session) && {
      label: "New service user",
      hint: "for an API key",
      icon: Bot,
      run: withQuery(to.users(), { new: "Service" }),
    },
    managesUsers(session) && { label: "New group", icon: Plus, run: withQuery(to.groups(), { new: "true" }) },
    managesRoles(session) && { label: "New role", icon: Plus, run: withQuery(to.roles(), { new: "true" }) },
    managesSecrets(session) && { label: "New secret", icon: Plus, run: withQuery(to.secrets(), { new: "true" }) },
    configures(session) && { label: "Variables", icon: Variable, run: withQuery(to.secrets(), { tab: "variables" }) },
    administers(session) && {
      label: "Identity providers",
      hint: "single sign-on",
      icon: LogIn,
      run: withQuery(to.settings, { tab: "providers" }),
    },
    configures(session) && {
      label: "Export the workspace",
      icon: Download,
      run: () => void download("workspace.download", {}).catch(notifyError),
    },
    configures(session) && { label: "Error codes", icon: BookOpen, run: withQuery(to.api(), { tab: "errors" }) },
  ],
  async search(session, Search, signal) {
    if (!viewsUsers(session)) return [];
    const { Items } = await call("directory.search", { kind: "users", Search, Limit: 5 }, signal);
    return Items.map(({ Id, Name }) => ({ label: Name, hint: "User", icon: User, run: to.users(Id) }));
  },
};
