package tags

import (
	"cmp"
	"context"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype/zeronull"

	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/resource"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/resourcewire"
	"github.com/purlin/purlin/sdk/wire/tagwire"
)

func read(ctx context.Context, db pg.Querier, owner resource.Ref) (set, error) {
	have, key, tag := set{}, "", tagwire.Tag{}
	rows, _ := db.Query(ctx, `SELECT key, name, created_at, created_by FROM purlin.tags WHERE owner_id = $1 AND `+ofContext("$2"), owner.ID, owner.Context)
	_, err := pgx.ForEachRow(rows, []any{&key, &tag.Name, &tag.CreatedAt, &tag.CreatedBy}, func() error {
		tag.CreatedAt = tag.CreatedAt.UTC()
		have[key] = tag
		return nil
	})
	return have, err
}

func (m *Module) list(ctx context.Context, call *op.Call, req resourcewire.Owner) (page wire.Page[tagwire.Tag], _ error) {
	found, err := m.query(ctx, call, resourcewire.Owners{OwnerKind: req.OwnerKind, OwnerContext: req.OwnerContext, OwnerIDs: []uuid.UUID{req.OwnerID}})
	if err != nil || len(found.Items) == 0 {
		return page, cmp.Or[error](err, resource.ErrNoOwner)
	}
	return wire.Page[tagwire.Tag]{Items: found.Items[0].Tags}, nil
}

func (m *Module) scope(call *op.Call, owners resourcewire.Owners) (*resource.Scope, error) {
	scope, err := m.resources.ScopeOf(call, owners)
	if err == nil && !scope.Tagged {
		return nil, ErrDisabled
	}
	return scope, err
}

// query is one statement, so that the tags and the access to them are of the same moment.
func (m *Module) query(ctx context.Context, call *op.Call, req resourcewire.Owners) (page wire.Page[tagwire.Tagged], _ error) {
	scope, err := m.scope(call, req)
	if err != nil {
		return page, err
	}
	args := pg.Args{scope.Context}
	sql := `
		SELECT seen.id, name, created_at, created_by FROM ` + scope.AmongSQL(req.OwnerIDs, &args) + ` seen
		LEFT JOIN LATERAL (SELECT * FROM purlin.tags WHERE owner_id = seen.id AND ` + ofContext("$1") + ` OFFSET 0) tag ON TRUE
		ORDER BY place, key`
	var id uuid.UUID
	var name, by zeronull.Text
	var at zeronull.Timestamptz
	rows, _ := m.pool.Query(ctx, sql, args...)
	_, err = pgx.ForEachRow(rows, []any{&id, &name, &at, &by}, func() error {
		if len(page.Items) == 0 || page.Items[len(page.Items)-1].OwnerID != id {
			page.Items = append(page.Items, tagwire.Tagged{OwnerID: id, Tags: []tagwire.Tag{}})
		}
		if last := &page.Items[len(page.Items)-1]; name != "" {
			last.Tags = append(last.Tags, tagwire.Tag{Name: string(name), CreatedAt: time.Time(at).UTC(), CreatedBy: string(by)})
		}
		return nil
	})
	return page, err
}
