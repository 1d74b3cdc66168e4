package comments

import (
	"cmp"
	"context"
	"encoding/base64"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/resource"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/commentwire"
	"github.com/purlin/purlin/sdk/wire/resourcewire"
)

// MaxPageBytes ends a page early, with a cursor, once its comments are this large.
const MaxPageBytes = 16 << 20

func (m *Module) get(ctx context.Context, call *op.Call, req commentwire.GetRequest) (commentwire.Comment, error) {
	shown, err := m.find(ctx, call, call.Param("id"))
	if shown.DeletedAt != nil && !req.WithDeleted {
		return commentwire.Comment{}, ErrNoComment
	}
	return shown, err
}

// find gives a tombstone too.
func (m *Module) find(ctx context.Context, call *op.Call, id string) (none commentwire.Comment, _ error) {
	found, batch := byID{}, &pgx.Batch{}
	found.queue(batch, wholeColumns, id)
	if err := m.pool.SendBatch(ctx, batch).Close(); err != nil || found[id] == nil {
		return none, cmp.Or[error](err, ErrNoComment)
	}
	s := m.sightOf(call, m.pool)
	if err := s.look(ctx, found[id]); err != nil || !s.maySee(found[id]) {
		return none, cmp.Or[error](err, ErrNoComment)
	}
	return s.show(found[id]), nil
}

// visibleSQL writes "table WHERE condition" for those of an owner's comments that are not kept from the caller.
func visibleSQL(call *op.Call, contextID, ownerID string, withDeleted bool, args *pg.Args) string {
	sql := `purlin.comments WHERE owner_id = ` + ownerID + ` AND context = ` + args.Bind(contextID, "text") + ` AND ` + resource.IncludesSQL("roles", call.Caller, args)
	if withDeleted {
		return sql
	}
	return sql + ` AND deleted_at IS NULL`
}

func (m *Module) list(ctx context.Context, call *op.Call, req commentwire.ListRequest) (page wire.Page[commentwire.Comment], _ error) {
	owner, err := m.resources.Resolve(call, req.Resource())
	if err != nil {
		return page, err
	}
	limit, err := op.Limit(req.Limit)
	if err != nil {
		return page, err
	}
	batch, args := &pgx.Batch{}, pg.Args{owner.ID}
	from := visibleSQL(call, owner.Context, "$1", req.WithDeleted, &args)
	if req.Count {
		batch.Queue(`SELECT count(*) FROM `+from, args...).QueryRow(func(row pgx.Row) error { return row.Scan(&page.TotalCount) })
	}
	beyond, order := ">", "created_at, id"
	if req.NewestFirst {
		beyond, order = "<", "created_at DESC, id DESC"
	}
	if req.Cursor != "" {
		decoded, _ := base64.RawURLEncoding.DecodeString(req.Cursor) // What is left of a bad one is refused next.
		written, id, _ := strings.Cut(string(decoded), " ")
		at, err := time.Parse(time.RFC3339Nano, written)
		if err != nil || !idPattern.MatchString(id) {
			return page, op.ErrBadCursor
		}
		from += ` AND (created_at, id) ` + beyond + ` (` + args.Bind(at, "timestamptz") + `, ` + args.Bind(id, "text") + `)`
	}
	var found []*comment
	from += ` ORDER BY ` + order + ` LIMIT ` + args.Bind(limit+1, "integer")
	batch.Queue(`SELECT `+wholeColumns+` FROM `+from, args...).Query(func(rows pgx.Rows) error {
		for room := MaxPageBytes; rows.Next(); {
			if len(found) == limit || room <= 0 {
				page.NextCursor = new(cursorAfter(found[len(found)-1]))
				break
			}
			c, err := scan(rows)
			if err != nil {
				return err
			}
			found, room = append(found, c), room-len(c.Text)
		}
		return rows.Err()
	})
	if err := m.pool.SendBatch(ctx, batch).Close(); err != nil {
		return page, err
	}
	// Access is read last, so that nothing is shown that was written after the caller lost it.
	s := m.sightOf(call, m.pool)
	if err := s.admit(ctx, owner); err != nil {
		return page, err
	}
	err = s.look(ctx, found...)
	for _, c := range found {
		page.Items = append(page.Items, s.show(c))
	}
	return page, err
}

// cursorAfter needs no escaping in a query string, whatever the id.
func cursorAfter(c *comment) string {
	return base64.RawURLEncoding.EncodeToString([]byte(c.createdAt.Format(time.RFC3339Nano) + " " + c.id))
}

func (m *Module) count(ctx context.Context, call *op.Call, req resourcewire.Owners) (page wire.Page[commentwire.Count], _ error) {
	scope, err := m.resources.ScopeOf(call, req)
	if err != nil {
		return page, err
	}
	var args pg.Args
	sql := `SELECT seen.id, (SELECT count(*) FROM ` + visibleSQL(call, scope.Context, "seen.id", false, &args) + `) FROM ` + scope.AmongSQL(req.OwnerIDs, &args) + ` seen ORDER BY place`
	rows, _ := m.pool.Query(ctx, sql, args...)
	page.Items, err = pgx.CollectRows(rows, pgx.RowToStructByPos[commentwire.Count])
	return page, err
}
