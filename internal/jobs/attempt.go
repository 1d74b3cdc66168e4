package jobs

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"encoding/json/v2"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/journal"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/runs"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/internal/value"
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
	// row is the ticket's id in River.
	row    int64
	cancel context.CancelFunc
	// working is set while the job's worker runs.
	working atomic.Bool

	// job is nil unless the ticket has started it. began is when its first attempt did.
	job     *Job
	began   time.Time
	isFirst bool
	// version is that of the configuration when it started.
	version int64
	outcome Outcome
	// unsure is set while a start or an end is repeated whose commit may have happened.
	unsure bool
}

// isExhausted reports whether the job's last attempt died with its host, so that this one only ends it.
func (a *attempt) isExhausted() bool { return a.job.Attempt > a.job.MaxAttempts }

// use works a ticket. After an error River offers it again.
func (q *Queue) use(host context.Context, kind jobwire.Kind, t *river.Job[ticket]) error {
	ctx, cancel := context.WithCancel(host)
	defer cancel()
	a := &attempt{ticket: t.Args, row: t.ID, cancel: cancel}
	q.held.Store(a, true)
	defer q.held.Delete(a)

	if ready := q.gates[kind]; ready != nil && !ready() {
		if _ = txn.Sleep(ctx, ticketRetry); !ready() { // Held for a moment, or this host would take it again at once.
			return river.JobSnooze(0)
		}
	}
	if err := q.advance(host, a); err != nil || a.job == nil {
		return err
	}
	var claim *journal.Claim
	if err := persist(host, func() (err error) { claim, err = q.prepare(a); return err }); err != nil {
		return err
	}
	if call := q.dispatcher.Background(a.job.Cause, claim); a.isExhausted() {
		a.outcome.Run = runs.Begin(call, string(kind), a.job.Name)
		a.outcome.Run.FailureCode = ErrInterrupted.Name
	} else {
		a.working.Store(true)
		a.outcome = q.workers[kind](ctx, call, a.job)
		a.working.Store(false)
		if host.Err() != nil && a.outcome.Run.FailureCode != "" && !a.outcome.Final {
			a.outcome.Run.FailureCode, a.outcome.Spared, a.outcome.NotBefore = ErrInterrupted.Name, true, 0
		}
	}
	a.outcome.Run.JobID, a.outcome.Run.Attempt = a.job.ID, a.job.Attempt
	return q.advance(host, a)
}

// advance starts an attempt or, once it has an outcome, ends it.
func (q *Queue) advance(ctx context.Context, a *attempt) error {
	a.unsure = false
	err := persist(ctx, func() error {
		err := q.steps.Do(a)
		a.unsure = a.unsure || errors.Is(err, txn.ErrOutcomeUnknown)
		return err
	})
	if err != nil && ctx.Err() == nil {
		q.dispatcher.Log.Warn("the start or end of an attempt was not stored", "job", a.Job, "error", err)
	}
	return err
}

// persist waits for a database that is away or busy, which is no reason to use up one of a job's attempts.
func persist(ctx context.Context, try func() error) error {
	for {
		err := try()
		passing := errors.Is(err, txn.ErrUnreachable) || errors.Is(err, txn.ErrBusy) || errors.Is(err, txn.ErrOutcomeUnknown) || pg.IsDisconnect(err)
		if !passing || txn.Sleep(ctx, reconnectPause) != nil {
			return err
		}
	}
}

// prepare brings the host's configuration up to date, and claims the job's writes for the attempt.
func (q *Queue) prepare(a *attempt) (claim *journal.Claim, err error) {
	if a.version > q.runner.Config.Current().Version {
		err = q.runner.Config.Confirm()
	}
	if err != nil || a.isFirst {
		return journal.First(a.job.ID, a.began), err
	}
	err = q.transact(func(_ context.Context, tx *txn.Tx) error {
		claim = journal.TakeOver(tx.Batch, a.job.ID, a.Turn, a.began)
		return nil
	})
	return claim, err
}

// step ends the attempts that have an outcome and starts the others, in one commit.
func (q *Queue) step(group []*attempt) error {
	var starting, ending []*attempt
	for _, a := range group {
		if a.outcome.Run == nil {
			starting = append(starting, a)
		} else {
			ending = append(ending, a)
		}
	}
	return q.transact(func(ctx context.Context, tx *txn.Tx) error {
		tx.Batch.Queue(lockLanes, pg.LockLanes)
		held := q.end(tx, ending)
		if q.start(tx, starting); ending == nil {
			return nil
		}
		if err := tx.Flush(ctx); err != nil {
			return err
		}
		q.record(tx, ending, held)
		return nil
	})
}

// start begins the attempts whose tickets count, and whose lanes let them.
func (q *Queue) start(tx *txn.Tx, group []*attempt) {
	if group == nil {
		return
	}
	byID, ids, turns, unsure := make(map[uuid.UUID]*attempt, len(group)), pg.NewArray(len(group)), pg.NewArray(len(group)), pg.NewArray(len(group))
	for _, a := range group {
		a.job = nil
		if other := byID[a.Job]; other == nil || other.Turn < a.Turn {
			byID[a.Job] = a
		}
	}
	for id, a := range byID {
		ids.AddID(id)
		turns.Add(value.OfInt(int64(a.Turn)))
		unsure.Add(value.OfBool(a.unsure))
	}
	var version int64
	q.runner.Config.Check(tx.Batch, &version)
	tx.Batch.Queue(startSQL, ids, turns, q.dispatcher.Clock(), unsure).Query(func(rows pgx.Rows) error {
		var job Job
		var terms []byte
		var began time.Time
		var isFirst bool
		columns := []any{&job.ID, &job.Kind, &job.Name, &job.Lane, &job.Attempt, &job.MaxAttempts, &terms, &job.Arguments, &began, &isFirst}
		_, err := pgx.ForEachRow(rows, columns, func() error {
			a := byID[job.ID]
			a.job, a.began, a.isFirst, a.version = new(job), began, isFirst, version
			a.job.turn = a.Turn
			return json.Unmarshal(terms, &a.job.Terms)
		})
		return err
	})
}
