package actors

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"time"

	"encoding/json/v2"

	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/events"
	"github.com/purlin/purlin/functions"
	"github.com/purlin/purlin/internal/changelog"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/actorwire"
	"github.com/purlin/purlin/sdk/wire/link"
)

// ErrReadOnly reports a write by code that may run again on another state.
var ErrReadOnly = fault.Refused("actors.turn.readOnly",
	"An actor's handler and a saga's Run can only read. Write in a saga's step, or in a trigger on the actor's event.")

const (
	// eventPage is how many events an epoch is given at once.
	eventPage = 2000
	// A turn that has lost a race holds the stream for twice as long as it took, and this much more.
	holdMargin = 250 * time.Millisecond
	// How often a turn asks for a stream that another holds.
	firstHoldPoll, maxHoldPoll = time.Millisecond, 50 * time.Millisecond
)

// run has the epoch take a turn on a head, and returns the stamp that its records are to be stored under.
func (m *Module) run(call *op.Call, typ functions.ActorType, on head, turn link.Turn, stop <-chan struct{}) (link.TurnResult, int64, error) {
	turn.ID, turn.Version, turn.Stamp, turn.Next = on.ID, on.version, on.stamp, newStamp()
	if turn.Phase != link.Perform {
		call.ReadOnly = ErrReadOnly
	}
	result, err := m.code.Turn(typ, call, turn, stop, func(ctx context.Context, path string, body []byte) ([]byte, error) {
		return m.serveStream(ctx, on, path, body)
	})
	return result, turn.Next, err
}

func (m *Module) serveStream(ctx context.Context, on head, path string, body []byte) (data []byte, err error) {
	if version, saves := strings.CutPrefix(path, link.SaveSnapshot); saves {
		_, err = m.pool.Exec(ctx, `
			INSERT INTO purlin.stream_snapshots AS s VALUES ($1, $2::text::bigint, $3)
			ON CONFLICT (stream_id) DO UPDATE SET version = excluded.version, snapshot = $3 WHERE s.version <= excluded.version`, on.id, version, body)
		return nil, err
	} else if path == link.Snapshot {
		err = m.pool.QueryRow(ctx, `SELECT snapshot FROM purlin.stream_snapshots WHERE stream_id = $1 AND version <= $2`, on.id, on.version).Scan(&data)
		if errors.Is(err, pgx.ErrNoRows) {
			err = nil
		}
		return data, err
	}
	var page []actorwire.EventData
	after, err := strconv.ParseInt(string(body), 10, 64)
	if err == nil {
		err = events.ReadStreams(ctx, m.pool, contextOf(on.Type), []changelog.Position{{ID: on.id, Version: after}}, eventPage,
			func(_ *wire.LogEntry, event actorwire.EventData) { page = append(page, event) })
	}
	if err != nil {
		return nil, err
	}
	return json.Marshal(page)
}

// proposal is what a turn would write.
type proposal struct {
	// needsHead is set if it holds only while the stream is as the turn saw it.
	needsHead bool
	// write is nil if there is nothing to write.
	write func(*write) error
}

// settle has propose take turns on the newest head, until what it proposes has committed, or the call's key turns out to have
// a receipt. A turn that another host overtakes holds the stream for its next try, so no host starves.
func (m *Module) settle(ctx context.Context, c *change, latest *head, propose func(head) (proposal, error)) error {
	holder, holds := newStamp(), false
	for {
		began, seen := time.Now(), *latest
		p, refusal := propose(seen)
		if refusal != nil && fault.From(refusal) == nil || p.write == nil && !holds && c.call.Key == nil {
			return refusal
		}
		overtaken, hold := false, 2*time.Since(began)+holdMargin
		claim := func(w *write) error {
			if holds = !w.isHeldAgainst(holder); holds {
				w.hold(holder, hold)
			}
			return nil
		}
		c.decide = func(w *write) error {
			if overtaken = p.needsHead && (w.version != seen.version || w.isHeldAgainst(holder)); overtaken {
				return claim(w)
			} else if w.release(holder); p.write == nil {
				return nil
			}
			return p.write(w)
		}
		for poll := firstHoldPoll; ; poll, c.decide = min(2*poll, maxHoldPoll), claim {
			if err := m.apply(ctx, c); err != nil {
				return err
			} else if *latest = c.after; c.replay != nil {
				return nil
			} else if !overtaken {
				return refusal
			} else if holds {
				break
			} else if err := txn.Sleep(ctx, poll); err != nil {
				return err
			}
		}
	}
}
