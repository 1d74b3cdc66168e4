import { ActionIcon, Group, Text, Title } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import { ChevronRight, Menu } from "lucide-react";
import { createContext, type ReactNode, use } from "react";
import { Link } from "react-router";
import classes from "./Page.module.css";

export const OpenNavigation = createContext<(() => void) | null>(null);

interface PageProps {
  title: string;
  /** The pages above this one, from the top. */
  crumbs?: { label: string; to: string }[];
  /** Stands beside the title, as a status does. */
  badge?: ReactNode;
  actions?: ReactNode;
  /** A second bar, for tabs or filters. */
  toolbar?: ReactNode;
  /** "narrow" suits a form. "fill" is a flex column of just the window's size with no padding, for what scrolls by itself. */
  width?: "narrow" | "wide" | "fill";
  children: ReactNode;
}

/** The frame of every page: its header, its breadcrumbs, and the document's title. */
export function Page({ title, crumbs = [], badge, actions, toolbar, width = "wide", children }: PageProps) {
  const openNavigation = use(OpenNavigation);
  useDocumentTitle([title, crumbs.at(-1)?.label, "Purlin"].filter(Boolean).join(" · "));
  return (
    <div className={classes.page} data-width={width}>
      <header className={classes.header}>
        {openNavigation && (
          <ActionIcon hiddenFrom="sm" aria-label="Open navigation" onClick={openNavigation}>
            <Menu size={18} />
          </ActionIcon>
        )}
        {crumbs.length > 0 && (
          <nav aria-label="Breadcrumbs" className={classes.crumbs}>
            {crumbs.map(({ label, to }) => (
              <Link key={to} to={to}>
                <span>{label}</span>
                <ChevronRight size={14} />
              </Link>
            ))}
          </nav>
        )}
        <h1>{title}</h1>
        {badge}
        <Group gap="xs" ml="auto" wrap="nowrap" flex="none">
          {actions}
        </Group>
      </header>
      {toolbar && <div className={classes.toolbar}>{toolbar}</div>}
      <div className={classes.body}>{children}</div>
    </div>
  );
}

/** A titled part of a page. */
export function PageSection({
  title,
  description,
  actions,
  children,
}: {
  title: string;
  description?: string;
  actions?: ReactNode;
  children?: ReactNode;
}) {
  return (
    <section>
      <Group justify="space-between" mb="sm">
        <div>
          <Title order={2}>{title}</Title>
          {description && <Text c="dimmed">{description}</Text>}
        </div>
        {actions}
      </Group>
      {children}
    </section>
  );
}
