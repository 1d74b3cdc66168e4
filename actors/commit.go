package actors

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/purlin/purlin/events"
	"github.com/purlin/purlin/functions"
	"github.com/purlin/purlin/internal/coalesce"
	"github.com/purlin/purlin/internal/journal"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/actor"
	"github.com/purlin/purlin/sdk/wire/actorwire"
)

var changeLimits = coalesce.Limits{Lanes: 2, MaxGroup: 200, Worthwhile: 16, Overdue: 5 * time.Millisecond}

// change is one write to a stream. Those that wait at the same moment share a commit.
type change struct {
	call   *op.Call
	typ    functions.ActorType
	stream actor.Stream
	// decide is called with the head locked, unless the call's key has a receipt. It may be called again after a rollback.
	decide func(w *write) error

	// after is the head as it was left. replay is the receipt, if the key had one.
	after  head
	replay []byte
	err    error
}

// write is a change within its transaction.
type write struct {
	*change
	*head
	tx      *txn.Tx
	sampled *[]sample
	module  *Module
}

// sample names the first event that a build wrote under a name.
type sample struct {
	typeID, name string
	build        uuid.UUID
}

// errApart tells the members of a group that it has stored nothing, for a reason that need not be their own.
var errApart = errors.New("the group has rolled back")

// apply makes a change, and returns its error.
func (m *Module) apply(ctx context.Context, c *change) error {
	err := m.changes.Do(c)
	if errors.Is(err, errApart) || err == nil && errors.Is(c.err, journal.ErrHeld) {
		if err = m.transact(ctx, []*change{c}, false); pg.Failure(err).ConstraintName == oneHead {
			err = m.transact(ctx, []*change{c}, false) // It finds the other host's row now.
		}
	}
	return cmp.Or(err, c.err)
}

func (m *Module) commit(group []*change) error {
	err := m.transact(context.Background(), group, true)
	if err != nil && !txn.IsShared(err) {
		return errApart
	}
	return err
}

func (m *Module) transact(ctx context.Context, group []*change, shared bool) error {
	options := txn.Options{Snapshot: m.runner.Config.Current(), NoWait: shared}
	heads := make(map[actor.Stream]*head, len(group))
	for _, c := range group {
		if heads[c.stream] = (&head{Stream: c.stream}); c.call.Key != nil {
			options.Keys = append(options.Keys, c.call.Key)
		}
	}
	var sampled []sample
	return m.runner.Run(ctx, options, func(tx *txn.Tx) error {
		queueHeads(tx.Batch, heads, true)
		if err := tx.Flush(ctx); err != nil {
			return err
		}
		for _, c := range group {
			w := &write{c, heads[c.stream], tx, &sampled, m}
			if c.replay, c.err = nil, c.call.Confirm(options.Snapshot.Version); c.err == nil {
				c.replay, c.err = tx.Replay(c.call.Key)
			}
			if c.err == nil && c.replay == nil {
				if err := c.decide(w); err != nil { // It may have changed the head in part.
					return err
				}
			}
			c.after = *w.head
		}
		tx.AfterCommit(func() { m.committed(heads, sampled) })
		return queueWrite(tx.Batch, heads)
	})
}

func (m *Module) committed(heads map[actor.Stream]*head, sampled []sample) {
	for _, s := range sampled {
		m.sampled.Store(s, true)
	}
	for _, h := range heads {
		if h.changed && h.wakeAt != nil && h.leasedUntil == nil {
			m.wakeAt(*h.wakeAt)
		}
	}
}

// append adds records to the stream and to the change log. A stamp of 0 is one that no epoch knows.
func (w *write) append(records []actor.Record, stamp int64) error {
	if len(records) > 0 {
		w.stamp = cmp.Or(stamp, newStamp())
	}
	var permission string
	if len(w.typ.EventPermissions) > 0 {
		permission = w.typ.EventPermissions[0]
	}
	for _, record := range records {
		record, err := w.advance(w.call, record, w.typ.Mask)
		if err != nil {
			return err
		}
		data := actorwire.EventData{ActorID: w.ID, Record: record}
		entry, err := events.StreamEntry(w.call, actorwire.EventType(w.typ.ID, record.Name), w.ref(), record.Version, permission, data)
		if err != nil {
			return err
		}
		w.tx.Log(entry)
		w.noteSample(record)
	}
	return nil
}

// noteSample is for actors alone. A saga's events matter only until it has ended, and until then a deploy reads them all.
func (w *write) noteSample(record actor.Record) {
	s := sample{w.Type, record.Name, w.typ.BuildID()}
	if _, stored := w.module.sampled.Load(s); !stored && !w.isSaga() && !slices.Contains(*w.sampled, s) {
		*w.sampled = append(*w.sampled, s)
		w.tx.Batch.Queue(`INSERT INTO purlin.stream_samples VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING`, s.typeID, s.name, s.build, []byte(record.Data))
	}
}

func newStamp() int64 { return rand.Int64() | 1 }
