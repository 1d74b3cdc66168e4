// Package views owns the lists of records that people save under a name, for themselves or for
// everyone. It reads definitions, and never a record.
package views

import (
	"context"
	"net/http"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/resource"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/sdk/wire/viewwire"
)

const maxBody = 64 << 10

// everyone is the owner of a shared view.
const everyone = ""

// Module is the host's saved views.
type Module struct{ pool *pgxpool.Pool }

// New makes the module, and has it told of the definitions that are gone for good.
func New(pool *pgxpool.Pool, resources *resource.Registry) *Module {
	m := &Module{pool}
	resources.Dependents = append(resources.Dependents, m)
	return m
}

// Operations lists the module's operations.
func (m *Module) Operations() []*op.Operation {
	spec := func(name, method, path, summary string, errors ...*fault.Code) op.Spec {
		return op.Spec{
			Name: name, Method: method, Path: "entity/{key}/views" + path, Summary: summary, Access: op.SignedIn, MaxBody: maxBody,
			Errors: append(errors, model.ErrNoDefinition),
		}
	}
	return []*op.Operation{
		op.Read(spec("views.list", http.MethodGet, "", "List the shared views that you can use, and your own"), m.list),
		op.Transactional(spec("views.create", http.MethodPost, "", "Save a view", ErrInvalid, ErrNameTaken, ErrTooMany), create),
		op.Transactional(spec("views.update", http.MethodPut, "/{id}", "Change a view", ErrNoView, ErrInvalid, ErrNameTaken, ErrTooMany), update),
		op.Transactional(spec("views.delete", http.MethodDelete, "/{id}", "Delete a view", ErrNoView), remove),
	}
}

// definitionOf returns the definition in the call's path, if the caller may view any of its records.
func definitionOf(call *op.Call) (*model.View, error) {
	definition, problem := model.ViewInPath(call)
	if problem != nil {
		return nil, problem
	} else if !definition.Grants(call, entitywire.View) {
		return nil, definition.Forbidden(entitywire.View)
	}
	call.ReliesOn(definition.ID)
	return definition.Today(), nil
}

func (m *Module) list(ctx context.Context, call *op.Call, _ wire.None) (page wire.Page[viewwire.SavedView], _ error) {
	definition, err := definitionOf(call)
	if err != nil {
		return page, err
	}
	rows, _ := m.pool.Query(ctx, `
		SELECT id, version::text, name, owner_id = $3, query FROM purlin.views
		WHERE definition_id = $1 AND owner_id IN ($2, $3) ORDER BY owner_id, key`, definition.ID, call.Caller.ID, everyone)
	var view viewwire.SavedView
	var stored []byte
	_, err = pgx.ForEachRow(rows, []any{&view.ID, &view.RowVersion, &view.Name, &view.Shared, &stored}, func() (err error) {
		view.Query, view.Outdated, err = reader{call, definition}.open(stored)
		// Without its filter a view would list the wrong records, and its name may tell of a hidden field.
		if !view.Outdated || !view.Shared || op.Configurators.Allows(call.Caller) {
			page.Items = append(page.Items, view)
		}
		return err
	})
	return page, err
}

// Deleted implements resource.Dependent.
func (*Module) Deleted(*pgx.Batch, string, *pg.Array, time.Time) {}

// Merged implements resource.Dependent.
func (*Module) Merged(context.Context, *op.Call, *txn.Tx, resource.Merge) error { return nil }

// Purged implements resource.Dependent.
func (*Module) Purged(ctx context.Context, db pg.Querier, contextID, fieldID string, _ time.Time) (err error) {
	if fieldID == "" {
		_, err = db.Exec(ctx, `DELETE FROM purlin.views WHERE definition_id = $1`, contextID)
	}
	return err
}
