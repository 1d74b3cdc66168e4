// Package resource is how comments, files and tags attach to the things of other modules, such as
// records. The module that owns a resource answers for access to it, and knows nothing of what attaches.
package resource

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire/eventwire"
)

// ErrNoOwner reports a resource that is absent or not visible. The two must look the same.
var ErrNoOwner = fault.NotFound("resources.notFound", "There is no such owner, or you may not see it. An owner has a Kind such as EntityInstance, a Context such as a definition's key, and an Id.")

// Ref names a resource as it is stored. Its Context is an id, such as that of a record's definition.
type Ref struct {
	Context string
	ID      uuid.UUID
}

// Use is what a call does with a resource.
type Use string

// The uses. Each but Read is an operation that invariants can guard.
const (
	Read    Use = "Read"
	Comment Use = "Comment"
	Attach  Use = "Attach"
	Detach  Use = "Detach"
	Tag     Use = "Tag"
)

// Need is what a call asks of a resource.
type Need struct {
	Use Use
	// EvenClosed lets an import add to a resource that takes no more changes, such as an archived record.
	EvenClosed bool
	// Unlocked only looks: it takes no lock, and asks no invariant.
	Unlocked bool
}

// Opened is a resource that the caller may use as they asked.
type Opened struct {
	Ref
	// Named is the resource as the caller knows it.
	Named eventwire.Resource
	// History is set if the caller may see its past, and Tagged if it takes tags.
	History, Tagged bool
	// Number is its place among the resources of its context, which never changes. It is known only within a tx.
	Number int64
}

// Owner is a module that has resources.
type Owner interface {
	// Kind is that of its resources, as callers name it.
	Kind() string
	// Context returns the id of the context that a caller names by its key, or "".
	Context(call *op.Call, key string) string
	// Has reports whether a context is one of its own.
	Has(call *op.Call, contextID string) bool
	// Open admits the caller, or gives ErrNoOwner or why not. With a tx, the resource stays as it is
	// until that ends, and others who open it wait. Only Read, and a need that is Unlocked, can do without one.
	Open(ctx context.Context, call *op.Call, tx *txn.Tx, ref Ref, need Need) (Opened, error)
	// Scope returns the resources that the caller may see, or nil if they can see none.
	Scope(call *op.Call, contextID string) *Scope
}

// Dependent is a module that attaches things to resources.
type Dependent interface {
	// Deleted joins the transaction that deletes resources.
	Deleted(batch *pgx.Batch, contextID string, ids *pg.Array, now time.Time)
	// Merged joins the transaction of a merge that is accepted, and can still refuse it.
	Merged(ctx context.Context, call *op.Call, tx *txn.Tx, merge Merge) error
	// Purged is called once a removed field, or with "" a whole context, can no longer be restored.
	// After a failure it is called again.
	Purged(ctx context.Context, db pg.Querier, contextID, fieldID string, now time.Time) error
}

// Registry knows every owner and dependent. It is filled before the host serves.
type Registry struct {
	Owners     []Owner
	Dependents []Dependent
}

// Resolve returns the stored name of a resource that a request names. With no kind, that is a record. It does not look whether it exists.
func (r *Registry) Resolve(call *op.Call, named eventwire.Resource) (Ref, error) {
	for _, owner := range r.Owners {
		if id := owner.Context(call, named.Context); id != "" && owner.Kind() == cmp.Or(named.Kind, eventwire.EntityInstance) {
			return Ref{id, named.ID}, nil
		}
	}
	return Ref{}, ErrNoOwner
}

// Open is that of the resource's owner.
func (r *Registry) Open(ctx context.Context, call *op.Call, tx *txn.Tx, ref Ref, need Need) (Opened, error) {
	for _, owner := range r.Owners {
		if owner.Has(call, ref.Context) {
			return owner.Open(ctx, call, tx, ref, need)
		}
	}
	return Opened{}, ErrNoOwner
}

// OpenNamed is Resolve and then Open.
func (r *Registry) OpenNamed(ctx context.Context, call *op.Call, tx *txn.Tx, named eventwire.Resource, need Need) (Opened, error) {
	ref, err := r.Resolve(call, named)
	if err != nil {
		return Opened{}, err
	}
	return r.Open(ctx, call, tx, ref, need)
}

// Deleted implements Dependent for them all.
func (r *Registry) Deleted(batch *pgx.Batch, contextID string, ids *pg.Array, now time.Time) {
	batch.Queue(`DELETE FROM purlin.resource_texts WHERE owner_id = ANY($1) AND context = $2`, ids, contextID)
	for _, dependent := range r.Dependents {
		dependent.Deleted(batch, contextID, ids, now)
	}
}

// Purged implements Dependent for them all.
func (r *Registry) Purged(ctx context.Context, db pg.Querier, contextID, fieldID string, now time.Time) error {
	_, err := db.Exec(ctx, `DELETE FROM purlin.resource_texts WHERE context = $1 AND $2 IN ('', kind)`, contextID, fieldID)
	for _, dependent := range r.Dependents {
		err = errors.Join(err, dependent.Purged(ctx, db, contextID, fieldID, now))
	}
	return err
}
