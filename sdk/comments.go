package sdk

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"

	"github.com/google/uuid"

	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/commentwire"
	"github.com/purlin/purlin/sdk/wire/eventwire"
	"github.com/purlin/purlin/sdk/wire/resourcewire"
)

// Comments is the handle of the comments of every resource. A hook cannot make its calls.
var Comments CommentAPI

// The events about comments, for [OnEvent]. They hold ids, and [CommentAPI.Get] gives the text.
var (
	CommentAdded     = EventType[commentwire.Event]{Name: commentwire.Added, Version: 1}
	CommentUpdated   = EventType[commentwire.Event]{Name: commentwire.Updated, Version: 1}
	CommentDeleted   = EventType[commentwire.Event]{Name: commentwire.Deleted, Version: 1}
	CommentRestored  = EventType[commentwire.Event]{Name: commentwire.Restored, Version: 1}
	CommentMovedOut  = EventType[commentwire.Event]{Name: commentwire.MovedOut, Version: 1}
	CommentMovedIn   = EventType[commentwire.Event]{Name: commentwire.MovedIn, Version: 1}
	CommentMentioned = EventType[commentwire.Event]{Name: commentwire.Mentioned, Version: 1}
)

const commentsPath = "comments"

// CommentAPI is the type of [Comments].
type CommentAPI struct{}

// Create adds a comment.
func (CommentAPI) Create(ctx context.Context, request commentwire.CreateRequest) (commentwire.Comment, error) {
	return ask[commentwire.Comment](ctx, http.MethodPost, commentsPath, request)
}

// Get returns a comment. It fails with comments.notFound if that is deleted, or hidden from the caller.
func (CommentAPI) Get(ctx context.Context, id string) (commentwire.Comment, error) {
	return ask[commentwire.Comment](ctx, http.MethodGet, below(commentsPath, id), nil)
}

// List returns a page of a resource's comments. It fills in the request's owner.
func (CommentAPI) List(ctx context.Context, owner eventwire.Resource, request commentwire.ListRequest) (wire.Page[commentwire.Comment], error) {
	request.Owner = resourcewire.OwnerOf(owner)
	return list[commentwire.Comment](ctx, commentsPath, request)
}

// Count returns how many comments the caller may see on each of the resources that they may see.
func (CommentAPI) Count(ctx context.Context, owners resourcewire.Owners) (map[uuid.UUID]int64, error) {
	page, err := ask[wire.Page[commentwire.Count]](ctx, http.MethodPost, commentsPath+"/count", owners)
	counts := make(map[uuid.UUID]int64, len(page.Items))
	for _, item := range page.Items {
		counts[item.OwnerID] = item.Count
	}
	return counts, err
}

// Update changes the members that are not nil. An empty list clears its member.
func (CommentAPI) Update(ctx context.Context, id string, change commentwire.UpdateRequest) (commentwire.Comment, error) {
	return ask[commentwire.Comment](ctx, http.MethodPatch, below(commentsPath, id), change)
}

// Delete deletes a comment that was read, unless it has been changed or moved since.
func (CommentAPI) Delete(ctx context.Context, read commentwire.Comment) error {
	return Call(ctx, http.MethodDelete, below(commentsPath, read.ID), commentwire.DeleteRequest{RowVersion: read.RowVersion, Owner: read.Owner}, nil)
}

// Upsert imports a comment under an id of the caller's choice. Like Reassign and Reconcile, it is for administrators and the system.
func (CommentAPI) Upsert(ctx context.Context, id string, request commentwire.UpsertRequest) (commentwire.Comment, error) {
	return ask[commentwire.Comment](ctx, http.MethodPut, below(commentsPath, id), request)
}

// Reassign moves a comment that was read to another owner, unless it has been changed or moved since.
func (CommentAPI) Reassign(ctx context.Context, read commentwire.Comment, target eventwire.Resource) (commentwire.Reassigned, error) {
	request := commentwire.ReassignRequest{RowVersion: read.RowVersion, Source: read.Owner, Target: target}
	return ask[commentwire.Reassigned](ctx, http.MethodPost, below(commentsPath, read.ID, "reassign"), request)
}

// Reconcile imports a comment that may have changed its owner in its source. Keep the result's EffectiveID.
func (CommentAPI) Reconcile(ctx context.Context, request commentwire.ReconcileRequest) (commentwire.Reconciled, error) {
	return ask[commentwire.Reconciled](ctx, http.MethodPost, commentsPath+"/reconcile", request)
}

// SourceIDs returns the primary and the fallback id for the comment that a source system knows by an id.
// They are the same in every release, and a rename of the owner's definition does not change them.
func (CommentAPI) SourceIDs(system, id string, owner eventwire.Resource) (primary, fallback string) {
	primary = fmt.Sprintf("src-%.16x", sha256.Sum256(fmt.Appendf(nil, "%d:%s%s", len(system), system, id)))
	return primary, primary + "@" + owner.ID.String()
}

// Activity returns a page of what has happened to a resource, newest first. It fills in the request's owner.
func Activity(ctx context.Context, owner eventwire.Resource, request commentwire.ActivityRequest) (wire.Page[commentwire.Activity], error) {
	request.Owner = resourcewire.OwnerOf(owner)
	return list[commentwire.Activity](ctx, "activity", request)
}
