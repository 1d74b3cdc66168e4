// Package comments owns what people write about resources, and each resource's activity. It knows
// their owners only through internal/resource.
package comments

import (
	"net/http"
	"slices"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/purlin/purlin/attachments"
	"github.com/purlin/purlin/events"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/resource"
)

// ErrNoComment reports a comment that is absent or not visible. The two must look the same.
var ErrNoComment = fault.NotFound("comments.notFound", "There is no such comment, or you may not see it.")

// Module is the host's comments.
type Module struct {
	pool        *pgxpool.Pool
	resources   *resource.Registry
	events      *events.Module
	attachments *attachments.Module
}

// New makes the module, and has it told of the resources that are merged or deleted.
func New(pool *pgxpool.Pool, resources *resource.Registry, feed *events.Module, files *attachments.Module) *Module {
	m := &Module{pool: pool, resources: resources, events: feed, attachments: files}
	resources.Dependents = append(resources.Dependents, m)
	return m
}

// Operations lists the module's operations.
func (m *Module) Operations() []*op.Operation {
	const one = "comments/{id}"
	type codes = []*fault.Code
	paging := codes{resource.ErrNoOwner, op.ErrBadLimit, op.ErrBadCursor}
	content := codes{ErrBadText, ErrBadQuote, ErrBadRelation, ErrBadFile, resource.ErrBadAudience, attachments.ErrOtherAudience, attachments.ErrInUse, WarnNotTold, WarnRestricted}
	versioned := codes{ErrNoComment, ErrDeleted, op.ErrRowVersionRequired, op.ErrStaleRowVersion}
	imported := slices.Concat(content, codes{resource.ErrNoOwner, ErrBadID, ErrNoSourceCreator, resource.ErrBadSourceTime})
	spec := func(access op.Access, name, method, path, summary string, errors ...codes) op.Spec {
		return op.Spec{Name: name, Method: method, Path: path, Summary: summary, Access: access, Errors: slices.Concat(errors...)}
	}
	return []*op.Operation{
		op.Read(spec(op.SignedIn, "comments.list", http.MethodGet, "comments", "List the comments of a resource", paging), m.list),
		op.Read(spec(op.SignedIn, "comments.get", http.MethodGet, one, "Get a comment", codes{ErrNoComment}), m.get),
		op.Read(spec(op.SignedIn, "comments.count", http.MethodPost, "comments/count", "Count the comments of those of some resources that you may see",
			codes{resource.ErrNoOwner, resource.ErrManyOwners}), m.count),
		op.Batched(spec(op.SignedIn, "comments.create", http.MethodPost, "comments", "Add a comment to a resource", content, codes{resource.ErrNoOwner}), m.create),
		op.Batched(spec(op.SignedIn, "comments.update", http.MethodPatch, one, "Edit a comment", versioned, content, codes{ErrNotAuthor}), m.update),
		op.Batched(spec(op.SignedIn, "comments.delete", http.MethodDelete, one, "Delete a comment, and leave its tombstone",
			versioned, codes{ErrNotAuthor, ErrOtherOwner}), m.delete),
		op.Batched(spec(op.Administrators, "comments.upsert", http.MethodPut, one, "Import a comment under its own id, author and time",
			imported, codes{ErrOtherOwner, ErrReserved}), m.upsert),
		op.Batched(spec(op.Administrators, "comments.reassign", http.MethodPost, one+"/reassign", "Move a comment to another owner",
			versioned, codes{resource.ErrNoOwner, ErrOtherOwner, ErrSameOwner, ErrReserved}), m.reassign),
		op.Batched(spec(op.Administrators, "comments.reconcile", http.MethodPost, "comments/reconcile", "Import a comment that may have changed its owner",
			imported, codes{ErrCandidateConflict, ErrAmbiguous, ErrBadBinding}), m.reconcile),
		op.Read(spec(op.SignedIn, "activity.list", http.MethodGet, "activity", "List what has happened to a resource, newest first", paging), m.activity),
	}
}
