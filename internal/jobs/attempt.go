package jobs

import (
	"context"
	"math"
	"math/rand/v2"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/google/uuid"

	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/journal"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/runs"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/jobwire"
)

// The failures that the queue itself finds.
var (
	ErrInterrupted = fault.Unavailable("jobs.interrupted", "The attempt was cut short, as its host stopped or died.")
	ErrSuperseded  = fault.Conflict("jobs.superseded", "The job was cancelled or taken over while this attempt ran.")
)

// attempt is one use of a ticket.
type attempt struct {
	ticket
	// job is nil unless the ticket has started it.
	job     *Job
	claim   *journal.Claim
	cancel  context.CancelFunc
	outcome Outcome
}

// attempt returns an error only if the database failed it. River then offers the ticket again.
func (q *Queue) attempt(ctx context.Context, t ticket) error {
	a := &attempt{ticket: t}
	if err := q.starts.Do(a); err != nil || a.job == nil {
		return err
	}
	if a.claim == nil {
		err := q.transact(func(ctx context.Context, tx *txn.Tx) error {
			a.claim = journal.TakeOver(tx.Batch, a.job.ID, a.job.Attempt, q.dispatcher.Clock())
			return tx.Flush(ctx)
		})
		if err != nil {
			return err
		}
	}
	call := q.dispatcher.Background(a.job.Cause, a.claim)
	if a.job.Attempt > a.job.MaxAttempts { // Its last attempt died with its host.
		a.outcome.Run = runs.Begin(call, string(a.job.Kind), a.job.Name)
		a.outcome.Run.FailureCode = ErrInterrupted.Name
	} else {
		q.work(ctx, call, a)
	}
	a.outcome.Run.JobID, a.outcome.Run.Attempt = a.job.ID, a.job.Attempt
	return q.ends.Do(a)
}

func (q *Queue) work(host context.Context, call *op.Call, a *attempt) {
	ctx, cancel := context.WithCancel(host)
	defer cancel()
	a.cancel = cancel
	q.running.Store(a, true)
	defer q.running.Delete(a)
	a.outcome = q.workers[a.job.Kind](ctx, call, a.job)
	if host.Err() != nil && a.outcome.Run.FailureCode != "" {
		a.outcome.Run.FailureCode, a.outcome.Spared, a.outcome.NotBefore = ErrInterrupted.Name, true, 0
	}
}

// start begins the attempts whose tickets count, and whose lanes let them. It also brings the host's
// configuration up to date.
func (q *Queue) start(group []*attempt) error {
	byID, ids, turns := make(map[uuid.UUID]*attempt, len(group)), pg.NewArray(len(group)), pg.NewArray(len(group))
	for _, a := range group {
		if other := byID[a.Job]; other == nil || other.Turn < a.Turn {
			byID[a.Job] = a
		}
	}
	for id, a := range byID {
		ids.AddID(id)
		turns.Add(value.OfInt(int64(a.Turn)))
	}
	var version int64
	err := q.transact(func(ctx context.Context, tx *txn.Tx) error {
		now, started := q.dispatcher.Clock().Truncate(time.Microsecond), []*Job(nil)
		tx.Batch.Queue(lockLanes, pg.LockLanes)
		tx.Batch.Queue(startSQL, ids, turns).Query(func(rows pgx.Rows) (err error) {
			started, err = pgx.CollectRows(rows, scanStarted)
			return err
		})
		q.runner.Config.Check(tx.Batch, &version)
		if err := tx.Flush(ctx); err != nil {
			return err
		}
		var first []uuid.UUID
		for _, a := range group {
			a.job, a.claim = nil, nil
		}
		for _, job := range started {
			if byID[job.ID].job = job; job.Attempt == 1 {
				byID[job.ID].claim, first = journal.First(job.ID, now), append(first, job.ID)
			}
		}
		journal.OpenFirst(tx.Batch, first, now)
		return nil
	})
	if err == nil && version != q.runner.Config.Current().Version {
		err = q.runner.Config.Confirm()
	}
	return err
}

func scanStarted(row pgx.CollectableRow) (*Job, error) {
	job, terms := &Job{}, []byte(nil)
	if err := row.Scan(&job.ID, &job.Kind, &job.Name, &job.Lane, &job.Attempt, &job.MaxAttempts, &terms, &job.Arguments); err != nil {
		return nil, err
	}
	return job, json.Unmarshal(terms, &job.Terms)
}

// next returns the state that an attempt leaves its job in, and the pause before another.
func (a *attempt) next() (jobwire.State, time.Duration) {
	switch {
	case a.outcome.Run.FailureCode == "":
		return jobwire.Succeeded, 0
	case a.outcome.Spared:
		return jobwire.Queued, a.outcome.NotBefore
	case a.outcome.Final || a.job.Attempt >= a.job.MaxAttempts:
		return jobwire.Failed, 0
	}
	pause := float64(a.job.Backoff.Duration()) * math.Pow(2, float64(a.job.Attempt-1)) * (1 + rand.Float64()/5)
	return jobwire.Queued, time.Duration(min(max(pause, float64(a.outcome.NotBefore)), float64(MaxBackoff)))
}

// end stores the outcomes of the attempts that still hold their jobs, and the runs of them all.
func (q *Queue) end(group []*attempt) error {
	var ids, attempts, states, codes, pauses, spared pg.Array
	var lanes []string
	for _, a := range group {
		state, pause := a.next()
		ids.AddID(a.job.ID)
		attempts.Add(value.OfInt(int64(a.job.Attempt)))
		states.Add(value.OfText(string(state)))
		codes.Add(value.OfText(a.outcome.Run.FailureCode))
		pauses.Add(value.OfInt(pause.Microseconds()))
		if spared.Add(value.OfBool(a.outcome.Spared)); a.job.Lane != "" {
			lanes = append(lanes, a.job.Lane)
		}
	}
	return q.transact(func(ctx context.Context, tx *txn.Tx) error {
		held := map[ticket]bool{}
		if lanes != nil {
			tx.Batch.Queue(lockLanes, pg.LockLanes)
		}
		tx.Batch.Queue(`
			WITH ended AS (
				UPDATE purlin.jobs j
				SET state = o.state, failure_code = o.code, turn = turn + 1, max_attempts = max_attempts + o.spared::integer,
				    run_at = CASE WHEN o.state = 'Queued' THEN now() + o.pause * interval '1 microsecond' ELSE run_at END,
				    finished_at = CASE WHEN o.state <> 'Queued' THEN now() END
				FROM unnest($1::uuid[], $2::bigint[], $3::text[], $4::text[], $5::bigint[], $6::boolean[]) AS o (id, attempt, state, code, pause, spared)
				WHERE j.id = ANY($1) AND j.id = o.id AND j.attempt = o.attempt AND j.state = 'Running'
				RETURNING j.id, j.kind, j.turn, j.run_at, j.place, j.state, j.attempt),
			due AS (SELECT * FROM ended WHERE state = 'Queued'),
			issued AS (`+issueTickets+`)
			SELECT id, attempt FROM ended`, &ids, &attempts, &states, &codes, &pauses, &spared,
		).Query(func(rows pgx.Rows) error {
			var t ticket
			_, err := pgx.ForEachRow(rows, []any{&t.Job, &t.Turn}, func() error { held[t] = true; return nil })
			return err
		})
		q.release(tx, lanes)
		if err := tx.Flush(ctx); err != nil {
			return err
		}
		var ended runs.Rows
		for _, a := range group {
			run := *a.outcome.Run
			if state, _ := a.next(); !held[ticket{a.job.ID, a.job.Attempt}] {
				run.FailureCode = ErrSuperseded.Name
			} else if state == jobwire.Failed {
				tx.Log(a.failure(q.dispatcher.Clock()))
			} else if a.outcome.Spared {
				q.wakeAfter(tx, a.job.Kind)
			}
			ended.Add(&run)
		}
		ended.Queue(tx.Batch)
		return nil
	})
}

// FailureContext is that of the entries which say that a job has failed. Their Function is the job's Name.
const FailureContext = "job "

func (a *attempt) failure(now time.Time) wire.LogEntry {
	job := a.job
	detail, _ := json.Marshal(jobwire.Failure{ // It holds only keys and numbers.
		JobID: job.ID, Kind: job.Kind, Name: job.Name, Attempts: min(job.Attempt, job.MaxAttempts), Code: a.outcome.Run.FailureCode,
	})
	origin := a.outcome.Run.Origin
	origin.Function = job.Name
	return wire.LogEntry{At: now, Kind: jobwire.FailedEvent, Context: FailureContext + string(job.Kind), RecordID: job.ID, Origin: origin, Depth: job.Cause.Depth, Detail: detail}
}
