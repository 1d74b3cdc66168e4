package jobs

import (
	"context"
	"time"

	"encoding/json/v2"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/internal/journal"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/runs"
	"github.com/purlin/purlin/internal/txn"
)

const (
	// beatsPerLease is how often a host says that it lives, within the time that it may be silent.
	beatsPerLease = 4
	// cancelPoll is how soon an attempt learns that its job is no longer its own.
	cancelPoll = 500 * time.Millisecond
)

func (q *Queue) beat(ctx context.Context) error {
	_, err := q.runner.Pool.Exec(ctx, `
		INSERT INTO purlin.hosts VALUES ($1, clock_timestamp() + $2::interval) ON CONFLICT (id) DO UPDATE SET alive_until = excluded.alive_until`, q.host, q.Lease)
	return err
}

// keepAlive runs until ctx ends. After its own beats have failed or stalled, a host judges the others
// only a whole lease later, since an outage of the database has silenced them all.
func (q *Queue) keepAlive(ctx context.Context) {
	beats, polls := time.Tick(q.Lease/beatsPerLease), time.Tick(cancelPoll)
	for steady, last := beatsPerLease, time.Now(); ; {
		var err error
		select {
		case <-ctx.Done():
			return
		case <-polls:
			err = q.stopSuperseded(ctx)
		case <-beats:
			if err = q.beat(ctx); err != nil || time.Since(last) > q.Lease*3/beatsPerLease {
				steady = 0
			} else if steady++; steady > beatsPerLease {
				err = q.transact(q.takeOver)
			}
			last = time.Now()
		}
		if err != nil && ctx.Err() == nil {
			q.dispatcher.Log.Warn("the host cannot look after the jobs", "error", err)
		}
	}
}

// isLost finds the tickets of dead hosts, and those that River gave to this one in an answer that never
// arrived. It takes this host's id, its lease, and the jobs whose tickets it holds.
const isLost = `state = 'running' AND CASE attempted_by[cardinality(attempted_by)]
	WHEN $1 THEN attempted_at < now() - $2::interval AND (args->>'Job')::uuid <> ALL($3)
	ELSE NOT EXISTS (SELECT FROM purlin.hosts WHERE id = attempted_by[cardinality(attempted_by)] AND alive_until > now()) END`

const takeOverSQL = `
	WITH lost AS (DELETE FROM purlin.river_job WHERE ` + isLost + ` RETURNING (args->>'Job')::uuid AS id, (args->>'Turn')::integer AS turn, attempted_at),
	found AS (
		SELECT id, attempted_at, state = 'Running' AS ran FROM purlin.jobs JOIN lost USING (id, turn)
		WHERE id = ANY(ARRAY(SELECT id FROM lost)) AND state IN ('Queued', 'Running')),
	due AS (
		UPDATE purlin.jobs j SET state = 'Queued', turn = turn + 1, failure_code = CASE WHEN ran THEN $4 ELSE failure_code END FROM found
		WHERE j.id = ANY(ARRAY(SELECT id FROM found)) AND j.id = found.id AND j.state IN ('Queued', 'Running')
		RETURNING j.id, kind, turn, run_at, place, name, lane, attempt, terms, attempted_at, ran),
	issued AS (` + issueTickets + `)
	SELECT id, kind, turn, name, COALESCE(lane, ''), attempt, terms, attempted_at FROM due WHERE ran`

// takeOver throws away the tickets that are lost, and queues their jobs again. An attempt that was
// running counts, since it may be what killed its host.
func (q *Queue) takeOver(ctx context.Context, tx *txn.Tx) error {
	var anyLost bool
	own := []uuid.UUID{}
	for _, a := range q.attempts() {
		own = append(own, a.Job)
	}
	tx.Batch.Queue(`DELETE FROM purlin.hosts WHERE id IN (SELECT id FROM purlin.hosts WHERE alive_until < now() FOR UPDATE SKIP LOCKED)`)
	tx.Batch.Queue(`SELECT EXISTS (SELECT FROM purlin.river_job WHERE `+isLost+`)`, q.host, q.Lease, own).QueryRow(func(row pgx.Row) error { return row.Scan(&anyLost) })
	if err := tx.Flush(ctx); err != nil || !anyLost {
		return err
	}
	var ids []uuid.UUID
	var turns []int
	var lanes []string
	var interrupted runs.Rows
	tx.Batch.Queue(lockLanes, pg.LockLanes)
	tx.Batch.Queue(takeOverSQL, q.host, q.Lease, own, ErrInterrupted.Name).Query(func(rows pgx.Rows) error {
		var job Job
		var terms []byte
		var began time.Time
		_, err := pgx.ForEachRow(rows, []any{&job.ID, &job.Kind, &job.turn, &job.Name, &job.Lane, &job.Attempt, &terms, &began}, func() error {
			if ids, turns = append(ids, job.ID), append(turns, job.turn); job.Lane != "" {
				lanes = append(lanes, job.Lane)
			}
			var fixed Terms
			err := json.Unmarshal(terms, &fixed)
			run := runs.Begin(q.dispatcher.Background(fixed.Cause, nil), string(job.Kind), job.Name)
			run.JobID, run.Attempt, run.StartedAt, run.FailureCode = job.ID, job.Attempt, began, ErrInterrupted.Name
			interrupted.Add(run)
			return err
		})
		return err
	})
	if err := tx.Flush(ctx); err != nil || ids == nil {
		return err
	}
	journal.Fence(tx.Batch, ids, turns)
	interrupted.Queue(tx.Batch)
	q.release(tx, lanes)
	tx.AfterCommit(func() { q.dispatcher.Log.Warn("took over the jobs of a host that fell silent", "jobs", len(ids)) })
	return nil
}

// attempts lists the tickets that this host is using.
func (q *Queue) attempts() (all []*attempt) {
	for key := range q.held.Range {
		a, _ := key.(*attempt)
		all = append(all, a)
	}
	return all
}

// stopSuperseded ends this host's attempts whose jobs were cancelled or taken over.
func (q *Queue) stopSuperseded(ctx context.Context) error {
	unconfirmed := map[ticket]*attempt{}
	var ids pg.Array
	for _, a := range q.attempts() {
		if a.working.Load() {
			unconfirmed[a.ticket] = a
			ids.AddID(a.Job)
		}
	}
	if ids.Len() == 0 {
		return nil
	}
	var t ticket
	rows, _ := q.runner.Pool.Query(ctx, `SELECT id, turn FROM purlin.jobs WHERE id = ANY($1) AND state = 'Running'`, &ids)
	if _, err := pgx.ForEachRow(rows, []any{&t.Job, &t.Turn}, func() error { delete(unconfirmed, t); return nil }); err != nil {
		return err
	}
	for _, a := range unconfirmed {
		a.cancel()
	}
	return nil
}
