package attachments

import (
	"cmp"
	"context"
	"errors"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/resource"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/sdk/wire/eventwire"
)

// A file is seen by who sees its owner and is in its audience, by who sees a field that uses it, and
// by its uploader until a save has used it.

func namedID(call *op.Call) uuid.UUID {
	id, _ := uuid.Parse(call.Param("id")) // Nothing has the zero id.
	return id
}

// visible returns a file that the caller may see, and its owner if they see it there.
func (m *Module) visible(ctx context.Context, call *op.Call, id uuid.UUID, evenDeleted bool) (*file, *eventwire.Resource, error) {
	f, err := findFile(ctx, m.pool, id, "")
	if err != nil {
		return nil, nil, err
	}
	owner, err := m.sees(ctx, call, nil, f, evenDeleted)
	return f, owner, err
}

// sees gives ErrNoFile unless the caller may see the file. It reads within tx, if there is one.
// evenDeleted lets those see a deleted attachment who could restore it.
func (m *Module) sees(ctx context.Context, call *op.Call, tx *txn.Tx, f *file, evenDeleted bool) (*eventwire.Resource, error) {
	if f.Owner.ID != uuid.Nil && f.Roles.Includes(call.Caller) && (f.DeletedAt == nil || evenDeleted) {
		need := resource.Need{Use: resource.Read, Unlocked: true, EvenClosed: true}
		if f.DeletedAt != nil {
			need.Use = resource.Attach
		}
		if owner, err := m.resources.Open(ctx, call, tx, f.Owner, need); err == nil {
			return &owner.Named, nil
		} else if fault.From(err) == nil {
			return nil, err
		}
	}
	if f.DraftOf != nil && (*f.DraftOf == call.Caller.ID || op.Administrators.Allows(call.Caller)) {
		return nil, nil //nolint:nilnil // It has no owner.
	}
	db := pg.Querier(m.pool)
	if tx != nil {
		db = tx.DB()
	}
	return nil, seesUse(ctx, call, db, f.ID)
}

// seesUse looks for a record that shows the caller the file in a field or, if that is past, in its history.
func seesUse(ctx context.Context, call *op.Call, db pg.Querier, id uuid.UUID) error {
	// DISTINCT would read every use of a file that many records share.
	rows, _ := db.Query(ctx, `
		WITH RECURSIVE used (context) AS (
			SELECT min(context) FROM purlin.file_uses WHERE file_id = $1
			UNION ALL SELECT (SELECT min(context) FROM purlin.file_uses WHERE file_id = $1 AND context > used.context) FROM used WHERE context IS NOT NULL)
		SELECT context FROM used WHERE context IS NOT NULL`, id)
	contexts, err := pgx.CollectRows(rows, pgx.RowTo[string])
	for _, contextID := range contexts {
		d := model.Part.In(call.Config).ByID(contextID)
		if d == nil {
			continue
		}
		args, found := pg.Args{id, d.ID, visibleFields(call, d)}, false
		sql := `SELECT EXISTS (SELECT FROM purlin.file_uses u JOIN ` + d.Table + ` r ON r.id = u.owner_id
			WHERE u.file_id = $1 AND u.context = $2 AND u.field_id = ANY($3) AND ` + d.AllowsSQL(call, entitywire.View, "r", &args) + `
			  AND (u.ended_at IS NULL OR ` + d.AllowsSQL(call, entitywire.ViewHistory, "r", &args) + `))`
		if err := db.QueryRow(ctx, sql, args...).Scan(&found); err != nil || found {
			return err
		}
	}
	return cmp.Or[error](err, ErrNoFile)
}

// visibleFields lists the ids of the fields whose files the caller may see.
func visibleFields(call *op.Call, d *model.Definition) (ids []string) {
	view := d.Own().For(call.Caller)
	for _, f := range d.Everything {
		if holdsFiles(f) && view.Sees(f) {
			ids = append(ids, f.ID)
		}
	}
	return ids
}

// lock admits the caller to a change of an owner's attachment, and locks both.
func (m *Module) lock(ctx context.Context, call *op.Call, tx *txn.Tx, id uuid.UUID, use resource.Use) (*file, resource.Opened, error) {
	seen, err := findFile(ctx, tx.DB(), id, "")
	if err != nil || !seen.Roles.Includes(call.Caller) {
		return nil, resource.Opened{}, cmp.Or[error](err, ErrNoFile)
	}
	owner, err := m.resources.Open(ctx, call, tx, seen.Owner, resource.Need{Use: use})
	if errors.Is(err, resource.ErrNoOwner) || errors.Is(err, op.ErrForbidden) && seen.DeletedAt != nil {
		return nil, owner, ErrNoFile
	} else if err != nil {
		return nil, owner, err
	}
	f, err := findFile(ctx, tx.DB(), id, "FOR NO KEY UPDATE")
	if err == nil && f.Version != seen.Version { // It may have moved, or been hidden. The call starts again.
		err = config.ErrStale
	}
	return f, owner, err
}
