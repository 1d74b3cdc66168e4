import { ActionIcon, Tabs, Text } from "@mantine/core";
import { Pencil } from "lucide-react";
import type { ReactNode } from "react";
import { useUrlState } from "@/ui/useUrlState";
import classes from "./Details.module.css";

/** The page of a piece of work: what it is, its facts beside that, and what has gathered around it below. */
export function Details({ facts, tabs, children }: { facts: ReactNode; tabs: (Tab | false)[]; children: ReactNode }) {
  return (
    <div className={classes.frame}>
      <div className={classes.details}>
        <div className={classes.main}>{children}</div>
        <dl className={classes.facts}>{facts}</dl>
        <DetailTabs tabs={tabs.filter((tab) => tab !== false)} />
      </div>
    </div>
  );
}

interface Tab {
  title: string;
  content: ReactNode;
}

function DetailTabs({ tabs }: { tabs: Tab[] }) {
  const [chosen, setChosen] = useUrlState("tab", "");
  const current = tabs.find(({ title }) => title.toLowerCase() === chosen) ?? tabs[0];
  return (
    <Tabs className={classes.tabs} value={current?.title} onChange={(title) => setChosen(title?.toLowerCase() ?? "")} keepMounted={false}>
      <Tabs.List mb="md">
        {tabs.map(({ title }) => (
          <Tabs.Tab key={title} value={title}>
            {title}
          </Tabs.Tab>
        ))}
      </Tabs.List>
      {tabs.map(({ title, content }) => (
        <Tabs.Panel key={title} value={title}>
          {content}
        </Tabs.Panel>
      ))}
    </Tabs>
  );
}

/** One fact. If it is empty and cannot be changed, it is left out. */
export function Fact({ label, onEdit, children }: { label: string; onEdit?: (() => void) | false; children: ReactNode }) {
  if (!children && !onEdit) return null;
  return (
    <div>
      <dt>{label}</dt>
      <dd>
        <div>
          {children || (
            <Text span inherit c="dimmed">
              None
            </Text>
          )}
        </div>
        {onEdit && (
          <ActionIcon size="sm" aria-label={`Change ${label.toLowerCase()}`} onClick={onEdit}>
            <Pencil size={13} />
          </ActionIcon>
        )}
      </dd>
    </div>
  );
}

/** Users' plain text, with its line breaks. */
export const Prose = ({ children }: { children: string | null | undefined }) =>
  children && <Text className={classes.prose}>{children}</Text>;
