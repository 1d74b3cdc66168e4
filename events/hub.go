package events

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/purlin/purlin/internal/changelog"
	"github.com/purlin/purlin/internal/coalesce"
	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/txn"
)

// The limits of live readers on one host.
const (
	MaxStreams        = 20_000
	MaxStreamsPerUser = 1000
	// maxOffers is how many stretches may wait for one reader. A slower one reads the feed by itself.
	maxOffers = 16
	// maxCatchingUp is how many streams read by themselves at once. After a change of configuration they all want to.
	maxCatchingUp = 2
)

// ErrTooManyStreams reports a live reader for whom there is no room.
var ErrTooManyStreams = fault.TooFast("events.tooManyStreams", "You, or this host, have too many live streams open.")

const (
	// confirmEvery is how soon a quiet stream ends after its token was revoked.
	confirmEvery = time.Second
	// pausePerReader is about ten times what it costs to send to one.
	pausePerReader, maxPause = 300 * time.Microsecond, 300 * time.Millisecond
)

var livePace = pace{poll: 100 * time.Millisecond, gather: 100 * time.Millisecond}

// hub reads the change log once for all of a host's live readers, and offers each event only to those
// who are interested in one of its topics.
type hub struct {
	*Module
	logged, turns chan struct{}
	// confirmedAt is when the follower last looked for changes of access.
	confirmedAt time.Time

	mu      sync.Mutex
	readers map[*reader]bool
	byTopic map[string]map[*reader]bool
	// place is how far every reader has been offered their events.
	place int64
	// open counts the streams by user, and those of all under "".
	open map[string]int
}

func newHub(m *Module) *hub {
	return &hub{
		Module: m, logged: make(chan struct{}, 1), turns: make(chan struct{}, maxCatchingUp),
		readers: map[*reader]bool{}, byTopic: map[string]map[*reader]bool{}, open: map[string]int{},
	}
}

// reader is one stream, for as long as its caller and the configuration stay as they are.
type reader struct {
	call   *op.Call
	topics []string
	wake   chan struct{}

	// The hub's lock guards these. Once left is set the reader gets no more, and has been offered all up to place.
	offers []offer
	left   bool
	place  int64
}

type offer struct {
	*stretch
	wanted []happening
}

// count adds to the number of a user's streams, and refuses to go past a limit.
func (h *hub) count(userID string, more int) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.open[userID]+more > MaxStreamsPerUser || h.open[""]+more > MaxStreams {
		return ErrTooManyStreams
	}
	h.open[""] += more
	if h.open[userID] += more; h.open[userID] == 0 {
		delete(h.open, userID)
	}
	return nil
}

// admit reports whether there is room for one more stream of a user, and does not take it.
func (h *hub) admit(userID string) error {
	if err := h.count(userID, 1); err != nil {
		return err
	}
	return h.count(userID, -1)
}

// inTurn keeps the streams that read by themselves from taking every connection.
func (h *hub) inTurn(ctx context.Context, read func() error) error {
	select {
	case h.turns <- struct{}{}:
		defer func() { <-h.turns }()
		return read()
	case <-ctx.Done():
		return ctx.Err()
	}
}

// join adds a reader, and returns the place after which it is offered its events. end is a settled place.
func (h *hub) join(r *reader, end int64) int64 {
	h.mu.Lock()
	defer h.mu.Unlock()
	if len(h.readers) == 0 {
		h.place = max(h.place, end)
	}
	h.readers[r] = true
	for _, topic := range r.topics {
		if h.byTopic[topic] == nil {
			h.byTopic[topic] = map[*reader]bool{}
		}
		h.byTopic[topic][r] = true
	}
	return h.place
}

// drop needs the lock.
func (h *hub) drop(r *reader) {
	if r.left {
		return
	}
	r.left, r.place = true, h.place
	delete(h.readers, r)
	for _, topic := range r.topics {
		if delete(h.byTopic[topic], r); len(h.byTopic[topic]) == 0 {
			delete(h.byTopic, topic)
		}
	}
	coalesce.Signal(r.wake)
}

func (h *hub) leave(r *reader) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.drop(r)
}

// take returns what a reader has been offered, and the place up to which that is all.
func (h *hub) take(r *reader) (offers []offer, place int64, left bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if offers, r.offers, place = r.offers, nil, h.place; r.left {
		place = r.place
	}
	return offers, place, r.left
}

// offer hands out what is new, and wakes those whom it concerns. Each costs a system call, so the more
// there were, the longer it lets the next events collect.
func (h *hub) offer(ctx context.Context) (found int, err error) {
	concerned := map[*reader]bool{}
	for range maxOffers / 4 {
		if found, err = h.next(ctx, concerned); found < scanned {
			break
		}
	}
	for r := range concerned {
		coalesce.Signal(r.wake)
	}
	if pause := min(time.Duration(len(concerned))*pausePerReader, maxPause); found < scanned {
		_ = txn.Sleep(ctx, pause)
	}
	return found, err
}

// next reads one stretch, and hands it out.
func (h *hub) next(ctx context.Context, concerned map[*reader]bool) (found int, _ error) {
	h.mu.Lock()
	after, idle := h.place, len(h.readers) == 0
	h.mu.Unlock()
	if idle {
		return 2, nil // As if entries came in numbers, so that a busy host does not wake it for each.
	}
	store := h.dispatcher.Runner.Config
	snapshot := store.Current()
	entries, err := changelog.Read(ctx, h.pool, after, scanned)
	if err != nil || len(entries) == 0 && time.Since(h.confirmedAt) < confirmEvery {
		return 0, err
	}
	s, err := h.load(ctx, snapshot, entries, func(happening) bool { return true })
	// After the records were read, so that they are no newer than the access that is confirmed.
	if outdated := store.Confirm(); outdated != nil || store.Current() != snapshot {
		return 0, cmp.Or(outdated, config.ErrStale)
	} else if err != nil {
		return 0, err
	}
	end := after
	if h.confirmedAt = time.Now(); entries != nil {
		end = changelog.Place(&entries[len(entries)-1])
	}
	h.handOut(s, snapshot, after, end, concerned)
	return len(entries), nil
}

func (h *hub) handOut(s *stretch, snapshot *config.Snapshot, after, end int64, concerned map[*reader]bool) {
	topics := make([][]string, len(s.happenings))
	for i, one := range s.happenings {
		topics[i] = s.topics(one)
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.place != after { // Every reader left meanwhile, and a new one came.
		return
	}
	for r := range h.readers {
		if len(r.offers) >= maxOffers || r.call.IsOutdated(snapshot) {
			h.drop(r)
		}
	}
	for i, one := range s.happenings {
		for _, topic := range topics[i] {
			for r := range h.byTopic[topic] {
				if len(r.offers) == 0 || r.offers[len(r.offers)-1].stretch != s {
					r.offers, concerned[r] = append(r.offers, offer{stretch: s}), true
				}
				if o := &r.offers[len(r.offers)-1]; len(o.wanted) == 0 || o.wanted[len(o.wanted)-1].LogEntry != one.LogEntry {
					o.wanted = append(o.wanted, one)
				}
			}
		}
	}
	h.place = end
}
