package tags

import (
	"context"
	"slices"
	"time"
	"unicode"

	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/resource"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/resourcewire"
	"github.com/purlin/purlin/sdk/wire/tagwire"
)

// A name is suggested only if the caller may see a resource that has it. The index is skipped through
// from name to name, and a few resources are tried for each. That settles it for a rare name, and for
// a caller who sees much. Otherwise the tags are joined to the resources that the caller may see.
const (
	triedPerName   = 50
	maxSuggestTime = 30 * time.Second
)

func (m *Module) suggest(ctx context.Context, call *op.Call, req tagwire.SuggestRequest) (page wire.Page[string], _ error) {
	scope, err := m.scope(call, resourcewire.Owners{OwnerKind: req.OwnerKind, OwnerContext: req.OwnerContext})
	if err != nil {
		return page, err
	}
	limit, err := op.Limit(req.Limit)
	if err != nil {
		return page, err
	}
	prefix := value.Fold(req.Prefix)
	first := prefix
	if req.Cursor != "" { // No name has a control character.
		first = max(prefix, value.Fold(req.Cursor)+"\x01")
	}
	var found []string
	run := func(settings string, write func(*resource.Scope, *pg.Args) string) error {
		batch, args := &pgx.Batch{}, pg.Args{scope.Context, first, prefix + string(unicode.MaxRune), limit + 1}
		batch.Queue(settings, pg.Milliseconds(maxSuggestTime))
		sql := write(scope, &args)
		batch.Queue(sql, args...).Query(func(rows pgx.Rows) (err error) {
			found, err = pgx.CollectRows(rows, pgx.RowTo[string])
			return err
		})
		return m.pool.SendBatch(ctx, batch).Close()
	}
	if err = run(pg.LimitTime, bySkipping); err == nil && slices.Contains(found, "") {
		err = run(pg.PlanFreely, byJoining)
	}
	return op.PageOf(found, limit, func(name string) string { return name }), err
}

// bySkipping gives "" for a name that it could not settle.
func bySkipping(scope *resource.Scope, args *pg.Args) string {
	visible, tried := "TRUE", args.Bind(triedPerName, "integer")
	if !scope.Whole {
		visible = scope.SeesSQL("tag.owner_id", args)
	}
	const next, having = `SELECT key FROM purlin.tags WHERE context = $1 AND key < $3 AND `, `FROM purlin.tags WHERE context = $1 AND key = used.key ORDER BY number DESC`
	return `
		WITH RECURSIVE used (key) AS (
			(` + next + `key >= $2 ORDER BY key LIMIT 1)
			UNION ALL SELECT (` + next + `key > used.key ORDER BY key LIMIT 1) FROM used WHERE key IS NOT NULL)
		SELECT name FROM (
			SELECT COALESCE(
				(SELECT name FROM (SELECT name, owner_id ` + having + ` LIMIT ` + tried + `) tag WHERE ` + visible + ` LIMIT 1),
				(SELECT '' ` + having + ` OFFSET ` + tried + ` LIMIT 1)) AS name
			FROM used OFFSET 0) named
		WHERE name IS NOT NULL LIMIT $4`
}

func byJoining(scope *resource.Scope, args *pg.Args) string {
	return `
		SELECT DISTINCT ON (key) name FROM (
			SELECT key, name, max(number) AS newest FROM purlin.tags
			WHERE context = $1 AND key >= $2 AND key < $3 AND owner_id IN (SELECT o.id FROM ` + scope.From("o", args) + `)
			GROUP BY key, name OFFSET 0) spellings
		ORDER BY key, newest DESC LIMIT $4`
}
