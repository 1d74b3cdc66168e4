import type { LucideIcon } from "lucide-react";
import type { ComponentType } from "react";
import type { Session } from "@/auth/session";

export interface AreaRoute {
  /** A pattern of React Router that matches one of `paths`. A page starts afresh when its `:key` changes. */
  path: string;
  /** Imports a module whose default export is the page. */
  page: () => Promise<{ default: ComponentType }>;
  /** Anyone for whom this is false is told that they have no access. */
  allowed?: (session: Session, params: Record<string, string | undefined>) => boolean;
  /** Pages that this one shows in its Outlet, such as a drawer. Their paths are whole too. */
  children?: AreaRoute[];
}

/** A place in the sidebar. The palette and the home page list it too. */
export interface NavigationEntry {
  label: string;
  to: string;
  icon: LucideIcon;
  count?: number;
}

export interface Command {
  label: string;
  icon: LucideIcon;
  /** Stands beside the label. */
  hint?: string;
  /** An address to go to, or something to do. */
  run: string | (() => void);
}

/** An entry that is false is left out, so that `session.isAdmin && {…}` gates it. */
type Entries<T> = (T | false)[] | Promise<(T | false)[]>;

/** What an area gives the shell. The first screen loads it, so it imports nothing heavy. */
export interface Area {
  /** Its heading in the sidebar and in the palette. */
  title: string;
  routes: AreaRoute[];
  /** It is asked again after each write, and on refresh(["navigation"]). */
  navigation?: (session: Session) => Entries<NavigationEntry>;
  /** The palette keeps those that match what is typed. */
  commands?: (session: Session) => Entries<Command>;
  /** Finds things for what is typed in the palette. */
  search?: (session: Session, text: string, signal: AbortSignal) => Entries<Command>;
}
