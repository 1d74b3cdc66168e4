// Package tags owns the names that people put on resources. It knows their owners only through
// internal/resource, where the SQL by which an owner filters by tag is too.
package tags

import (
	"context"
	"net/http"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/resource"
)

// ErrDisabled reports an owner that takes no tags.
var ErrDisabled = fault.Conflict("tags.disabled", "Tags are not switched on for this owner. A definition needs Tags: true.")

// Module is the host's tags.
type Module struct {
	pool      *pgxpool.Pool
	resources *resource.Registry
}

// New makes the module, and has it told of the resources that are merged or deleted.
func New(pool *pgxpool.Pool, resources *resource.Registry) *Module {
	m := &Module{pool: pool, resources: resources}
	resources.Dependents = append(resources.Dependents, m)
	return m
}

// Operations lists the module's operations.
func (m *Module) Operations() []*op.Operation {
	spec := func(name, method, path, summary string, errors ...*fault.Code) op.Spec {
		return op.Spec{
			Name: name, Method: method, Path: path, Summary: summary, Access: op.SignedIn,
			Errors: append([]*fault.Code{resource.ErrNoOwner, ErrDisabled}, errors...),
		}
	}
	changing := []*fault.Code{ErrInvalid, ErrTooMany, ErrNoSourceCreator, resource.ErrBadSourceTime}
	return []*op.Operation{
		op.Read(spec("tags.list", http.MethodGet, "tags", "List the tags of a resource"), m.list),
		op.Read(spec("tags.query", http.MethodPost, "tags/query", "List the tags of those of some resources that you may see", resource.ErrManyOwners), m.query),
		op.Read(spec("tags.suggest", http.MethodGet, "tags/suggestions", "List the names in use on the resources that you may see", op.ErrBadLimit), m.suggest),
		op.Batched(spec("tags.replace", http.MethodPut, "tags", "Replace the tags of a resource, or those of a managed set", changing...), m.replace),
		op.Batched(spec("tags.add", http.MethodPost, "tags", "Give a resource the tags that it lacks", changing...), m.add),
	}
}

// Deleted implements resource.Dependent.
func (m *Module) Deleted(batch *pgx.Batch, contextID string, ids *pg.Array, _ time.Time) {
	batch.Queue(`DELETE FROM purlin.tags WHERE owner_id = ANY($1) AND `+ofContext("$2"), ids, contextID)
}

// Purged implements resource.Dependent.
func (m *Module) Purged(ctx context.Context, db pg.Querier, contextID, fieldID string, _ time.Time) (err error) {
	if fieldID == "" {
		_, err = db.Exec(ctx, `DELETE FROM purlin.tags WHERE context = $1`, contextID)
	}
	return err
}

// ofContext tests the context in a way that no index answers. A plan made while the table was
// empty could otherwise read all of a context's tags to find those of one owner.
func ofContext(id string) string { return `(context = ` + id + `) IS TRUE` }
