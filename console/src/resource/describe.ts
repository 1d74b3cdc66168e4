import { Archive, ArchiveRestore, CircleDot, Link2, MessageSquare, Paperclip, Pencil, Plus, Tag, Users } from "lucide-react";
import { humanize } from "@/format/labels";

const phrases: Record<string, string> = {
  "record.Create": "created the record",
  "record.Update": "changed the record",
  "record.Archive": "archived the record",
  "record.Restore": "restored the record",
  "record.Enter": "changed who may see it",
  "responsibility.Replace": "set",
  "comment.Add": "commented",
  "comment.Update": "edited a comment",
  "comment.Delete": "deleted a comment",
  "comment.Restore": "restored a comment",
  "comment.MoveOut": "moved a comment away",
  "comment.MoveIn": "moved a comment here",
  "attachment.Add": "attached",
  "attachment.Update": "changed the file",
  "attachment.Delete": "deleted the file",
  "attachment.Restore": "restored the file",
  "attachment.MoveOut": "moved a file away",
  "attachment.MoveIn": "moved here the file",
  "tag.Add": "added the tag",
  "tag.Update": "respelled the tag",
  "tag.Delete": "removed the tag",
  "boardItem.Add": "added the item",
  "boardItem.Import": "imported the item",
  "boardItem.Update": "changed the item",
  "boardItem.Move": "moved the item",
  "boardItem.Close": "closed the item",
  "boardItem.Reopen": "reopened the item",
  "boardItem.Reorder": "reordered the item",
  "boardItem.AssignCycle": "changed the item's cycle",
  "boardItem.Remove": "removed the item from the board",
  "link.Add": "added the link",
  "link.Delete": "removed the link",
  "board.ContextChanged": "changed its item on the board",
  "task.Create": "created the task",
};

const icons: Record<string, typeof Plus> = {
  "record.Create": Plus,
  "record.Archive": Archive,
  "record.Restore": ArchiveRestore,
  "boardItem.Add": Plus,
  "task.Create": Plus,
  record: Pencil,
  responsibility: Users,
  comment: MessageSquare,
  attachment: Paperclip,
  tag: Tag,
  link: Link2,
};

/** The words that follow the actor's name for a type of event, and its icon. */
export function describe(type: string) {
  const [kind = "", name = ""] = type.split(".");
  return {
    phrase: phrases[type] ?? (kind === "task" ? `· ${humanize(name)}` : `published ${type}`),
    builtIn: Object.hasOwn(phrases, type),
    Icon: icons[type] ?? icons[kind] ?? CircleDot,
  };
}
