package jobs

import (
	"math"
	"math/rand/v2"
	"time"

	"encoding/json/v2"

	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/runs"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/jobwire"
)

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
	return jobwire.Queued, min(max(Pause(a.job.Backoff.Duration(), a.job.Attempt), a.outcome.NotBefore), MaxBackoff)
}

// Pause returns how long to wait after so many attempts have failed.
func Pause(first time.Duration, attempts int) time.Duration {
	return time.Duration(min(float64(first)*math.Pow(2, float64(attempts-1))*(1+rand.Float64()/5), float64(MaxBackoff)))
}

const endSQL = `
	WITH ended AS (
		UPDATE purlin.jobs j
		SET state = o.state, failure_code = o.code, turn = j.turn + 1, attempt = attempt - o.uncounted::integer,
		    run_at = CASE WHEN o.state = 'Queued' THEN now() + o.pause * interval '1 microsecond' ELSE run_at END,
		    finished_at = CASE WHEN o.state <> 'Queued' THEN now() END
		FROM unnest($1::uuid[], $2::bigint[], $3::text[], $4::text[], $5::bigint[], $6::boolean[]) AS o (id, turn, state, code, pause, uncounted)
		WHERE j.id = ANY($1) AND j.id = o.id AND j.turn = o.turn AND j.state = 'Running'
		RETURNING j.id, j.kind, j.turn, j.run_at, j.place, j.state),
	due AS (SELECT * FROM ended WHERE state = 'Queued'),
	issued AS (` + issueTickets + `)
	SELECT id, turn - 1 FROM ended`

// end stores the outcomes of the attempts that still hold their jobs, which it notes in held. It removes
// their tickets, which costs less than River's marking them done and removing them later.
func (q *Queue) end(tx *txn.Tx, group []*attempt) (held map[ticket]bool) {
	if group == nil {
		return nil
	}
	var rows, ids, turns, states, codes, pauses, uncounted pg.Array
	var lanes []string
	for _, a := range group {
		state, pause := a.next()
		rows.Add(value.OfInt(a.row))
		ids.AddID(a.job.ID)
		turns.Add(value.OfInt(int64(a.Turn)))
		states.Add(value.OfText(string(state)))
		codes.Add(value.OfText(a.outcome.Run.FailureCode))
		pauses.Add(value.OfInt(pause.Microseconds()))
		if uncounted.Add(value.OfBool(a.outcome.Spared || a.isExhausted())); a.job.Lane != "" {
			lanes = append(lanes, a.job.Lane)
		}
	}
	held = make(map[ticket]bool, len(group))
	tx.Batch.Queue(`DELETE FROM purlin.river_job WHERE id = ANY($1::bigint[])`, &rows)
	tx.Batch.Queue(endSQL, &ids, &turns, &states, &codes, &pauses, &uncounted).Query(func(rows pgx.Rows) error {
		var t ticket
		_, err := pgx.ForEachRow(rows, []any{&t.Job, &t.Turn}, func() error { held[t] = true; return nil })
		return err
	})
	q.release(tx, lanes)
	return held
}

// record stores the runs of attempts that have ended, and the events of the jobs that have failed.
func (q *Queue) record(tx *txn.Tx, group []*attempt, held map[ticket]bool) {
	var ended runs.Rows
	for _, a := range group {
		run := *a.outcome.Run
		switch state, pause := a.next(); {
		case !held[a.ticket] && a.unsure:
			continue // Its end did commit, and its run with it.
		case !held[a.ticket]:
			run.FailureCode = ErrSuperseded.Name
		case state == jobwire.Failed:
			tx.Log(a.failure(q.dispatcher.Clock()))
		case state == jobwire.Queued && pause < pollInterval:
			tx.AfterCommit(func() { time.AfterFunc(pause, func() { q.wakeNow(a.job.Kind) }) })
		}
		if !a.isExhausted() {
			ended.Add(&run)
		}
	}
	ended.Queue(tx.Batch)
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
