import { ActionIcon, Button, Menu, Stack } from "@mantine/core";
import { useHotkeys } from "@mantine/hooks";
import { Ellipsis, SearchX, Trash2, Undo2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link, useNavigate, useParams } from "react-router";
import { notify, refresh } from "@/api";
import { Holds } from "@/fields/hold";
import { confirm } from "@/ui/confirm";
import { EmptyState } from "@/ui/EmptyState";
import { Loaded } from "@/ui/Loading";
import { Page } from "@/ui/Page";
import { StatusBadge } from "@/ui/StatusBadge";
import { afterSaving, useUnsavedGuard } from "@/ui/useUnsavedGuard";
import { useUrlState } from "@/ui/useUrlState";
import { isWithin } from "./binding";
import type { Kind, Tabs } from "./kind";
import { Outdated } from "./Outdated";
import { Problems } from "./Problems";
import { Review } from "./Review";
import { TabBar } from "./TabBar";
import { useDraft } from "./useDraft";
import { useSave } from "./useSave";

interface EditorProps<T> {
  kind: Kind<T>;
  /** The read of all of its kind. */
  list: { data: { Items: T[] } | undefined; error: unknown; refetch: () => unknown };
  tabs: Tabs<T>;
  /** Further entries for the menu of one that is saved. */
  menu?: (stored: T) => ReactNode;
}

/** The page that edits the document whose key is in the address, or without one creates it. */
export function Editor<T extends object>({ list, ...props }: EditorProps<T>) {
  const { key } = useParams();
  const { kind } = props;
  const found = key === undefined ? undefined : list.data?.Items.find((one) => kind.keyOf(one) === key);
  // It stays when it is renamed or deleted under the user's hands.
  const [stored, setStored] = useState(found);
  if (found && found !== stored) setStored(found);
  if (stored || (key === undefined && kind.create)) return <OpenEditor {...props} stored={stored} />;
  const back = (
    <Button variant="default" component={Link} to={kind.pathOf()}>
      {kind.plural}
    </Button>
  );
  return (
    <Page title={key ?? ""} crumbs={[{ label: kind.plural, to: kind.pathOf() }]}>
      <Loaded query={list}>
        {() => (
          <EmptyState icon={SearchX} title={`There is no such ${kind.noun}`} action={back}>
            It may have been renamed or deleted.
          </EmptyState>
        )}
      </Loaded>
    </Page>
  );
}

function OpenEditor<T extends object>({ kind, tabs: tabsOf, menu, stored }: Omit<EditorProps<T>, "list"> & { stored: T | undefined }) {
  const navigate = useNavigate();
  const draft = useDraft(stored ?? kind.blank);
  const tabs = tabsOf(draft.root, stored);
  const first = tabs[0]?.id ?? "";
  const [current, setCurrent] = useUrlState("tab", first);
  const tabAt = (path: string) => tabs.find(({ members }) => members?.some((member) => isWithin(path, String(member))))?.id ?? first;
  const reveal = (path: string) =>
    void navigate({ search: new URLSearchParams({ tab: tabAt(path), open: path }).toString() }, { replace: true });
  const { submit, busy, review } = useSave(kind, draft, stored, reveal);
  const ready = !stored || (draft.dirty && !draft.outdated);
  useUnsavedGuard(draft.dirty);
  useHotkeys([["mod+S", () => ready && !busy && !review && submit()]], [], true);

  async function remove(document: T, { consequence, run }: NonNullable<Kind<T>["remove"]>) {
    const title = kind.titleOf(document);
    const question = { title: `Delete ${title}?`, message: consequence, action: "Delete", danger: true };
    if (!(await confirm({ ...question, run: () => run(kind.keyOf(document)) }))) return;
    notify(`${title} is deleted.`);
    await navigate(kind.pathOf(), afterSaving);
    void refresh();
  }

  const shown = tabs.find(({ id }) => id === current) ?? tabs[0];
  const faulty = draft.problems.flatMap(({ Field }) => (Field ? [tabAt(Field)] : []));
  const marked = tabs.map((tab) => ({ ...tab, invalid: faulty.includes(tab.id) }));
  const removal = kind.remove;
  return (
    <Page
      width="narrow"
      title={stored ? kind.titleOf(stored) : `New ${kind.noun}`}
      crumbs={[{ label: kind.plural, to: kind.pathOf() }]}
      badge={stored && draft.dirty && <StatusBadge tone="warning">Edited</StatusBadge>}
      toolbar={tabs.length > 1 && <TabBar tabs={marked} current={shown?.id ?? ""} onChange={setCurrent} />}
      actions={
        <>
          {stored && (
            <Menu>
              <Menu.Target>
                <ActionIcon aria-label="More actions">
                  <Ellipsis />
                </ActionIcon>
              </Menu.Target>
              <Menu.Dropdown>
                {menu?.(stored)}
                <Menu.Item leftSection={<Undo2 />} disabled={!draft.dirty} onClick={draft.discard}>
                  Discard changes
                </Menu.Item>
                {removal && (
                  <Menu.Item color="red" leftSection={<Trash2 />} onClick={() => void remove(stored, removal)}>
                    Delete {kind.noun}
                  </Menu.Item>
                )}
              </Menu.Dropdown>
            </Menu>
          )}
          <Button disabled={!ready} loading={busy} onClick={submit}>
            {stored ? (kind.preview ? "Review" : "Save") : "Create"}
          </Button>
        </>
      }
    >
      <Holds value={draft.holds}>
        <Stack gap="xl" key={`${shown?.id} ${draft.generation}`}>
          <Outdated draft={draft} />
          <Problems problems={draft.problems} onReveal={reveal} />
          {shown?.content}
        </Stack>
      </Holds>
      {review && <Review {...review} busy={busy} />}
    </Page>
  );
}
