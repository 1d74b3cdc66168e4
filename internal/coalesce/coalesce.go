// Package coalesce lets requests that wait at the same moment share one piece of work.
package coalesce

import (
	"errors"
	"sync"
	"time"
)

// ErrAborted is what the other members of a group get when its work panics.
var ErrAborted = errors.New("the shared work panicked")

// Limits says how a queue forms groups.
type Limits struct {
	// Lanes is how many groups may run at once, and MaxGroup how large one may be.
	Lanes, MaxGroup int
	// While one group runs, another starts only once Worthwhile items wait, or the last start is
	// Overdue ago. Otherwise a spare lane would fill with groups of one.
	Worthwhile int
	Overdue    time.Duration
}

// Queue runs items in groups. A lone item runs at once; items that arrive while others run form
// the next group, so a group's work always begins after each member arrived.
// The work runs on a member's own goroutine, and a queue has nothing to start or stop.
type Queue[T any] struct {
	Limits
	work func(group []T) error

	mu        sync.Mutex
	busy      int
	started   time.Time
	reminding bool
	waiting   []*waiter[T]
}

type waiter[T any] struct {
	item T
	// wake gives true if the waiter is to lead the next group, and false once err is set.
	wake chan bool
	err  error
}

// New makes a queue.
func New[T any](limits Limits, work func(group []T) error) *Queue[T] {
	return &Queue[T]{Limits: limits, work: work}
}

// takeLane reports whether a group may start for so many items, and if so counts it.
func (q *Queue[T]) takeLane(items int) bool {
	if q.busy == q.Lanes || q.busy > 0 && items < q.Worthwhile && time.Since(q.started) < q.Overdue {
		return false
	}
	if q.busy++; q.Lanes > 1 {
		q.started = time.Now()
	}
	return true
}

// Do returns when a group that held the item has run, with that group's error.
func (q *Queue[T]) Do(item T) error {
	q.mu.Lock()
	if q.takeLane(len(q.waiting) + 1) {
		q.mu.Unlock()
		return q.lead(item)
	}
	w := &waiter[T]{item: item, wake: make(chan bool, 1)}
	q.waiting = append(q.waiting, w)
	q.remind()
	q.mu.Unlock()
	if <-w.wake {
		return q.lead(item)
	}
	return w.err
}

func (q *Queue[T]) lead(item T) error {
	q.mu.Lock()
	n := min(len(q.waiting), q.MaxGroup-1)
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
	q.busy--
	q.offerLane()
}

// remind sees that waiters get a free lane once they are overdue, even if nothing else happens.
func (q *Queue[T]) remind() {
	if q.reminding || q.busy == q.Lanes || len(q.waiting) == 0 {
		return
	}
	q.reminding = true
	time.AfterFunc(q.Overdue, func() {
		q.mu.Lock()
		defer q.mu.Unlock()
		q.reminding = false
		q.offerLane()
	})
}

func (q *Queue[T]) offerLane() {
	if len(q.waiting) == 0 || !q.takeLane(len(q.waiting)) {
		q.remind()
		return
	}
	q.waiting[0].wake <- true
	q.waiting[0] = nil
	q.waiting = q.waiting[1:]
}

// Signal wakes whoever waits on a channel with room for one, and never waits itself.
func Signal(wake chan<- struct{}) {
	select {
	case wake <- struct{}{}:
	default:
	}
}
