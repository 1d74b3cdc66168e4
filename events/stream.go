package events

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"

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
	send  func([]byte) error
	given eventwire.Filter
	// sent is the place up to which the reader has all their events.
	sent int64
}

// serve follows the feed for a caller. Whenever their rights or the configuration change, or they
// fall behind, it starts afresh from what it has sent.
func (h *hub) serve(ctx context.Context, call *op.Call, given eventwire.Filter, after int64, send func([]byte) error) error {
	for _, who := range []string{call.Caller.ID, ""} {
		h.streams(who).Add(1)
		defer h.streams(who).Add(-1)
	}
	s := &stream{hub: h, send: send, given: given, sent: after}
	err := s.mark()
	for err == nil {
		if call, err = call.Renew(ctx); err == nil {
			err = s.follow(ctx, call)
		}
	}
	if failure := fault.From(err); failure != nil {
		problem, _ := json.Marshal(failure.Problems[0]) // It holds only plain values.
		return send(slices.Concat([]byte("event: error\ndata: "), problem, []byte("\n\n")))
	}
	return err
}

// mark tells the reader their place, with no event.
func (s *stream) mark() error { return s.send(fmt.Appendf(nil, "id: %d\n\n", s.sent)) }

func appendEvent(dst []byte, event *eventwire.Event) []byte {
	data, _ := json.Marshal(event) // Its data was JSON already. It is written on one line.
	return fmt.Appendf(dst, "id: %s\ndata: %s\n\n", event.Cursor, data)
}

// follow returns nil when the call must be renewed.
func (s *stream) follow(ctx context.Context, call *op.Call) error {
	f, err := s.readFilter(call, s.given)
	if err != nil {
		return err
	}
	end, err := changelog.Settled(ctx, s.pool)
	if err != nil {
		return err
	}
	r := &reader{call: call, topics: []string{generalTopic}, wake: make(chan struct{}, 1)}
	for _, owner := range s.Owners {
		r.topics = append(r.topics, owner.Interests(call, f.within)...)
	}
	offeredAfter := s.join(r, end)
	defer s.leave(r)
	for s.sent < offeredAfter {
		if current, err := s.catchUp(ctx, call, f); err != nil || !current {
			return err
		}
	}
	for beats := time.Tick(heartbeat); ; {
		beat := false
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-r.wake:
		case <-beats:
			beat = true
		}
		offers, place, left := s.take(r)
		if _, expired := call.Credential(ctx); expired != nil || call.IsOutdated(s.dispatcher.Runner.Config.Current()) && offers != nil {
			return expired
		}
		if err := s.pass(ctx, call, f, offers); err != nil {
			return err
		}
		if s.sent = max(s.sent, place); left {
			return nil
		} else if beat {
			if err := s.mark(); err != nil {
				return err
			}
		}
	}
}

// catchUp sends one page of the feed, unless it turns out that the call is no longer current.
func (s *stream) catchUp(ctx context.Context, call *op.Call, f filter) (current bool, _ error) {
	call.Now = s.dispatcher.Clock()
	feed, err := s.page(ctx, call, f, s.sent, scanned)
	if outdated := call.ConfirmNow(); errors.Is(outdated, config.ErrStale) {
		return false, nil
	} else if err = cmp.Or(outdated, err); err != nil {
		return false, err
	}
	var events []byte
	for i := range feed.Items {
		events = appendEvent(events, &feed.Items[i])
	}
	s.sent, _ = strconv.ParseInt(feed.NextCursor, 10, 64) // It was just written from a number.
	return true, s.send(events)
}

// pass sends those of the offered events that the caller may see.
func (s *stream) pass(ctx context.Context, call *op.Call, f filter, offers []offer) error {
	var events []byte
	call.Now = s.dispatcher.Clock()
	for _, o := range offers {
		for _, h := range o.wanted {
			if !f.keeps(h) || changelog.Place(h.LogEntry) <= s.sent {
				continue
			}
			if event, err := o.show(ctx, call, h); err != nil {
				return err
			} else if event != nil {
				events = appendEvent(events, event)
			}
		}
	}
	if events == nil {
		return nil
	}
	return s.send(events)
}
