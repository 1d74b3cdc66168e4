// Who may use what here. Each mirrors the access of the operations behind it.
import type { Session } from "@/auth/session";

export const configures = (session: Session) => session.isConfigurator;
export const administers = (session: Session) => session.isAdmin;
export const managesUsers = (session: Session) => session.holds("purlin.users.manage");
export const viewsUsers = (session: Session) => session.holds("purlin.users.view", "purlin.users.manage");
export const managesRoles = (session: Session) => session.holds("purlin.roles.manage");
export const viewsRoles = (session: Session) => session.isConfigurator || viewsUsers(session) || managesRoles(session);
export const managesSecrets = (session: Session) => session.holds("purlin.secrets.manage");
export const viewsSecrets = (session: Session) => session.isConfigurator || managesSecrets(session);
