package functions

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/jobs"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/jobwire"
)

const (
	// schedulePoll is how often a host looks for slots that are near. It then sleeps until the first.
	schedulePoll = time.Second
	// waitingPoll is how soon a slot that waits learns that the job before it has ended.
	waitingPoll = 200 * time.Millisecond
	// missedAfter is the age at which MissedSkip drops a slot.
	missedAfter = time.Minute
	// maxClockError is how far a last slot may lie ahead and still count. Beyond it, the clock that
	// ran it was wrong.
	maxClockError = 24 * time.Hour
)

// place is a schedule's row.
type place struct {
	Key       string
	NextSlot  *time.Time
	Paused    bool
	LastSlot  *time.Time
	LastJobID *uuid.UUID
	// LastJobState is empty if there is no such job, or no longer.
	LastJobState jobwire.State
}

func (p *place) isBusy() bool { return p.LastJobState != "" && !p.LastJobState.IsFinal() }

func readPlaces(ctx context.Context, db pg.Querier, condition string, args ...any) ([]place, error) {
	rows, _ := db.Query(ctx, `
		SELECT key, next_slot, paused, last_slot, last_job_id, COALESCE((`+jobs.StateOf("last_job_id")+`), '')
		FROM purlin.schedules WHERE `+condition+` ORDER BY key`, args...)
	return pgx.CollectRows(rows, pgx.RowToStructByPos[place])
}

func (s *schedule) waits(p *place) bool { return p.isBusy() && s.Overlap == jobwire.OverlapWait }

// due decides on a place whose next slot has come. It returns the slots to run now, and the next
// slot after that, which is the same as before if the schedule must wait.
func (s *schedule) due(p *place, now time.Time) (run []time.Time, next time.Time) {
	if s.waits(p) {
		return nil, *p.NextSlot
	} else if p.isBusy() && s.Overlap == jobwire.OverlapSkip {
		return nil, s.Next(now)
	}
	run = slices.DeleteFunc(s.Latest(*p.NextSlot, now, max(1, s.MaxMissed)), func(slot time.Time) bool {
		// A host whose clock is behind may have set the next slot to one that another has run.
		isDone := p.LastSlot != nil && !slot.After(*p.LastSlot) && p.LastSlot.Sub(now) < maxClockError
		return isDone || s.Missed == jobwire.MissedSkip && now.Sub(slot) > missedAfter
	})
	if len(run) > 1 && s.Overlap == jobwire.OverlapWait {
		return run[:1], run[1]
	}
	return run, s.Next(now)
}

func (s *schedule) newJob(cause op.Cause, slot time.Time) *jobs.Job {
	cause.Source = wire.SourceSchedule
	job := s.f.newJob(cause, orNoArguments(s.Arguments))
	job.Schedule, job.Slot = s.Key, slot.UTC()
	return job
}

// placeSchedules gives the schedules of a new configuration their rows. A slot that is due stays
// due, so a change loses none. One that is not is worked out afresh, and mostly comes out the same.
func (m *Module) placeSchedules(tx *txn.Tx, draft *config.Snapshot) error {
	if err := checkScheduledJobs(draft); err != nil {
		return err
	}
	keys, now := slices.AppendSeq([]string{}, maps.Keys(schedulesIn(draft))), m.dispatcher.Clock()
	slots := make([]*time.Time, len(keys))
	for i, key := range keys {
		if s, err := scheduleIn(draft, key); err == nil && !s.disabled {
			slots[i] = new(s.Next(now))
		}
	}
	tx.Batch.Queue(`DELETE FROM purlin.schedules WHERE key <> ALL($1)`, keys)
	tx.Batch.Queue(`
		INSERT INTO purlin.schedules AS s (key, next_slot) SELECT unnest($1::text[]), unnest($2::timestamptz[])
		ON CONFLICT (key) DO UPDATE SET next_slot = excluded.next_slot
		WHERE s.next_slot IS DISTINCT FROM excluded.next_slot AND (s.next_slot > $3 OR s.next_slot IS NULL OR excluded.next_slot IS NULL)`, keys, slots, now)
	return nil
}

// RunSchedules enqueues the jobs of the slots that come, until ctx ends. Every host does, and the
// lock on a schedule's row decides which.
func (m *Module) RunSchedules(ctx context.Context) {
	for failing := false; ; {
		pause, err := m.lookAtSchedules(ctx)
		if errors.Is(err, config.ErrStale) {
			pause, err = 0, m.dispatcher.Runner.Config.Confirm()
		}
		if err != nil && !failing && ctx.Err() == nil {
			m.log.Warn("the host cannot look after the schedules", "error", err)
		}
		if failing = err != nil; failing {
			pause = schedulePoll
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
	}
}

// lookAtSchedules takes no lock and writes nothing unless a slot can be dealt with.
func (m *Module) lookAtSchedules(ctx context.Context) (pause time.Duration, _ error) {
	snapshot, now := m.dispatcher.Runner.Config.Current(), m.dispatcher.Clock()
	if pause = schedulePoll; len(part.In(snapshot).cronSchedules())+len(schedulesPart.In(snapshot)) == 0 {
		return pause, nil
	}
	near, err := readPlaces(ctx, m.pool, `NOT paused AND next_slot <= $1`, now.Add(schedulePoll))
	var due []string
	for _, p := range near {
		if p.NextSlot.After(now) {
			pause = min(pause, p.NextSlot.Sub(m.dispatcher.Clock()))
			continue
		}
		pause = min(pause, waitingPoll)
		if s, err := scheduleIn(snapshot, p.Key); err == nil && !s.waits(&p) {
			due = append(due, p.Key)
		}
	}
	if due == nil {
		return pause, err
	}
	return pause, m.dispatcher.Runner.Run(ctx, txn.Options{Snapshot: snapshot}, func(tx *txn.Tx) error { return m.advance(ctx, tx, snapshot, due) })
}

// advance moves schedules on, in the transaction that enqueues their jobs.
func (m *Module) advance(ctx context.Context, tx *txn.Tx, snapshot *config.Snapshot, keys []string) error {
	var locked []string
	tx.Batch.Queue(pg.LeaseLocks)
	tx.Batch.Queue(`SELECT ARRAY(SELECT key FROM purlin.schedules WHERE key = ANY($1) FOR UPDATE SKIP LOCKED)`, keys).
		QueryRow(func(row pgx.Row) error { return row.Scan(&locked) })
	if err := tx.Flush(ctx); err != nil {
		return err
	}
	now := m.dispatcher.Clock()
	places, err := readPlaces(ctx, tx.DB(), `key = ANY($1) AND NOT paused AND next_slot <= $2`, locked, now)
	if err != nil {
		return err
	}
	var enqueued []*jobs.Job
	for _, p := range places {
		s, err := scheduleIn(snapshot, p.Key)
		if err != nil {
			return err
		}
		run, next := s.due(&p, now)
		if next.After(*p.NextSlot) && (len(run) == 0 || run[0].After(*p.NextSlot)) {
			tx.AfterCommit(func() {
				m.log.Info("a schedule dropped slots, by its rules", "schedule", p.Key, "from", p.NextSlot.UTC(), "overlapped", p.isBusy())
			})
		}
		for _, slot := range run {
			job := s.newJob(op.Cause{ActorID: op.System.ID, CorrelationID: uuid.Must(uuid.NewV7())}, slot)
			job.ID = uuid.Must(uuid.NewV7())
			enqueued, p.LastSlot, p.LastJobID = append(enqueued, job), &slot, &job.ID
		}
		tx.Batch.Queue(`UPDATE purlin.schedules SET next_slot = $2, last_slot = $3, last_job_id = $4 WHERE key = $1`, p.Key, next, p.LastSlot, p.LastJobID)
	}
	m.queue.Enqueue(tx, enqueued...)
	return nil
}
