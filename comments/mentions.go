package comments

import (
	"context"
	"slices"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/resource"
	"github.com/purlin/purlin/principals"
	"github.com/purlin/purlin/sdk/wire/eventwire"
)

// WarnNotTold lets an author know that a mention will reach nobody.
var WarnNotTold = fault.Warning("comments.mention.notTold", "A mentioned user cannot see the comment, so there is no event for them.")

// tellMentioned logs an event for each user who is newly mentioned, or newly let into a note that
// mentions them. Whatever acts on it will show them the comment, so they must be able to see it.
func (c *change) tellMentioned(ctx context.Context, old, next *comment) error {
	var ids []string
	for _, r := range next.Relations {
		if r.UserID != "" && (!old.mentions(r.UserID) || !slices.Equal(old.roles, next.roles)) {
			ids = append(ids, r.UserID)
		}
	}
	if ids == nil || c.from != nil && !c.from.Announce {
		return nil
	}
	users, err := principals.Callers(ctx, c.db, ids)
	if err != nil {
		return err
	}
	told := map[string]bool{}
	for _, user := range users {
		if next.roles.Includes(user) && (!old.mentions(user.ID) || !old.roles.Includes(user)) {
			theirs := &op.Call{Caller: user, Config: c.call.Config, Now: c.call.Now}
			c.resources.QueueVisible(c.tx.Batch, theirs, []resource.Ref{next.owner}, func(resource.Ref, eventwire.Resource) { told[user.ID] = true })
		}
	}
	if err := c.tx.Flush(ctx); err != nil {
		return err
	}
	for _, id := range slices.Compact(ids) {
		if told[id] {
			data := next.event()
			data.UserID = id
			c.tx.Log(c.from.Mark(mentioned.Entry(c.call, next.owner, next.roles, data, nil), false))
		} else if !old.mentions(id) {
			c.warnings = append(c.warnings, WarnNotTold.New().With("UserId", id))
		}
	}
	return nil
}
