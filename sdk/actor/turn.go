package actor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
)

// The limits of what one turn raises.
const (
	MaxEvents    = 1000
	MaxEventSize = 1 << 20
	MaxTurnSize  = 16 << 20
)

// Turn is the handling of one message. It is not safe for concurrent use, nor after the handler has returned.
type Turn[S any] struct {
	// ID is the actor's. Version is that of its last event, and 0 for a new actor.
	ID      string
	Version int64
	// State is as it was before the turn: a raised event does not show in it. The handler of a plain actor
	// changes it. Any other gets a shallow copy, and must leave its maps and slices alone.
	State *S

	machine *Machine[S]
	records []Record
	size    int
	// mistake fails the turn, whatever its handler returns.
	mistake error
	// closing is the event that a saga's turn ends with. Once it is set, nothing more is raised.
	closing SagaEvent
}

// Raise adds events to the turn. They are stored together once the handler has returned, unless it returns an error.
func (t *Turn[S]) Raise(events ...Event[S]) {
	for _, event := range events {
		if t.closing == nil || isEnding(t.closing) {
			t.add(event)
		}
	}
}

func (t *Turn[S]) add(event any) {
	if t.mistake != nil {
		return
	}
	record, err := t.machine.record(event, t.Version+int64(len(t.records))+1)
	if t.size += len(record.Data); err == nil && (len(t.records) == MaxEvents || t.size > MaxTurnSize) {
		err = fmt.Errorf("actor: a turn raises %d events at most, of %d MiB in all", MaxEvents, MaxTurnSize>>20)
	}
	t.records, t.mistake = append(t.records, record), err
}

// Complete ends a saga with a result, which is stored as JSON in the same append as the turn's events.
func (t *Turn[S]) Complete(result any) {
	data, err := encode(result)
	t.close(Completed{data}, err)
}

// Fail ends a saga as an error would, and has its steps undone. But the turn's events are kept, and its caller gets a reply.
func (t *Turn[S]) Fail(code, reason string) {
	t.close(Compensating{t.machine.cut(Failure{code, reason})}, nil)
}

func (t *Turn[S]) close(with SagaEvent, mistake error) {
	if !t.machine.typ.IsSaga() {
		mistake = errors.New("actor: only a saga can complete or fail")
	}
	if t.closing == nil {
		t.closing, t.mistake = with, cmp.Or(t.mistake, mistake)
	}
}

// Spawn creates another actor in the same [System], with a new id. It lives on by itself.
func (t *Turn[S]) Spawn[C, R any](ctx context.Context, of *Type[C], command Command[C, R]) (Ref[C], error) {
	system := SystemOf(ctx)
	if system == nil {
		return Ref[C]{}, errors.New("actor: this turn runs in no System; in a host, call other actors from a saga's step or a trigger")
	}
	return system.Create(ctx, of, command)
}
