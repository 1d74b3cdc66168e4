// Package coalesce lets requests that wait at the same moment share one piece of work.
package coalesce

import (
	"errors"
	"sync"
)

// ErrAborted is what the other members of a group get when its work panics.
var ErrAborted = errors.New("the shared work panicked")

// Queue runs items in groups. A lone item runs at once; items that arrive while every lane is
// busy form the next group, so a group's work always begins after each member arrived.
// The work runs on a member's own goroutine, and a queue has nothing to start or stop.
type Queue[T any] struct {
	lanes, maxGroup int
	work            func(group []T) error

	mu      sync.Mutex
	busy    int
	waiting []*waiter[T]
}

type waiter[T any] struct {
	item T
	// wake gives true if the waiter is to lead the next group, and false once err is set.
	wake chan bool
	err  error
}

// New makes a queue that runs up to lanes groups at once, each of up to maxGroup items.
func New[T any](lanes, maxGroup int, work func(group []T) error) *Queue[T] {
	return &Queue[T]{lanes: lanes, maxGroup: maxGroup, work: work}
}

// Do returns when a group that held the item has run, with that group's error.
func (q *Queue[T]) Do(item T) error {
	q.mu.Lock()
	if q.busy < q.lanes {
		q.busy++
		q.mu.Unlock()
		return q.lead(item)
	}
	w := &waiter[T]{item: item, wake: make(chan bool, 1)}
	q.waiting = append(q.waiting, w)
	q.mu.Unlock()
	if <-w.wake {
		return q.lead(item)
	}
	return w.err
}

func (q *Queue[T]) lead(item T) error {
	q.mu.Lock()
	n := min(len(q.waiting), q.maxGroup-1)
	members := q.waiting[:n:n]
	q.waiting = q.waiting[n:]
	q.mu.Unlock()

	group := append(make([]T, 0, n+1), item)
	for _, w := range members {
		group = append(group, w.item)
	}
	err := ErrAborted
	defer func() {
		for _, w := range members {
			w.err = err
			w.wake <- false
		}
		clear(members)
		q.passLane()
	}()
	err = q.work(group)
	return err
}

func (q *Queue[T]) passLane() {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.waiting) == 0 {
		q.busy--
		return
	}
	q.waiting[0].wake <- true
	q.waiting[0] = nil
	q.waiting = q.waiting[1:]
}
