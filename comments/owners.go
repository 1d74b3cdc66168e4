package comments

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/resource"
	"github.com/purlin/purlin/internal/txn"
)

// Merged implements resource.Dependent. The sources' comments move to the target, and their tombstones stay.
func (m *Module) Merged(ctx context.Context, call *op.Call, tx *txn.Tx, merge resource.Merge) error {
	const sql = `
		WITH moved AS (
			UPDATE purlin.comments SET owner_id = $1, version = version + 1 WHERE owner_id = $2 AND context = $3 AND deleted_at IS NULL
			RETURNING id, version, roles, created_at)
		SELECT id, version, roles FROM moved ORDER BY created_at, id`
	for _, id := range merge.From {
		source, moved := resource.Ref{Context: merge.Into.Context, ID: id}, &comment{}
		textsOf(source).Move(tx.Batch, id, merge.Into.ID)
		tx.Batch.Queue(sql, merge.Into.ID, id, source.Context).Query(func(rows pgx.Rows) error {
			_, err := pgx.ForEachRow(rows, []any{&moved.id, &moved.version, (*[]string)(&moved.roles)}, func() error {
				tx.Log(movedOut.Entry(call, source, moved.roles, moved.event(), nil))
				tx.Log(movedIn.Entry(call, merge.Into.Ref, moved.roles, moved.event(), nil))
				return nil
			})
			return err
		})
	}
	return tx.Flush(ctx)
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
