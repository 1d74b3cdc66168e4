package events

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"encoding/json/v2"

	"github.com/purlin/purlin/internal/changelog"
	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/sdk/wire/eventwire"
)

// heartbeat is how often a stream says where it is. That keeps proxies from closing it, and ends it
// soon after its token has.
const heartbeat = 15 * time.Second

// stream is the sending side of one live reader.
type stream struct {
	*hub
	send   func([]byte) error
	filter filter
	// sent is the place up to which the reader has all their events.
	sent int64
	// told is the last Access that the reader was sent.
	told string
}

// serve follows the feed for a caller, and ends with the reason if they may know it.
func (h *hub) serve(ctx context.Context, call *op.Call, f filter, after int64, send func([]byte) error) error {
	var lost error
	s := &stream{hub: h, filter: f, sent: after, send: func(messages []byte) error { lost = send(messages); return lost }}
	err := s.run(ctx, call)
	if failure := fault.From(err); failure != nil {
		problem, _ := json.Marshal(failure.Problems[0]) // It holds only plain values.
		return send(fmt.Appendf(nil, "event: error\ndata: %s\n\n", problem))
	} else if lost == nil && ctx.Err() == nil {
		h.dispatcher.Log.Warn("a live stream has ended, and its reader must resume", "error", err)
	}
	return err
}

// run starts afresh from what it has sent whenever the caller's rights or the configuration change, or they fall behind.
func (s *stream) run(ctx context.Context, call *op.Call) error {
	userID := call.Caller.ID
	if err := s.count(userID, 1); err != nil {
		return err
	}
	defer func() { _ = s.count(userID, -1) }() // Fewer are never too many.
	err := s.mark()
	for err == nil {
		if call, err = call.Renew(ctx); err == nil {
			err = s.follow(ctx, call)
		}
		if errors.Is(err, config.ErrStale) {
			err = nil
		}
	}
	return err
}

// mark tells the reader their place, with no event.
func (s *stream) mark() error { return s.send(appendMark(nil, s.sent)) }

func appendMark(dst []byte, place int64) []byte { return fmt.Appendf(dst, "id: %d\n\n", place) }

func appendEvent(dst []byte, event *eventwire.Event) []byte {
	data, _ := json.Marshal(event) // Its data was JSON already. It is written on one line.
	return fmt.Appendf(dst, "id: %s\ndata: %s\n\n", event.Cursor, data)
}

// check returns config.ErrStale if the call must be renewed. Revocations reach only a caller that the
// host remembers, and the credential gives such a one every time.
func (s *stream) check(ctx context.Context, call *op.Call) error {
	caller, err := call.Credential(ctx)
	if err == nil && (caller != call.Caller || call.IsOutdated(s.dispatcher.Runner.Config.Current())) {
		return config.ErrStale
	}
	return err
}

// follow sends events for as long as the call stays current.
func (s *stream) follow(ctx context.Context, call *op.Call) error {
	var end int64
	err := s.inTurn(ctx, func() (err error) { end, err = changelog.Settled(ctx, s.pool); return err })
	if err = cmp.Or(err, s.check(ctx, call)); err != nil {
		return err
	}
	if access := s.access(call); access != s.told {
		s.told, err = access, s.send(fmt.Appendf(nil, "event: access\ndata: %q\n\n", access))
	}
	r := &reader{call: call, topics: s.interests(call, s.filter), wake: make(chan struct{}, 1)}
	offeredAfter := s.join(r, end)
	defer s.leave(r)
	for err == nil && s.sent < offeredAfter {
		err = s.catchUp(ctx, call)
	}
	for beats := time.Tick(heartbeat); err == nil; {
		select {
		case <-ctx.Done():
			err = ctx.Err()
		case <-r.wake:
			err = s.pass(ctx, r)
		case <-beats:
			if err = s.pass(ctx, r); err == nil {
				err = s.mark()
			}
		}
	}
	return err
}

// catchUp sends one page of the feed.
func (s *stream) catchUp(ctx context.Context, call *op.Call) error {
	var feed eventwire.Feed
	err := s.inTurn(ctx, func() (err error) {
		call.Now = s.dispatcher.Clock()
		feed, err = s.page(ctx, call, s.filter, s.sent, scanned)
		return err
	})
	if err = cmp.Or(call.ConfirmNow(), s.check(ctx, call), err); err != nil {
		return err
	}
	var events []byte
	for i := range feed.Items {
		events = appendEvent(events, &feed.Items[i])
	}
	s.sent, _ = strconv.ParseInt(feed.NextCursor, 10, 64) // It was just written from a number.
	return s.send(appendMark(events, s.sent))
}

// pass sends those of the offered events that the caller may see.
func (s *stream) pass(ctx context.Context, r *reader) (err error) {
	offers, place, left := s.take(r)
	r.call.Now = s.dispatcher.Clock()
	var events []byte
	for _, o := range offers {
		for _, h := range o.wanted {
			var event *eventwire.Event
			if err == nil && changelog.Place(h.LogEntry) > s.sent {
				event, err = s.filter.show(ctx, r.call, o.stretch, h)
			}
			if event != nil {
				events = appendEvent(events, event)
			}
		}
	}
	if err = cmp.Or(s.check(ctx, r.call), err); err != nil {
		return err
	}
	if s.sent = max(s.sent, place); events != nil {
		err = s.send(events)
	}
	if err == nil && left {
		return config.ErrStale
	}
	return err
}
