package actors

import (
	"context"
	"fmt"
	"time"

	"encoding/json/v2"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/events"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/actor"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/actorwire"
)

// head is a stream's row. That of a stream with no events has only its name.
type head struct {
	actor.Stream
	id             uuid.UUID
	version, stamp int64
	holder         int64
	heldUntil      *time.Time

	createdAt, updatedAt time.Time
	createdBy            string

	// The rest is a saga's.
	saga                saga
	wakeAt, leasedUntil *time.Time
	turn                int64

	// changed is set once it differs from its row.
	changed bool
}

// saga is what the host needs of a saga's stream to drive it.
type saga struct {
	actor.Standing
	// Cause is that of the command which started it.
	Cause op.Cause
	// Effect names the step or the Undo that is under way, as an id does a job.
	Effect      uuid.UUID `json:",omitzero"`
	EffectBegan time.Time `json:",omitzero"`
	// Attempts counts the failures since it last moved on, and Counted those that may fail its step.
	Attempts, Counted int            `json:",omitzero"`
	Problem           *actor.Failure `json:",omitzero"`
}

func (h *head) isSaga() bool { return h.saga.Status != "" }

func contextOf(typeID string) string { return "actor:" + typeID }

func (h *head) ref() events.Ref { return events.Ref{Context: contextOf(h.Type), ID: h.id} }

// isHeldAgainst reports whether another turn than the holder's is to come next.
func (h *head) isHeldAgainst(holder int64) bool {
	return h.holder != holder && h.heldUntil != nil && time.Now().Before(*h.heldUntil)
}

func (h *head) hold(holder int64, d time.Duration) {
	h.holder, h.heldUntil, h.changed = holder, new(time.Now().Add(d)), true
}

func (h *head) release(holder int64) {
	if h.holder == holder {
		h.holder, h.heldUntil, h.changed = 0, nil, true
	}
}

// rest leaves a saga to whichever host finds it due at that time, or with nil to a command.
func (h *head) rest(until *time.Time) {
	h.wakeAt, h.leasedUntil, h.changed = until, nil, true
}

// advance moves the head past one record, and returns that as it is to be stored. mask takes secrets out of a text.
func (h *head) advance(call *op.Call, record actor.Record, mask func(string) string) (actor.Record, error) {
	if h.version == 0 {
		h.id, h.createdAt, h.createdBy = uuid.Must(uuid.NewV7()), call.Now, call.Caller.ID
		if user := call.Cause().User(); user != "" {
			h.createdBy = user
		}
	}
	h.version, h.updatedAt, h.changed = h.version+1, call.Now, true
	event, err := actor.ReadSagaEvent(record)
	if err == nil && event != nil {
		event = masked(event, mask)
		h.saga.apply(call, event)
		record, err = actor.RecordOf(event)
	}
	if record.Version = h.version; h.saga.Status.IsFinal() {
		h.rest(nil)
	} else if h.isSaga() && (h.saga.Step == "" || h.saga.Attempts == 0) { // A command does not cut a step's pause short.
		h.wakeAt = new(call.Now)
	}
	return record, err
}

func (s *saga) apply(call *op.Call, event actor.SagaEvent) {
	step := s.Step
	switch s.Apply(event); event.(type) {
	case actor.Started:
		s.Cause = call.Cause()
		s.Cause.Source = wire.SourceSaga
	case actor.StepBegun, actor.UndoBegun:
		s.Effect, s.EffectBegan = uuid.New(), call.Now
	}
	if s.Step == "" {
		s.Effect, s.EffectBegan = uuid.Nil, time.Time{}
	}
	if s.Step != step || s.Status.IsFinal() {
		s.clearProblem()
	}
}

func (s *saga) clearProblem() { s.Attempts, s.Counted, s.Problem = 0, 0, nil }

// masked cuts a reason only after masking it, so that no half of a secret is left.
func masked(event actor.SagaEvent, mask func(string) string) actor.SagaEvent {
	switch e := event.(type) {
	case actor.StepFailed:
		return actor.StepFailed{Step: e.Step, Failure: maskedFailure(e.Failure, mask)}
	case actor.Compensating:
		return actor.Compensating{Failure: maskedFailure(e.Failure, mask)}
	case actor.Failed:
		return actor.Failed{Failure: maskedFailure(e.Failure, mask)}
	}
	return event
}

func maskedFailure(f actor.Failure, mask func(string) string) actor.Failure {
	return actor.Failure{Code: mask(f.Code), Reason: fmt.Sprintf("%.*s", actor.MaxReason, mask(f.Reason))}
}

func (h *head) wire() actorwire.Stream {
	stream := actorwire.Stream{Type: h.Type, ID: h.ID, Version: h.version, CreatedAt: h.createdAt.UTC(), CreatedBy: h.createdBy, UpdatedAt: h.updatedAt.UTC()}
	if h.isSaga() {
		stream.Saga = &actorwire.Saga{Standing: h.saga.Standing, Problem: h.saga.Problem, Attempts: h.saga.Attempts}
	}
	if h.wakeAt != nil {
		stream.Saga.NextAt = new(h.wakeAt.UTC())
	}
	return stream
}

const headColumns = `id, type, key, version, stamp, holder, held_until, created_at, updated_at, created_by, wake_at, leased_until, turn, saga`

func scanHead(row pgx.CollectableRow) (h head, _ error) {
	var saga []byte
	err := row.Scan((*[16]byte)(&h.id), &h.Type, &h.ID, &h.version, &h.stamp, &h.holder, &h.heldUntil, &h.createdAt, &h.updatedAt, &h.createdBy,
		&h.wakeAt, &h.leasedUntil, &h.turn, &saga)
	if err == nil && saga != nil {
		err = json.Unmarshal(saga, &h.saga)
	}
	return h, err
}

// queueHeads queues the query that fills in heads which have only their names. With lock, it locks their rows.
func queueHeads(batch *pgx.Batch, heads map[actor.Stream]*head, lock bool) {
	types, keys := pg.NewArray(len(heads)), pg.NewArray(len(heads))
	for stream := range heads {
		types.Add(value.OfText(stream.Type))
		keys.Add(value.OfText(stream.ID))
	}
	sql := `
		SELECT s.* FROM (SELECT * FROM unnest($1::text[], $2::text[]) AS n (of_type, named) ORDER BY 1, 2) names,
		LATERAL (SELECT ` + headColumns + ` FROM purlin.streams WHERE key = named AND type = of_type `
	if lock {
		sql += `FOR NO KEY UPDATE) s`
	} else {
		sql += `OFFSET 0) s`
	}
	batch.Queue(sql, types, keys).Query(func(rows pgx.Rows) error {
		found, err := pgx.CollectRows(rows, scanHead)
		for _, h := range found {
			*heads[h.Stream] = h
		}
		return err
	})
}

// readHead fails with ErrNotFound for a stream that has no events.
func readHead(ctx context.Context, db pg.Querier, stream actor.Stream) (head, error) {
	var batch pgx.Batch
	h := head{Stream: stream}
	queueHeads(&batch, map[actor.Stream]*head{stream: &h}, false)
	if err := db.SendBatch(ctx, &batch).Close(); err != nil || h.version > 0 {
		return h, err
	}
	return h, ErrNotFound
}

// queueWrite stores the heads that have changed. A new one that another host has made meanwhile violates oneHead.
func queueWrite(batch *pgx.Batch, heads map[actor.Stream]*head) error {
	var c [16]pg.Array
	for _, h := range heads {
		if !h.changed || h.version == 0 {
			continue
		}
		c[0].AddID(h.id)
		for i, v := range [...]value.Value{
			value.OfText(h.Type), value.OfText(h.ID), value.OfInt(h.version), value.OfInt(h.stamp), value.OfInt(h.holder), orEmpty(h.heldUntil),
			value.OfTime(h.createdAt), value.OfTime(h.updatedAt), value.OfText(h.createdBy), orEmpty(h.wakeAt), orEmpty(h.leasedUntil), value.OfInt(h.turn),
			value.OfText(string(h.saga.Status)), value.OfBool(h.saga.Problem != nil),
		} {
			c[1+i].Add(v)
		}
		if !h.isSaga() {
			c[15].Add(value.Value{})
		} else if saga, err := json.Marshal(h.saga); err == nil {
			c[15].AddBytes(saga)
		} else {
			return err
		}
	}
	if c[0].Len() == 0 {
		return nil
	}
	args := make([]any, len(c))
	for i := range c {
		args[i] = &c[i]
	}
	batch.Queue(`
		INSERT INTO purlin.streams (id, type, key, version, stamp, holder, held_until, created_at, updated_at, created_by, wake_at, leased_until, turn, status, stuck, saga)
		SELECT unnest($1::uuid[]), unnest($2::text[]), unnest($3::text[]), unnest($4::bigint[]), unnest($5::bigint[]), unnest($6::bigint[]),
		       unnest($7::timestamptz[]), unnest($8::timestamptz[]), unnest($9::timestamptz[]), unnest($10::text[]), unnest($11::timestamptz[]),
		       unnest($12::timestamptz[]), unnest($13::bigint[]), NULLIF(unnest($14::text[]), ''), unnest($15::boolean[]), unnest($16::json[])
		ON CONFLICT (id) DO UPDATE SET (version, stamp, holder, held_until, updated_at, wake_at, leased_until, turn, status, stuck, saga) = (
			excluded.version, excluded.stamp, excluded.holder, excluded.held_until, excluded.updated_at,
			excluded.wake_at, excluded.leased_until, excluded.turn, excluded.status, excluded.stuck, excluded.saga)`, args...)
	return nil
}

const oneHead = "stream_has_one_head"

func orEmpty(at *time.Time) value.Value {
	if at == nil {
		return value.Value{}
	}
	return value.OfTime(*at)
}
