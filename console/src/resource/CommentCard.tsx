import { ActionIcon, Alert, Anchor, Badge, Group, Menu, Stack, Text } from "@mantine/core";
import { AtSign, Ellipsis, Pencil, Reply, Trash2 } from "lucide-react";
import { useState } from "react";
import { Link } from "react-router";
import { call } from "@/api";
import { useFormat, useSession } from "@/auth/session";
import { RecordLink } from "@/fields";
import { resourcePath } from "@/paths";
import { PrincipalName, UserName } from "@/people/PrincipalName";
import { confirm } from "@/ui/confirm";
import { Markdown } from "@/ui/Markdown";
import { Moment } from "@/ui/Moment";
import { Audience } from "./Audience";
import { CommentEditor, type Setting } from "./CommentEditor";
import { type Comment, contentOf, draftOf, useDraft } from "./draft";
import { FileLink } from "./FileLink";
import classes from "./resource.module.css";

interface CommentCardProps {
  comment: Comment;
  setting: Setting;
  mayComment: boolean;
  onReply: () => void;
}

export function CommentCard({ comment, setting, mayComment, onReply }: CommentCardProps) {
  const { me, isAdmin } = useSession();
  const format = useFormat();
  const { Id: id, RowVersion } = comment;
  const [draft, setDraft, editing] = useDraft(id, draftOf(comment));
  const [begunAt, setBegunAt] = useState(RowVersion);
  const mine = isAdmin || comment.CreatedBy === me.Id;

  if (comment.DeletedAt)
    return (
      <Text component="li" size="xs" c="dimmed" px="sm">
        <PrincipalName kind="users" id={comment.DeletedBy ?? "system"} /> deleted a comment · <Moment at={comment.DeletedAt} />
      </Text>
    );

  function edit() {
    setBegunAt(RowVersion);
    setDraft((was) => was);
  }
  async function save() {
    await call("comments.update", {
      id,
      body: { RowVersion, ...contentOf(draft), QuotedId: draft.quote?.Id ?? (comment.Quote ? "" : undefined) },
    });
    setDraft(undefined);
  }
  const remove = () =>
    confirm({
      title: "Delete this comment?",
      message: "This cannot be undone. Its files stay among the attachments.",
      action: "Delete",
      danger: true,
      run: () => call("comments.delete", { id, body: { RowVersion } }),
    });

  return (
    <li className={classes.card} data-internal={comment.Roles?.length ? true : undefined}>
      <Group gap="xs" wrap="nowrap" mb={4} mih={28}>
        <Group gap="2px 8px" flex={1} miw={0}>
          <Text span fw={500} miw={0}>
            <UserName id={comment.CreatedBy} />
          </Text>
          <Text span size="xs" c="dimmed">
            <Moment at={comment.CreatedAt} />
            {comment.EditedAt && <span title={format.instant(comment.EditedAt)}> · edited</span>}
          </Text>
          <Audience roles={comment.Roles} />
        </Group>
        {mayComment && !editing && (
          <Menu returnFocus={false}>
            <Menu.Target>
              <ActionIcon aria-label="Comment actions">
                <Ellipsis />
              </ActionIcon>
            </Menu.Target>
            <Menu.Dropdown>
              <Menu.Item leftSection={<Reply />} onClick={onReply}>
                Reply
              </Menu.Item>
              {mine && (
                <>
                  <Menu.Item leftSection={<Pencil />} onClick={edit}>
                    Edit
                  </Menu.Item>
                  <Menu.Item leftSection={<Trash2 />} color="red" onClick={() => void remove()}>
                    Delete
                  </Menu.Item>
                </>
              )}
            </Menu.Dropdown>
          </Menu>
        )}
      </Group>
      {editing ? (
        <Stack gap="xs">
          {begunAt !== RowVersion && (
            <Alert color="yellow" title="It was changed meanwhile. Saving replaces this:">
              <Content comment={comment} />
            </Alert>
          )}
          <CommentEditor
            label="Comment"
            action="Save comment"
            setting={setting}
            draft={draft}
            onChange={setDraft}
            onSave={save}
            onCancel={() => setDraft(undefined)}
          />
        </Stack>
      ) : (
        <Content comment={comment} />
      )}
    </li>
  );
}

function Content({ comment: { Quote, Text: text, Files = [], Relations = [] } }: { comment: Comment }) {
  return (
    <Stack gap="xs">
      {Quote && (
        <blockquote className={classes.quote}>
          <PrincipalName kind="users" id={Quote.CreatedBy} />: {Quote.Deleted ? "(deleted)" : Quote.Excerpt}
        </blockquote>
      )}
      {text && <Markdown>{text}</Markdown>}
      {Files.map((file) => (
        <FileLink key={file.Id} file={file} />
      ))}
      {Relations.length > 0 && (
        <Group gap={6}>
          {Relations.map(({ UserId, Resource, Label }, place) => (
            <Badge key={place} leftSection={UserId && <AtSign size={11} />}>
              {Label && `${Label}: `}
              {UserId ? (
                <PrincipalName kind="users" id={UserId} />
              ) : Resource?.Kind === "EntityInstance" ? (
                <RecordLink entity={Resource.Context} id={Resource.Id} />
              ) : Resource ? (
                <Anchor component={Link} to={resourcePath(Resource)}>
                  {Resource.Kind === "Task" ? "A task" : "A board item"}
                </Anchor>
              ) : (
                "Another comment"
              )}
            </Badge>
          ))}
        </Group>
      )}
    </Stack>
  );
}
