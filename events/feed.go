package events

import (
	"cmp"
	"context"
	"net/http"
	"strconv"
	"time"

	"github.com/purlin/purlin/internal/changelog"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/eventwire"
)

// maxScanTime is how long a page looks for events that its reader may see, before it answers with fewer.
const maxScanTime = 2 * time.Second

func (m *Module) feedOperation() *op.Operation {
	return op.Read(op.Spec{
		Name: "events.feed", Method: http.MethodGet, Path: "events", Access: op.SignedIn,
		Summary: "Read the events that you may see. With \"Accept: text/event-stream\", follow them live",
		Events: "Each message has an Event, as in a page's Items, for its data and that event's Cursor for its id. One with only an id is a heartbeat. " +
			"The message \"access\" has the page's Access, at the start and when that changes. The message \"error\" has a Problem, and is the last.",
		Errors: []*fault.Code{op.ErrBadLimit, op.ErrBadCursor, ErrBadFilter, ErrNoConsumer, ErrTooManyStreams},
	}, func(ctx context.Context, call *op.Call, req eventwire.FeedRequest) (feed eventwire.Feed, _ error) {
		limit, err := op.Limit(req.Limit)
		if err != nil {
			return feed, err
		}
		f, err := m.readFilter(call, req.Filter)
		if err != nil {
			return feed, err
		}
		after, err := m.start(ctx, call, req)
		switch {
		case err != nil:
			return feed, err
		case call.WantsStream():
			call.Stream = func(ctx context.Context, send func([]byte) error) error {
				return m.hub.serve(ctx, call, f, after, send)
			}
			return feed, m.hub.admit(call.Caller.ID)
		}
		feed, err = m.page(ctx, call, f, after, limit)
		feed.Access = m.access(call)
		return feed, err
	})
}

// start returns the place that a request reads from.
func (m *Module) start(ctx context.Context, call *op.Call, req eventwire.FeedRequest) (int64, error) {
	cursor := req.After
	if call.WantsStream() {
		cursor = cmp.Or(call.Header.Get("Last-Event-ID"), cursor)
	}
	switch {
	case cursor == "" && req.Consumer != "":
		return consumerCursor(ctx, m.pool, call.Caller.ID, req.Consumer)
	case cursor == "" && call.WantsStream():
		cursor = eventwire.Now
	}
	return place(ctx, m.pool, cmp.Or(cursor, "0"))
}

// place reads a cursor. One beyond the end, as after a restore of an older backup, would skip events.
func place(ctx context.Context, db pg.Querier, cursor string) (int64, error) {
	if cursor == eventwire.Now {
		return changelog.Settled(ctx, db)
	}
	end, err := changelog.Highest(ctx, db)
	if err != nil {
		return 0, err
	}
	at, err := strconv.ParseInt(cursor, 10, 64)
	if err != nil || at < 0 || at > end {
		return 0, op.ErrBadCursor.Msgf("The cursor is not one of this feed's.")
	}
	return at, nil
}

func (m *Module) page(ctx context.Context, call *op.Call, f filter, after int64, limit int) (feed eventwire.Feed, _ error) {
	end, err := changelog.Settled(ctx, m.pool)
	room, began := changelog.MaxPageBytes, time.Now()
	for size := min(2*limit, scanned); err == nil && after < end && len(feed.Items) < limit && room > 0 && time.Since(began) < maxScanTime; size = scanned {
		var entries []wire.LogEntry
		var s *stretch
		if entries, err = changelog.Between(ctx, m.pool, after, end, size); err != nil || len(entries) == 0 {
			break
		}
		if s, err = m.load(ctx, call.Config, entries, f.mayKeep); err != nil {
			break
		}
		after = changelog.Place(&entries[len(entries)-1])
		for _, h := range s.happenings {
			event, err := f.show(ctx, call, s, h)
			if err != nil {
				return feed, err
			} else if event == nil {
				continue
			}
			if feed.Items, room = append(feed.Items, *event), room-len(event.Data); len(feed.Items) == limit {
				after = changelog.Place(h.LogEntry)
				break
			}
		}
	}
	feed.NextCursor, feed.HasMore = pg.Version(after), after < end
	return feed, err
}
