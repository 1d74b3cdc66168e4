package jobs

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"math"

	"encoding/json/v2"

	"github.com/google/uuid"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/journal"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire/jobwire"
)

// The errors of managing a job.
var (
	ErrNoJob    = fault.NotFound("jobs.notFound", "There is no such job, or you may not see it.")
	ErrFinished = fault.Conflict("jobs.finished", "The job has ended already.")
	ErrUnended  = fault.Conflict("jobs.notFinished", "Only a job that has ended can be run again.")
	ErrTakenID  = fault.Conflict("jobs.duplicate", "Another job has this id.").For("jobs_pkey")
)

// Stored is a job as it stands, and as it could be enqueued again.
type Stored struct {
	jobwire.Job
	again Job
}

func selectJobs(arguments string) string {
	return `
		SELECT id, kind, name, replace(state, '` + waiting + `', 'Queued'), attempt, max_attempts, created_at, run_at, finished_at, failure_code,
		       progress, COALESCE(lane, ''), width, terms, ` + arguments + `
		FROM purlin.jobs `
}

func scanJob(row pgx.CollectableRow) (s Stored, _ error) {
	var terms []byte
	err := row.Scan(&s.ID, &s.Kind, &s.Name, &s.State, &s.Attempt, &s.MaxAttempts, &s.CreatedAt, &s.RunAt, &s.FinishedAt, &s.FailureCode,
		&s.Progress, &s.again.Lane, &s.again.Width, &terms, &s.again.Arguments)
	if err != nil {
		return s, err
	}
	err = json.Unmarshal(terms, &s.again.Terms)
	if s.CreatedAt, s.RunAt = s.CreatedAt.UTC(), s.RunAt.UTC(); s.FinishedAt != nil {
		s.FinishedAt = new(s.FinishedAt.UTC())
	}
	s.again.Kind, s.again.Name, s.again.MaxAttempts = s.Kind, s.Name, s.MaxAttempts
	s.Origin, s.TimeoutSeconds, s.Arguments = s.again.Cause.Origin, s.again.Timeout.Duration().Seconds(), s.again.Arguments
	s.RowVersion = fmt.Sprintf("%08x", crc32.ChecksumIEEE(fmt.Append(nil, s.State, s.Attempt, s.RunAt.UnixMicro(), s.Progress)))
	s.Schedule, s.Slot = s.again.Schedule, s.again.Slot
	return s, err
}

// StateOf is the query for the state of the job whose id an SQL expression gives.
func StateOf(id string) string {
	return `SELECT replace(state, '` + waiting + `', 'Queued') FROM purlin.jobs WHERE id = ` + id
}

// Get reads one job.
func Get(ctx context.Context, db pg.Querier, id uuid.UUID) (Stored, error) {
	rows, _ := db.Query(ctx, selectJobs("arguments")+`WHERE id = $1`, id)
	job, err := pgx.CollectExactlyOneRow(rows, scanJob)
	if errors.Is(err, pgx.ErrNoRows) {
		err = ErrNoJob
	}
	return job, err
}

// List returns the jobs before one, or before uuid.Max, newest first and without their arguments.
func List(ctx context.Context, db pg.Querier, req jobwire.JobsRequest, before uuid.UUID, limit int) ([]jobwire.Job, error) {
	absent := "-infinity" // What was older than a job that is gone has gone too.
	if before == uuid.Max {
		absent = "infinity"
	}
	where := pg.Where{Args: pg.Args{before, limit, absent}}
	where.If(req.Kind != "", "kind = %s", req.Kind, "text")
	where.If(req.Name != "", "name = %s", req.Name, "text")
	where.If(req.State != "", "replace(state, '"+waiting+"', 'Queued') = %s", req.State, "text")
	rows, _ := db.Query(ctx, selectJobs("NULL::bytea")+`
		WHERE (created_at, id) < (COALESCE((SELECT created_at FROM purlin.jobs WHERE id = $1), $3::text::timestamptz), $1)`+where.SQL+`
		ORDER BY created_at DESC, id DESC LIMIT $2`, where.Args...)
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (jobwire.Job, error) {
		s, err := scanJob(row)
		return s.Job, err
	})
}

// Cancel ends a job. An attempt that is running writes nothing more, and is told to stop.
func (q *Queue) Cancel(ctx context.Context, tx *txn.Tx, job Stored) error {
	var cancelled bool
	journal.AwaitSteps(tx.Batch, job.ID)
	tx.Batch.Queue(lockLanes, pg.LockLanes)
	tx.Batch.Queue(`UPDATE purlin.jobs SET state = 'Cancelled', finished_at = now() WHERE id = $1 AND finished_at IS NULL`, job.ID).
		Exec(func(changed pgconn.CommandTag) error { cancelled = changed.RowsAffected() > 0; return nil })
	journal.Fence(tx.Batch, []uuid.UUID{job.ID}, []int{math.MaxInt32})
	if job.again.Lane != "" {
		q.release(tx, []string{job.again.Lane})
	}
	if err := tx.Flush(ctx); err != nil || cancelled {
		return err
	}
	return ErrFinished
}

// Again enqueues a new job like one that has ended. None of that one's writes count as its own.
func (q *Queue) Again(call *op.Call, tx *txn.Tx, job Stored) (jobwire.Enqueued, error) {
	if !job.State.IsFinal() {
		return jobwire.Enqueued{}, ErrUnended
	}
	next, cause := job.again, call.Cause()
	next.Cause.ActorID, next.Cause.OnBehalfOfID, next.Cause.CorrelationID = cause.ActorID, cause.OnBehalfOfID, cause.CorrelationID
	q.Enqueue(tx, &next)
	return jobwire.Enqueued{JobID: next.ID}, nil
}

// Report stores what an attempt says of its progress, if the job is still its own.
func (q *Queue) Report(ctx context.Context, job *Job, progress jobwire.Progress) error {
	var batch pgx.Batch
	batch.Queue(pg.CommitLazily)
	batch.Queue(`UPDATE purlin.jobs SET progress = $3 WHERE id = $1 AND turn = $2 AND state = 'Running'`, job.ID, job.turn, progress)
	return q.runner.Pool.SendBatch(ctx, &batch).Close()
}
