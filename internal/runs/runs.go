// Package runs owns the record that each call of a function, and each attempt at a job, leaves.
package runs

import (
	"context"
	"encoding/binary"
	"time"

	"encoding/json/jsontext"
	"encoding/json/v2"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire/jobwire"
)

// How long runs are kept, and how many of those that succeeded and of those that failed.
const (
	Retention = 30 * 24 * time.Hour
	MaxKept   = 500_000
)

// Begin starts the record of something that a call runs.
func Begin(call *op.Call, kind, name string) *jobwire.Run {
	return &jobwire.Run{ID: uuid.Must(uuid.NewV7()), Kind: kind, Name: name, Origin: call.Cause().Origin, StartedAt: call.Now}
}

// Rows collects runs for one statement. Its zero value is empty.
type Rows struct{ columns [14]pg.Array }

// Len returns how many there are.
func (r *Rows) Len() int { return r.columns[0].Len() }

// Add notes a run that has ended.
func (r *Rows) Add(run *jobwire.Run) {
	c, origin := &r.columns, &run.Origin
	for i, id := range [...]uuid.UUID{run.ID, origin.CorrelationID, run.BuildID, run.JobID} {
		c[i].AddID(id)
	}
	c[4].Add(value.OfTime(run.StartedAt))
	c[5].Add(value.OfInt(int64(run.Milliseconds * 1000)))
	c[6].Add(value.OfInt(int64(run.Attempt)))
	for i, text := range [...]string{run.Kind, run.Name, string(origin.Source), origin.ActorID, origin.OnBehalfOfID, run.FailureCode} {
		c[7+i].Add(value.OfText(text))
	}
	if run.Log == nil && run.Errors == nil && run.Detail == "" && run.Status == 0 {
		c[13].Add(value.Value{})
		return
	}
	notes, _ := json.Marshal(run.Notes, jsontext.AllowInvalidUTF8(true)) // It holds only texts and times.
	c[13].AddBytes(notes)
}

// Queue adds the statement that stores the runs, if there are any.
func (r *Rows) Queue(batch *pgx.Batch) {
	if r.Len() == 0 {
		return
	}
	args := make([]any, len(r.columns))
	for i := range r.columns {
		args[i] = &r.columns[i]
	}
	batch.Queue(`
		INSERT INTO purlin.runs (id, correlation_id, build_id, job_id, started_at, microseconds, attempt,
		                         kind, name, source, actor_id, on_behalf_of_id, failure_code, notes)
		SELECT unnest($1::uuid[]), unnest($2::uuid[]), unnest($3::uuid[]), unnest($4::uuid[]), unnest($5::timestamptz[]),
		       unnest($6::bigint[]), unnest($7::bigint[]), unnest($8::text[]), unnest($9::text[]), unnest($10::text[]),
		       unnest($11::text[]), unnest($12::text[]), unnest($13::text[]), unnest($14::json[])`, args...)
}

// List returns runs before an id, newest first. only, if not zero, asks for just that one.
func List(ctx context.Context, db pg.Querier, req jobwire.RunsRequest, only, before uuid.UUID, limit int) ([]jobwire.Run, error) {
	where := pg.Where{Args: pg.Args{before, limit}}
	where.If(only != uuid.Nil, "id = %s", only, "uuid")
	where.If(req.Name != "", "name = %s", req.Name, "text")
	where.If(req.Kind != "", "kind = %s", req.Kind, "text")
	where.If(req.JobID != uuid.Nil, "job_id = %s", req.JobID, "uuid")
	where.If(req.CorrelationID != uuid.Nil, "correlation_id = %s", req.CorrelationID, "uuid")
	if req.Failed {
		where.SQL += " AND failure_code <> ''"
	}
	order := map[bool]string{false: "id", true: "id::text"}[req.JobID != uuid.Nil] // Or the plan might walk every run.
	rows, _ := db.Query(ctx, `
		SELECT id, correlation_id, build_id, job_id, started_at, microseconds / 1000.0, attempt,
		       kind, name, source, actor_id, on_behalf_of_id, failure_code, COALESCE(notes, '{}')
		FROM purlin.runs WHERE id < $1`+where.SQL+` ORDER BY `+order+` DESC LIMIT $2`, where.Args...)
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (r jobwire.Run, err error) {
		err = row.Scan(&r.ID, &r.Origin.CorrelationID, &r.BuildID, &r.JobID, &r.StartedAt, &r.Milliseconds, &r.Attempt,
			&r.Kind, &r.Name, &r.Origin.Source, &r.Origin.ActorID, &r.Origin.OnBehalfOfID, &r.FailureCode, &r.Notes)
		r.StartedAt = r.StartedAt.UTC()
		return r, err
	})
}

// FirstID returns an id that comes before those of all runs that began at an instant or later.
func FirstID(at time.Time) (id uuid.UUID) {
	binary.BigEndian.PutUint64(id[:], uint64(at.UnixMilli())<<16)
	return id
}

// Sweep removes the runs that are too old or too many. A flood of successes does not push out the failures.
func Sweep(ctx context.Context, db pg.Querier, now time.Time, most int) error {
	oldest := FirstID(now.Add(-Retention))
	for _, these := range []string{"failure_code = ''", "failure_code <> ''"} {
		var cut uuid.UUID
		err := db.QueryRow(ctx, `SELECT greatest($1, (SELECT id FROM purlin.runs WHERE `+these+` ORDER BY id DESC OFFSET $2 LIMIT 1))`, oldest, most).Scan(&cut)
		if err == nil {
			err = pg.DeleteInSteps(ctx, db, "purlin.runs", these+" AND id <= $1", cut)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
