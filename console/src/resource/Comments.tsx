import { Stack } from "@mantine/core";
import { MessageSquare } from "lucide-react";
import { call, useLive, usePages } from "@/api";
import { EmptyState } from "@/ui/EmptyState";
import { Loaded } from "@/ui/Loading";
import { CommentCard } from "./CommentCard";
import { CommentEditor } from "./CommentEditor";
import { contentOf, useDraft } from "./draft";
import { More } from "./More";
import { type OwnerProps, ownerQuery, useMay } from "./owner";
import classes from "./resource.module.css";

/** The conversation about a record, a board item or a task. */
export const Comments = (props: OwnerProps) => <Thread key={props.owner.Id} {...props} />;

function Thread({ owner, readOnly }: OwnerProps) {
  const may = useMay({ owner, readOnly });
  const list = usePages("comments.list", { ...ownerQuery(owner), NewestFirst: true, WithDeleted: true, Limit: 30 });
  useLive({ types: ["comment", "attachment"], id: owner.Id }, ["comments"]);
  const [draft, setDraft] = useDraft(owner.Id);
  const people = [...new Set(list.items.flatMap(({ CreatedBy }) => CreatedBy ?? []))];
  const setting = { owner, people, mayAttach: may("Attach") };

  async function add() {
    await call("comments.create", { body: { Owner: owner, ...contentOf(draft) } });
    setDraft(undefined);
  }

  return (
    <Loaded query={list}>
      {() => (
        <Stack gap="sm">
          <More list={list}>Show earlier comments</More>
          {list.items.length > 0 && (
            <Stack component="ol" aria-label="Comments" gap="sm" className={classes.list}>
              {list.items.toReversed().map((comment) => (
                <CommentCard
                  key={comment.Id}
                  comment={comment}
                  setting={setting}
                  mayComment={may("Comment")}
                  // An answer to an internal note is one too.
                  onReply={() =>
                    setDraft((was) => ({
                      ...was,
                      roles: comment.Roles?.length ? comment.Roles : was.roles,
                      quote: { Id: comment.Id, CreatedBy: comment.CreatedBy ?? "", Excerpt: comment.Excerpt ?? "" },
                    }))
                  }
                />
              ))}
            </Stack>
          )}
          {may("Comment") ? (
            <CommentEditor label="New comment" action="Comment" setting={setting} draft={draft} onChange={setDraft} onSave={add} />
          ) : (
            list.items.length === 0 && <EmptyState icon={MessageSquare} title="No comments" />
          )}
        </Stack>
      )}
    </Loaded>
  );
}
