package views

import (
	"context"
	"errors"
	"strings"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/viewwire"
)

// A definition has up to MaxViews shared views, and as many for each user.
const (
	MaxViews      = 100
	MaxNameLength = 100
)

// The errors of a write.
var (
	ErrNoView    = fault.NotFound("views.notFound", "There is no such view.")
	ErrInvalid   = fault.Refused("views.invalid", "The view's name or query is not valid.")
	ErrNameTaken = fault.Conflict("views.nameTaken", "Another view has this name.").For("view_name_is_unique")
	ErrTooMany   = fault.Conflict("views.tooMany", "A definition has up to 100 shared views, and as many for each user. Delete one first.")
)

// row is a stored view. Its query is in the stored form.
type row struct {
	viewwire.ViewVersion
	definition *model.View
	query      []byte
}

func create(ctx context.Context, call *op.Call, tx *txn.Tx, req viewwire.SaveViewRequest) (none viewwire.ViewVersion, _ error) {
	definition, err := definitionOf(call)
	if err != nil {
		return none, err
	}
	return row{ID: uuid.Must(uuid.NewV7()), definition: definition, query: []byte("{}")}.save(ctx, call, tx, req)
}

func update(ctx context.Context, call *op.Call, tx *txn.Tx, req viewwire.SaveViewRequest) (none viewwire.ViewVersion, _ error) {
	r, err := lock(ctx, call, tx, req.RowVersion)
	if err != nil {
		return none, err
	}
	return r.save(ctx, call, tx, req)
}

func remove(ctx context.Context, call *op.Call, tx *txn.Tx, req viewwire.DeleteViewRequest) (none wire.None, _ error) {
	r, err := lock(ctx, call, tx, req.RowVersion)
	if err == nil {
		_, err = tx.DB().Exec(ctx, `DELETE FROM purlin.views WHERE id = $1`, r.ID)
	}
	return none, err
}

func mayWrite(call *op.Call, shared bool) error {
	if shared && !op.Configurators.Allows(call.Caller) {
		return op.ErrForbidden.Msgf("Only %s may share a view, or change one that is shared.", op.Configurators.Name)
	}
	return nil
}

// lock finds the view in the call's path, which the caller must be allowed to change.
func lock(ctx context.Context, call *op.Call, tx *txn.Tx, rowVersion string) (r row, err error) {
	if r.definition, err = definitionOf(call); err != nil {
		return r, err
	} else if r.ID, err = uuid.Parse(call.Param("id")); err != nil {
		return r, ErrNoView
	}
	var shared bool
	err = tx.DB().QueryRow(ctx, `
		SELECT version::text, owner_id = $4, query FROM purlin.views
		WHERE id = $1 AND definition_id = $2 AND owner_id IN ($3, $4) FOR UPDATE`,
		r.ID, r.definition.ID, call.Caller.ID, everyone).Scan(&r.RowVersion, &shared, &r.query)
	if errors.Is(err, pgx.ErrNoRows) {
		return r, ErrNoView
	} else if err != nil {
		return r, err
	} else if err = mayWrite(call, shared); err != nil {
		return r, err
	} else if stale := op.CheckRowVersion(rowVersion, r.RowVersion); stale != nil {
		return r, stale
	}
	return r, nil
}

// save answers with no more than the version, so that a replay has nothing to withhold.
func (r row) save(ctx context.Context, call *op.Call, tx *txn.Tx, req viewwire.SaveViewRequest) (none viewwire.ViewVersion, err error) {
	name, owner := strings.TrimSpace(req.Name), call.Caller.ID
	if err = mayWrite(call, req.Shared); err != nil {
		return none, err
	} else if name == "" || !value.IsLine(name, MaxNameLength) {
		return none, ErrInvalid.Msgf("A view's name is one line of 1 to %d characters.", MaxNameLength).At("Name")
	}
	if req.Shared {
		owner = everyone
	}
	if req.Query != nil {
		if r.query, err = (reader{call, r.definition}).store(*req.Query); err != nil {
			return none, err
		}
	}
	err = tx.DB().QueryRow(ctx, `
		INSERT INTO purlin.views AS v (id, definition_id, owner_id, name, key, version, query)
		SELECT $1, $2, $3, $4, $5, 1, $6
		WHERE (SELECT count(*) FROM purlin.views WHERE definition_id = $2 AND owner_id = $3 AND id <> $1) < $7
		ON CONFLICT (id) DO UPDATE SET owner_id = $3, name = $4, key = $5, version = v.version + 1, query = $6
		RETURNING version::text`, r.ID, r.definition.ID, owner, name, value.Fold(name), r.query, MaxViews).Scan(&r.RowVersion)
	if errors.Is(err, pgx.ErrNoRows) {
		return none, ErrTooMany
	}
	return r.ViewVersion, err
}
