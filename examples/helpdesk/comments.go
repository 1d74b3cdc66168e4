package main

import (
	"context"

	"workspace/schema"

	"github.com/purlin/purlin/sdk"
	"github.com/purlin/purlin/sdk/wire/commentwire"
)

// markAnswered tags a ticket while the last word in public is its requester's, so that agents can filter for those.
func markAnswered(ctx context.Context, event sdk.Event[commentwire.Event]) error {
	comment, err := sdk.Comments.Get(ctx, event.Data.CommentID)
	if sdk.HasCode(err, "comments.notFound") {
		return nil // It has been deleted since.
	} else if err != nil || comment.Owner.Context != "ticket" || len(comment.Roles) > 0 {
		return err
	}
	ticket, err := schema.TicketEntity.Get(ctx, comment.Owner.ID)
	if err != nil || ticket.ArchivedAt != nil {
		return err
	}
	if comment.CreatedBy == ticket.CreatedBy {
		_, err = sdk.Tags.Add(ctx, comment.Owner, "needs reply")
	} else {
		_, err = sdk.Tags.Remove(ctx, comment.Owner, "needs reply")
	}
	return err
}
