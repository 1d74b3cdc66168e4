package actors

import (
	"context"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/internal/coalesce"
	"github.com/purlin/purlin/internal/journal"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/sdk/actor"
)

var lookLimits = coalesce.Limits{Lanes: 1, MaxGroup: 500}

// look is the read before a turn. It begins after the command has arrived, so no host answers from a state that was
// outdated by then, and none runs a handler for a command that is done already.
type look struct {
	call   *op.Call
	stream actor.Stream

	head     head
	keyKnown bool
	version  int64
}

func (m *Module) look(call *op.Call, stream actor.Stream) (*look, error) {
	l := &look{call: call, stream: stream}
	if err := m.looks.Do(l); err != nil {
		return nil, err
	}
	return l, call.Confirm(l.version)
}

func (m *Module) lookAll(group []*look) error {
	var batch pgx.Batch
	var version int64
	var keys []uuid.UUID
	heads, known := make(map[actor.Stream]*head, len(group)), map[uuid.UUID]bool{}
	for _, l := range group {
		if heads[l.stream] = (&head{Stream: l.stream}); l.call.Key != nil {
			keys = append(keys, l.call.Key.ID)
		}
	}
	m.runner.Config.Check(&batch, &version)
	queueHeads(&batch, heads, false)
	journal.FindKnown(&batch, keys, func(id uuid.UUID) { known[id] = true })
	err := m.pool.SendBatch(context.Background(), &batch).Close()
	for _, l := range group {
		l.head, l.version, l.keyKnown = *heads[l.stream], version, l.call.Key != nil && known[l.call.Key.ID]
	}
	return err
}
