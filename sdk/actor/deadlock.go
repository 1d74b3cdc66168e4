package actor

import (
	"slices"
	"sync"
)

// waits holds which turns are waiting for which actors, in all systems. Only a call from within a turn is noted.
var waits = struct {
	sync.Mutex
	of map[*mailbox][]*wait
}{of: map[*mailbox][]*wait{}}

type wait struct {
	from *message
	to   *mailbox
	// on, if set, is the message that it waits for. Its answer ends the wait, before the waiter has noticed.
	on *message
}

// beginWait notes that a turn, which may be nil, is about to wait for an actor. It fails if that is waiting for the turn.
func beginWait(from *message, to *mailbox, on *message) (end func(), _ error) {
	if from == nil || from.over.Load() {
		return func() {}, nil
	}
	waits.Lock()
	defer waits.Unlock()
	if waitsFor(to, from.box, map[*mailbox]bool{}) {
		return nil, ErrDeadlock
	}
	w := &wait{from, to, on}
	waits.of[from.box] = append(waits.of[from.box], w)
	return func() {
		waits.Lock()
		defer waits.Unlock()
		if waits.of[from.box] = slices.DeleteFunc(waits.of[from.box], func(other *wait) bool { return other == w }); len(waits.of[from.box]) == 0 {
			delete(waits.of, from.box)
		}
	}, nil
}

func waitsFor(waiter, target *mailbox, seen map[*mailbox]bool) bool {
	if waiter == target || seen[waiter] {
		return waiter == target
	}
	seen[waiter] = true
	return slices.ContainsFunc(waits.of[waiter], func(w *wait) bool { return w.holds() && waitsFor(w.to, target, seen) })
}

func (w *wait) holds() bool {
	return !w.from.over.Load() && (w.on == nil || !w.on.over.Load())
}
