package sdk

import (
	"context"
	"encoding/json"
	"errors"
	"iter"
	"net/http"
	"strconv"
	"time"

	"github.com/purlin/purlin/sdk/actor"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/actorwire"
	"github.com/purlin/purlin/sdk/wire/link"
)

// maxUnreadable is how many streams a refused deploy names.
const maxUnreadable = 20

// hosted runs the turns of one type of actor for the host.
type hosted[S any] struct {
	of      *actor.Type[S]
	id      string
	idle    time.Duration
	shelved shelf[*resident[S]]
}

// resident is an actor in memory. The host may or may not have stored the records of its last turn.
type resident[S any] struct {
	*actor.Machine[S]
	stamp, next int64
	proposed    []actor.Record
}

func (h *hosted[S]) run(ctx context.Context, input []byte) ([]byte, error) {
	var turn link.Turn
	if err := json.Unmarshal(input, &turn); err != nil {
		return nil, err
	}
	take := h.take
	if turn.Phase == link.Verify {
		take = h.verify
	}
	result, err := take(ctx, turn)
	if err != nil {
		return nil, err
	}
	return json.Marshal(result)
}

func (h *hosted[S]) take(ctx context.Context, turn link.Turn) (result link.TurnResult, err error) {
	r, err := h.recall(ctx, turn)
	if err != nil {
		return result, err
	}
	switch turn.Phase {
	case link.Decide:
		result.Records, err = r.Decide(ctx, Now(ctx))
	case link.Perform:
		result.Records, err = r.Perform(ctx)
	default:
		result, err = h.handle(ctx, r, turn)
	}
	r.next, r.proposed = turn.Next, result.Records
	h.shelved.put(turn.ID, r, h.idle)
	if refusal := refusalIn(err); turn.Phase != link.Handle && actor.IsTransient(err) && (refusal == nil || !refusal.MayPass()) {
		err = &Error{Status: http.StatusServiceUnavailable, Problems: []wire.Problem{{Code: "functions.unavailable", Message: err.Error()}}}
	}
	return result, err
}

func (h *hosted[S]) handle(ctx context.Context, r *resident[S], turn link.Turn) (result link.TurnResult, _ error) {
	command, err := h.of.ReadCommand(turn.Command, turn.Arguments)
	if err != nil {
		return result, badArguments{err}
	}
	result.Reply, result.Records, err = r.Handle(ctx, command)
	if result.Failed = err != nil && result.Records != nil; result.Failed {
		return result, nil
	}
	return result, err
}

// recall returns the actor at the turn's version. It is off the shelf meanwhile, so a turn that overlaps rebuilds its own.
func (h *hosted[S]) recall(ctx context.Context, turn link.Turn) (r *resident[S], err error) {
	r = h.shelved.take(turn.ID)
	if r != nil && r.next == turn.Stamp {
		r.stamp, err = r.next, r.Apply(r.proposed...)
	}
	if r == nil || r.Version() > turn.Version || r.Version() == turn.Version && r.stamp != turn.Stamp {
		r = &resident[S]{Machine: actor.NewMachine(h.of, turn.ID)}
		r.WholeReasons, r.TypeID = true, h.id
	}
	source := gatewaySource{upTo: turn.Version}
	if r.stamp = turn.Stamp; err == nil && r.Version() < turn.Version {
		err = r.Load(ctx, source)
	}
	if err != nil {
		return nil, err
	} else if err := r.SaveSnapshot(ctx, source); err != nil {
		Log(ctx).Warn("the snapshot was not saved", "error", err)
	}
	return r, nil
}

func (h *hosted[S]) verify(ctx context.Context, _ link.Turn) (result link.TurnResult, _ error) {
	var machine *actor.Machine[S]
	for id, failed := "", false; len(result.Unreadable) < maxUnreadable; {
		page, err := readEvents(ctx, 0)
		if err != nil || len(page) == 0 {
			return result, err
		}
		for _, event := range page {
			if event.ActorID != id || id == "" {
				id, failed, machine = event.ActorID, false, actor.NewMachine(h.of, event.ActorID)
			}
			if id == "" {
				_, err = h.of.ReadEvent(event.Record)
			} else if !failed {
				err = machine.Apply(event.Record)
			}
			if err != nil && !failed && len(result.Unreadable) < maxUnreadable {
				result.Unreadable = append(result.Unreadable, err.Error())
			}
			failed, err = failed || err != nil, nil
		}
	}
	return result, nil
}

// gatewaySource is the stream of the invocation that a context belongs to.
type gatewaySource struct{ upTo int64 }

func askStream(ctx context.Context, path string, body []byte) ([]byte, error) {
	return scopeOf(ctx).invocation.call(ctx, scope{}, link.ReadStream, path, body)
}

func readEvents(ctx context.Context, after int64) (page []actorwire.EventData, _ error) {
	data, err := askStream(ctx, link.Events, strconv.AppendInt(nil, after, 10))
	if err == nil {
		err = json.Unmarshal(data, &page)
	}
	return page, err
}

func (s gatewaySource) Load(ctx context.Context, _ actor.Stream, after int64) iter.Seq2[actor.Record, error] {
	return func(yield func(actor.Record, error) bool) {
		for reached := after; reached < s.upTo; {
			page, err := readEvents(ctx, reached)
			if err == nil && len(page) == 0 {
				err = errors.New("the stream ends before its version")
			}
			if err != nil {
				yield(actor.Record{}, err)
				return
			}
			for _, event := range page {
				if reached = event.Version; reached > s.upTo || !yield(event.Record, nil) {
					return
				}
			}
		}
	}
}

func (gatewaySource) Snapshot(ctx context.Context, _ actor.Stream) ([]byte, error) {
	return askStream(ctx, link.Snapshot, nil)
}

func (gatewaySource) SaveSnapshot(ctx context.Context, _ actor.Stream, version int64, snapshot []byte) error {
	_, err := askStream(ctx, link.SaveSnapshot+strconv.FormatInt(version, 10), snapshot)
	return err
}
