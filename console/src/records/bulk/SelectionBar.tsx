import { Button, CloseButton, Menu } from "@mantine/core";
import { Archive, ArchiveRestore, type LucideIcon, Merge, Pencil, Play, Tag, Trash2 } from "lucide-react";
import { useState } from "react";
import { type Action, type EntityRecord, useRead } from "@/api";
import { useFormat, useSession } from "@/auth/session";
import ActionDialog, { type OfferedAction } from "@/resource/ActionDialog";
import type { Listing } from "../list/listing";
import type { Selection } from "../list/useSelection";
import { useCounted } from "../words";
import classes from "./bulk.module.css";
import { EditDialog } from "./EditDialog";
import { LifecycleDialog } from "./LifecycleDialog";
import { maxMerged, MergeDialog } from "./MergeDialog";
import { TagDialog } from "./TagDialog";

interface Job {
  does: Action | OfferedAction;
  /** As they were when the dialog opened. Another person's change to one of them then refuses it, and is not overwritten unseen. */
  records: EntityRecord[];
}

/** What can be done with the selected records. */
export function SelectionBar({ listing: { key, form, can }, selection }: { listing: Listing; selection: Selection }) {
  const { may } = useSession();
  const format = useFormat();
  const counted = useCounted();
  const [job, setJob] = useState<Job>();
  /** Set after a refusal, when another try is of the records as they are now. */
  const [retrying, setRetrying] = useState(false);
  const { records } = selection;
  const active = records.filter(({ ArchivedAt }) => !ArchivedAt);
  const archived = records.filter(({ ArchivedAt }) => ArchivedAt);
  const actions = (useRead("actions.ofDefinition", { key }).data?.Items ?? []).filter(
    ({ Scope, AlsoArchived }) => Scope === "Selection" && (AlsoArchived || active.length > 0),
  );

  function start(does: Job["does"], on: EntityRecord[]) {
    setRetrying(false);
    setJob({ does, records: on });
  }
  const offer = (does: Action, label: string, Icon: LucideIcon, on: EntityRecord[]) =>
    may(does, key) &&
    on.length > 0 && (
      <Button variant="subtle" color="gray" size="xs" leftSection={<Icon />} onClick={() => start(does, on)}>
        {label}
      </Button>
    );

  function dialogOf({ does, records: given }: Job) {
    const onClose = () => setJob(undefined);
    function onLeft(ids: string[]) {
      selection.set(ids);
      setRetrying(true);
      setJob({ does, records: given.filter(({ Id }) => ids.includes(Id)) });
    }
    const current = retrying ? given.map((one) => records.find(({ Id }) => Id === one.Id) ?? one) : given;
    const shared = { entity: key, records: current, onLeft, onClose };
    if (typeof does !== "string") {
      return (
        <ActionDialog
          action={does}
          target={{ Ids: given.map(({ Id }) => Id) }}
          scope={`It runs on ${counted(given.length)}.`}
          onClose={onClose}
        />
      );
    }
    if (does === "Archive" || does === "Restore" || does === "Delete") return <LifecycleDialog {...shared} step={does} />;
    if (does === "Tag") return <TagDialog {...shared} />;
    return does === "Merge" ? <MergeDialog {...shared} definition={form} /> : <EditDialog {...shared} definition={form} />;
  }

  return (
    <>
      {records.length > 0 && (
        <section aria-label="Selection" className={classes.bar}>
          <output>{format.number(records.length)} selected</output>
          <CloseButton aria-label="Clear the selection" onClick={() => selection.set([])} />
          {offer("Update", "Edit", Pencil, active)}
          {can.Tags && offer("Tag", "Tag", Tag, active)}
          {active.length > 1 && active.length <= maxMerged && offer("Merge", "Merge", Merge, active)}
          {offer("Archive", "Archive", Archive, active)}
          {offer("Restore", "Restore", ArchiveRestore, archived)}
          {offer("Delete", "Delete", Trash2, archived)}
          {actions.length > 0 && (
            <Menu position="top-end">
              <Menu.Target>
                <Button variant="subtle" color="gray" size="xs" leftSection={<Play />}>
                  Actions
                </Button>
              </Menu.Target>
              <Menu.Dropdown miw={180}>
                {actions.map((action) => (
                  <Menu.Item key={action.Key} onClick={() => start(action, action.AlsoArchived ? records : active)}>
                    {action.Name}
                  </Menu.Item>
                ))}
              </Menu.Dropdown>
            </Menu>
          )}
        </section>
      )}
      {job && dialogOf(job)}
    </>
  );
}
