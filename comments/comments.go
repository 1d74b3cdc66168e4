// Package comments owns what people write about resources, and each resource's activity. It knows
// their owners only through internal/resource.
package comments

import (
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/purlin/purlin/events"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/resource"
)

// ErrNoComment reports a comment that is absent or not visible. The two must look the same.
var ErrNoComment = fault.NotFound("comments.notFound", "There is no such comment, or you may not see it.")

// Module is the host's comments.
type Module struct {
	pool      *pgxpool.Pool
	resources *resource.Registry
	events    *events.Module
}

// New makes the module, and has it told of the resources that are deleted.
func New(pool *pgxpool.Pool, resources *resource.Registry, feed *events.Module) *Module {
	m := &Module{pool: pool, resources: resources, events: feed}
	resources.Dependents = append(resources.Dependents, m)
	return m
}

// Operations lists the module's operations.
func (m *Module) Operations() []*op.Operation {
	const one = "comments/{id}"
	type codes = []*fault.Code
	paging := codes{resource.ErrNoOwner, op.ErrBadLimit, op.ErrBadCursor}
	content := codes{ErrBadText, ErrBadQuote, ErrBadRelation, resource.ErrBadAudience, WarnNotTold}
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

// dropSQL removes the comments that meet a condition, at the time $1. One that a reconciliation has
// named leaves a tombstone, since its binding must lead somewhere.
func dropSQL(condition string) string {
	const reserved = `EXISTS (SELECT FROM purlin.comment_identities i WHERE i.id = c.id OFFSET 0)`
	return `
		WITH dropped AS (DELETE FROM purlin.comments c WHERE ` + condition + ` AND NOT ` + reserved + `)
		UPDATE purlin.comments c
		SET version = version + 1, deleted_at = $1, markdown = '', excerpt = '', quoted_id = '', relations = '[]', file_ids = '{}'
		WHERE ` + condition + ` AND deleted_at IS NULL AND ` + reserved
}

// Deleted implements resource.Dependent.
func (m *Module) Deleted(batch *pgx.Batch, contextID string, ids *pg.Array, now time.Time) {
	batch.Queue(dropSQL(`owner_id = ANY($2) AND context = $3`), now, ids, contextID)
}

// Purged implements resource.Dependent.
func (m *Module) Purged(ctx context.Context, db pg.Querier, contextID, fieldID string, now time.Time) (err error) {
	if fieldID == "" {
		_, err = db.Exec(ctx, dropSQL(`context = $2`), now, contextID)
	}
	return err
}
