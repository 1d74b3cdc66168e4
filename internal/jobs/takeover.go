package jobs

import (
	"context"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/internal/journal"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/txn"
)

const (
	// beatsPerLease is how often a host says that it lives, within the time that it may be silent.
	beatsPerLease = 4
	// cancelPoll is how soon an attempt on another host learns that its job is no longer its own.
	cancelPoll = 500 * time.Millisecond
)

func (q *Queue) beat(ctx context.Context) error {
	_, err := q.runner.Pool.Exec(ctx, `
		INSERT INTO purlin.hosts VALUES ($1, now() + $2::interval) ON CONFLICT (id) DO UPDATE SET alive_until = excluded.alive_until`, q.host, q.Lease)
	return err
}

// keepAlive runs until ctx ends. A host judges the others only after a whole lease of its own beats,
// since an outage of the database has silenced them all.
func (q *Queue) keepAlive(ctx context.Context) {
	beats, polls := time.Tick(q.Lease/beatsPerLease), time.Tick(cancelPoll)
	for steady := beatsPerLease; ; {
		var err error
		select {
		case <-ctx.Done():
			return
		case <-polls:
			err = q.stopSuperseded(ctx)
		case <-beats:
			if err = q.beat(ctx); err != nil {
				steady = 0
			} else if steady++; steady > beatsPerLease {
				err = q.transact(q.takeOver)
			}
		}
		if err != nil && ctx.Err() == nil {
			q.dispatcher.Log.Warn("the host cannot look after the jobs", "error", err)
		}
	}
}

// takeOver throws away the tickets of dead hosts, and queues again the jobs that they held.
func (q *Queue) takeOver(ctx context.Context, tx *txn.Tx) error {
	var orphaned bool
	const ofDeadHost = `state = 'running' AND NOT EXISTS (SELECT FROM purlin.hosts WHERE id = attempted_by[cardinality(attempted_by)] AND alive_until > now())`
	tx.Batch.Queue(`DELETE FROM purlin.hosts WHERE id IN (SELECT id FROM purlin.hosts WHERE alive_until < now() FOR UPDATE SKIP LOCKED)`)
	tx.Batch.Queue(`SELECT EXISTS (SELECT FROM purlin.river_job WHERE ` + ofDeadHost + `)`).QueryRow(func(row pgx.Row) error { return row.Scan(&orphaned) })
	if err := tx.Flush(ctx); err != nil || !orphaned {
		return err
	}
	var ids []uuid.UUID
	var lanes []string
	tx.Batch.Queue(lockLanes, pg.LockLanes)
	tx.Batch.Queue(`
		WITH lost AS (DELETE FROM purlin.river_job WHERE ` + ofDeadHost + ` RETURNING (args->>'Job')::uuid AS id, (args->>'Turn')::integer AS turn),
		due AS (
			UPDATE purlin.jobs j SET state = 'Queued', turn = j.turn + 1 FROM lost
			WHERE j.id = ANY(ARRAY(SELECT id FROM lost)) AND j.id = lost.id AND j.turn = lost.turn AND j.state IN ('Queued', 'Running')
			RETURNING j.id, j.kind, j.turn, j.run_at, j.place, j.lane),
		issued AS (` + issueTickets + `)
		SELECT ARRAY(SELECT id FROM due), ARRAY(SELECT lane FROM due WHERE lane IS NOT NULL)`,
	).QueryRow(func(row pgx.Row) error { return row.Scan(&ids, &lanes) })
	if err := tx.Flush(ctx); err != nil {
		return err
	}
	if journal.Fence(tx.Batch, ids); len(ids) > 0 {
		tx.AfterCommit(func() { q.dispatcher.Log.Warn("took over the jobs of a host that fell silent", "jobs", len(ids)) })
	}
	q.release(tx, lanes)
	return nil
}

// stopSuperseded ends this host's attempts whose jobs were cancelled or taken over.
func (q *Queue) stopSuperseded(ctx context.Context) error {
	var own []*attempt
	var ids pg.Array
	for key := range q.running.Range {
		a, _ := key.(*attempt)
		own = append(own, a)
		ids.AddID(a.job.ID)
	}
	if own == nil {
		return nil
	}
	rows, _ := q.runner.Pool.Query(ctx, `SELECT id, attempt FROM purlin.jobs WHERE id = ANY($1) AND state = 'Running'`, &ids)
	held, err := pgx.CollectRows(rows, pgx.RowToStructByPos[ticket])
	for _, a := range own {
		if err == nil && !slices.Contains(held, ticket{a.job.ID, a.job.Attempt}) {
			a.cancel()
		}
	}
	return err
}
