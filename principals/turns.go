package principals

import (
	"context"
	"runtime"
	"sync"

	"github.com/purlin/purlin/internal/fault"
)

// How many requests may wait to have a password hashed, from one source and in all. Beyond MaxWaiting,
// as many sources again may have one each, so that a flood from a few addresses shuts no other out.
const (
	MaxWaitingPerSource = 500
	MaxWaiting          = 2000
)

// ErrBusy reports a burst of sign-ins.
var ErrBusy = fault.TooFast("auth.busy", "Too many sign-ins are waiting. Try again in a moment.")

// turns bounds the passwords that are hashed at once, since each takes 19 MiB and a core. It leaves
// half of the cores to other requests. A source queues behind itself first, so a flood delays little else.
type turns struct {
	running chan struct{}

	mu      sync.Mutex
	waiting int
	sources map[string]*queue
}

type queue struct {
	front   chan struct{}
	waiting int
}

func newTurns() *turns {
	const mostAtOnce = 8
	return &turns{running: make(chan struct{}, min(max(runtime.GOMAXPROCS(0)/2, 1), mostAtOnce)), sources: map[string]*queue{}}
}

// do runs work when its turn comes.
func (t *turns) do(ctx context.Context, source string, work func() error) error {
	q := t.join(source)
	if q == nil {
		return ErrBusy
	}
	defer t.leave(source, q)
	for _, places := range []chan struct{}{q.front, t.running} {
		select {
		case places <- struct{}{}:
			defer func() { <-places }()
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return work()
}

// join returns nil if there is no room.
func (t *turns) join(source string) *queue {
	t.mu.Lock()
	defer t.mu.Unlock()
	q := t.sources[source]
	if t.waiting >= 2*MaxWaiting || q != nil && (t.waiting >= MaxWaiting || q.waiting >= MaxWaitingPerSource) {
		return nil
	}
	if q == nil {
		q = &queue{front: make(chan struct{}, cap(t.running))}
	}
	t.sources[source], t.waiting, q.waiting = q, t.waiting+1, q.waiting+1
	return q
}

func (t *turns) leave(source string, q *queue) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.waiting, q.waiting = t.waiting-1, q.waiting-1; q.waiting == 0 {
		delete(t.sources, source)
	}
}
