package actors

import (
	"context"
	"sync"

	"github.com/google/uuid"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/journal"
	"github.com/purlin/purlin/sdk/actor"
)

// MaxWaiting is how many commands may wait for one actor on one host.
const MaxWaiting = actor.DefaultMailboxSize

// ErrBusy reports an actor that cannot take another command now.
var ErrBusy = fault.TooFast("actors.busy", "Too many commands are waiting for this actor. Send it again later.")

// lines holds a line for each stream that somebody on this host is waiting for.
type lines struct {
	mu sync.Mutex
	of map[actor.Stream]*line
}

// line gives a stream's turns on this host one at a time. Other hosts meet them only at the commit.
type line struct {
	front chan struct{}
	// latest is the head that the last turn left. It belongs to whoever is at the front.
	latest head
	// members counts who is in the line by operation key. It belongs to the lines' lock.
	members map[uuid.UUID]int
	length  int
}

// place is one member's.
type place struct {
	*line
	// duplicate is set if another with the same operation key was there first.
	duplicate bool
	leave     func()
}

func (all *lines) join(stream actor.Stream, key *journal.Key) (*place, error) {
	var id uuid.UUID
	if key != nil {
		id = key.ID
	}
	all.mu.Lock()
	defer all.mu.Unlock()
	l := all.of[stream]
	if l == nil {
		if l = (&line{front: make(chan struct{}, 1), members: map[uuid.UUID]int{}}); all.of == nil {
			all.of = map[actor.Stream]*line{}
		}
		all.of[stream] = l
	} else if l.length > MaxWaiting {
		return nil, ErrBusy.New().With(fault.RetryAfter, 1)
	}
	l.length++
	l.members[id]++
	return &place{line: l, duplicate: key != nil && l.members[id] > 1, leave: func() {
		all.mu.Lock()
		defer all.mu.Unlock()
		if l.members[id]--; l.members[id] == 0 {
			delete(l.members, id)
		}
		if l.length--; l.length == 0 {
			delete(all.of, stream)
		}
	}}, nil
}

// atFront calls work with the newer of a head and the line's own, and keeps the one that it returns.
func (l *line) atFront(ctx context.Context, seen head, work func(*head) error) error {
	select {
	case l.front <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	defer func() { <-l.front }()
	if seen.version >= l.latest.version {
		l.latest = seen
	}
	return work(&l.latest)
}
