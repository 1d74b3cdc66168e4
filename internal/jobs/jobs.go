// Package jobs is the queue of background work. River hands out tickets to a bounded number of
// workers on any host, at their time. This package adds what River lacks: the job's own state,
// attempts that are fenced, takeover soon after a host's death, and lanes.
//
// A ticket is thrown away once it is used or its host is dead, and each further attempt gets a new
// one. So whatever a stale host tells River concerns a ticket that no longer counts.
package jobs

import (
	"context"
	"time"

	"encoding/json/v2"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/internal/journal"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire/jobwire"
)

// The limits of a job.
const (
	MaxAttempts = 100
	MaxBackoff  = time.Hour
	MaxDelay    = 366 * 24 * time.Hour
	// Retention is how long a job is kept once it is final.
	Retention = 7 * 24 * time.Hour
)

// sweepMargin is longer than a sweep takes, during which further entries become old.
const sweepMargin = 24 * time.Hour

// waiting is the stored state of a job that is queued behind its lane, and has no ticket.
const waiting = "Waiting"

// Job is a piece of work as it is enqueued.
type Job struct {
	ID        uuid.UUID
	Kind      jobwire.Kind
	Name      string
	Arguments []byte
	Delay     time.Duration
	// Lane, if set, names jobs that run no more than Width at a time. With no Width they run in the
	// order of their enqueuing, and one that waits for another attempt holds up the others.
	Lane        string
	Width       int
	MaxAttempts int
	Terms
	// Attempt counts from 1. It is set while the job runs.
	Attempt int
	turn    int
}

// Terms are fixed when a job is enqueued.
type Terms struct {
	Cause op.Cause
	// Backoff is the pause after the first attempt. It doubles with each.
	Timeout, Backoff Milliseconds
	// Schedule and Slot are set if a schedule enqueued it.
	Schedule string    `json:",omitzero"`
	Slot     time.Time `json:",omitzero"`
}

// Milliseconds is a duration as it is stored.
type Milliseconds int64

// Duration returns it as Go knows it.
func (ms Milliseconds) Duration() time.Duration { return time.Duration(ms) * time.Millisecond }

// Outcome is how an attempt ended.
type Outcome struct {
	// Run has a FailureCode unless it succeeded.
	Run *jobwire.Run
	// Final keeps a failure from being tried again. NotBefore lengthens the pause until it is.
	Final     bool
	NotBefore time.Duration
	// Spared is set if the host was to blame for the failure, which then does not count against the job.
	Spared bool
}

// Worker makes one attempt at a job. ctx ends if the job is cancelled or taken over, or the host stops.
type Worker func(ctx context.Context, call *op.Call, job *Job) Outcome

// issueTickets ends a statement whose WITH gives the jobs "due".
const issueTickets = `
	INSERT INTO purlin.river_job (kind, queue, max_attempts, scheduled_at, args)
	SELECT '` + ticketKind + `', lower(kind), 30000, run_at, jsonb_build_object('Job', id, 'Turn', turn) FROM due ORDER BY place`

const enqueueSQL = `
	WITH due AS (
		INSERT INTO purlin.jobs (id, kind, name, lane, width, max_attempts, run_at, terms, arguments)
		SELECT unnest($1::uuid[]), unnest($2::text[]), unnest($3::text[]), NULLIF(unnest($4::text[]), ''), unnest($5::bigint[]),
		       unnest($6::bigint[]), now() + unnest($7::bigint[]) * interval '1 microsecond', unnest($8::json[]), unnest($9::bytea[])
		RETURNING id, kind, turn, run_at, place)` + issueTickets

// Enqueue adds jobs to a transaction, so that they exist exactly if it commits. An ID that is zero is filled in.
func (q *Queue) Enqueue(tx *txn.Tx, jobs ...*Job) {
	if len(jobs) == 0 {
		return
	}
	c := enqueuedColumns(tx.Batch)
	for i, job := range jobs {
		if job.ID == uuid.Nil {
			job.ID = uuid.Must(uuid.NewV7())
		}
		terms, _ := json.Marshal(job.Terms) // It holds only ids and numbers.
		c[0].AddID(job.ID)
		c[1].Add(value.OfText(string(job.Kind)))
		c[2].Add(value.OfText(job.Name))
		c[3].Add(value.OfText(job.Lane))
		c[4].Add(value.OfInt(int64(job.Width)))
		c[5].Add(value.OfInt(int64(job.MaxAttempts)))
		c[6].Add(value.OfInt(job.Delay.Microseconds()))
		c[7].AddBytes(terms)
		c[8].AddBytes(job.Arguments)
		if job.Delay == 0 && (i == 0 || jobs[i-1].Kind != job.Kind || jobs[i-1].Delay != 0) {
			q.wakeAfter(tx, job.Kind)
		}
	}
}

// enqueuedColumns returns the arguments of enqueueSQL at the end of the batch, so that jobs which
// are enqueued one after another share a statement.
func enqueuedColumns(batch *pgx.Batch) (columns [9]*pg.Array) {
	if n := batch.Len(); n == 0 || batch.QueuedQueries[n-1].SQL != enqueueSQL {
		arguments := make([]any, len(columns))
		for i := range arguments {
			arguments[i] = &pg.Array{}
		}
		batch.Queue(enqueueSQL, arguments...)
	}
	for i, argument := range batch.QueuedQueries[batch.Len()-1].Arguments {
		columns[i], _ = argument.(*pg.Array)
	}
	return columns
}

// Sweep removes the jobs that have been final for long, and the old entries of the journal but for
// those of the jobs that may still be tried again.
func (q *Queue) Sweep(ctx context.Context) error {
	err := pg.DeleteInSteps(ctx, q.runner.Pool, "purlin.jobs", "created_at < now() - $1::interval AND finished_at < now() - $1::interval", Retention)
	if err != nil {
		return err
	}
	rows, _ := q.runner.Pool.Query(ctx, `
		SELECT id FROM purlin.jobs WHERE created_at < now() - $1::interval AND began_at IS NOT NULL AND finished_at IS NULL`, journal.Retention-sweepMargin)
	unfinished, err := pgx.CollectRows(rows, pgx.RowTo[uuid.UUID])
	if err != nil {
		return err
	}
	others, err := q.OtherClaims(ctx)
	if err != nil {
		return err
	}
	return journal.Sweep(ctx, q.runner.Pool, append(unfinished, others...)...)
}
