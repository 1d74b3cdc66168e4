package attachments

import (
	"context"
	"errors"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/attachments/content"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/txn"
)

// sweepStep is how many rows one transaction of a sweep takes.
const sweepStep = 1000

// Deleted implements resource.Dependent.
func (m *Module) Deleted(batch *pgx.Batch, contextID string, ids *pg.Array, now time.Time) {
	batch.Queue(deleteSQL+` AND owner_id = ANY($4)`, contextID, now, now.Add(KeepDeleted), ids)
	batch.Queue(endUsesSQL+` AND owner_id = ANY($3)`, contextID, now, ids)
}

const (
	deleteSQL  = `UPDATE purlin.attachments SET deleted_at = $2, expires_at = $3 WHERE context = $1 AND owner_id IS NOT NULL AND deleted_at IS NULL`
	endUsesSQL = `UPDATE purlin.file_uses SET ended_at = $2 WHERE context = $1 AND ended_at IS NULL`
)

// Purged implements resource.Dependent. What was removed has been kept for long enough.
func (m *Module) Purged(ctx context.Context, db pg.Querier, contextID, fieldID string, now time.Time) error {
	var batch pgx.Batch
	if batch.Queue(endUsesSQL+` AND $3 IN ('', field_id)`, contextID, now.Add(-KeepDeleted), fieldID); fieldID == "" {
		batch.Queue(deleteSQL, contextID, now, now)
	}
	return db.SendBatch(ctx, &batch).Close()
}

func release(batch *pgx.Batch, now time.Time, contents ...uuid.UUID) {
	content.Release(batch, now, contents...)
	batch.Queue(`DELETE FROM purlin.thumbnails WHERE content_id = ANY($1)`, pg.IDs(contents))
}

// Sweep collects the uploads that were abandoned, and the files that nothing lists or uses.
func (m *Module) Sweep(ctx context.Context) (err error) {
	now := m.clock()
	for _, step := range []func(context.Context, *txn.Tx, time.Time) (int, error){expireUploads, forgetUses, collectFiles} {
		for taken := sweepStep; taken == sweepStep && err == nil; {
			err = m.runner.Run(ctx, txn.Options{}, func(tx *txn.Tx) (err error) {
				if err = tx.Flush(ctx); err == nil {
					taken, err = step(ctx, tx, now)
				}
				return err
			})
		}
	}
	return errors.Join(err, pg.DeleteInSteps(ctx, m.pool, "purlin.uploads", "expires_at < $1", now.Add(-keepEnded)), m.contents.Sweep(ctx))
}

func takeIDs(ctx context.Context, tx *txn.Tx, sql string, args ...any) ([]uuid.UUID, error) {
	rows, _ := tx.DB().Query(ctx, sql, args...)
	return pgx.CollectRows(rows, pgx.RowTo[uuid.UUID])
}

func expireUploads(ctx context.Context, tx *txn.Tx, now time.Time) (int, error) {
	ids, err := takeIDs(ctx, tx, `
		UPDATE purlin.uploads SET state = 'Expired', failure_code = $3
		WHERE id = ANY(ARRAY(SELECT id FROM purlin.uploads WHERE state IN ('Uploading', 'Verifying') AND expires_at <= $1 LIMIT $2 FOR UPDATE SKIP LOCKED))
		RETURNING id`, now, sweepStep, ErrExpired.Name)
	content.Discard(tx.Batch, now, ids...)
	return len(ids), err
}

// forgetUses has the files of uses that ended long ago looked at again.
func forgetUses(ctx context.Context, tx *txn.Tx, now time.Time) (int, error) {
	ids, err := takeIDs(ctx, tx, `
		DELETE FROM purlin.file_uses WHERE ctid = ANY(ARRAY(SELECT ctid FROM purlin.file_uses WHERE ended_at <= $1 LIMIT $2 FOR UPDATE SKIP LOCKED)) RETURNING file_id`,
		now.Add(-KeepDeleted), sweepStep)
	tx.Batch.Queue(`UPDATE purlin.attachments SET expires_at = COALESCE(expires_at, $2) WHERE id = ANY($1) AND (owner_id IS NULL OR deleted_at IS NOT NULL)`, pg.IDs(ids), now)
	return len(ids), err
}

// collectFiles looks for uses once it holds the files, which a save that begins one would hold too.
func collectFiles(ctx context.Context, tx *txn.Tx, now time.Time) (int, error) {
	ids, err := takeIDs(ctx, tx, `SELECT id FROM purlin.attachments WHERE expires_at <= $1 LIMIT $2 FOR UPDATE SKIP LOCKED`, now, sweepStep)
	if err != nil || len(ids) == 0 {
		return 0, err
	}
	contents, err := takeIDs(ctx, tx, `
		DELETE FROM purlin.attachments a WHERE id = ANY($1) AND NOT EXISTS (SELECT FROM purlin.file_uses WHERE file_id = a.id) RETURNING content_id`, pg.IDs(ids))
	release(tx.Batch, now, contents...)
	tx.Batch.Queue(`UPDATE purlin.attachments SET expires_at = NULL WHERE id = ANY($1)`, pg.IDs(ids))
	return len(ids), err
}
