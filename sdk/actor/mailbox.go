package actor

import (
	"container/list"
	"context"
	"errors"
	"sync"
	"sync/atomic"
)

// blocked is a sender who waits for room.
type blocked struct {
	*message
	admitted chan error
}

type phase uint8

const (
	open phase = iota
	// stopping takes no further message, and becomes stopped once it is empty.
	stopping
	stopped
	// unloaded has left memory. Another mailbox takes the actor's messages.
	unloaded
)

var errUnloaded = errors.New("actor: the actor has left memory")

// occupant is what a mailbox needs of its actor. It calls these between turns, with its lock held.
type occupant interface {
	// isSpent reports whether the actor has no reason to stay in memory: it does not exist, or has ended.
	isSpent() bool
	// leave is called once, when the mailbox closes.
	leave()
}

// mailbox gives an actor one message at a time. It has a goroutine only while it has messages.
type mailbox struct {
	system   *System
	stream   Stream
	occupant occupant

	mu          sync.Mutex
	phase       phase
	first, last *message
	length      int
	// senders holds a *blocked for each who waits for room, in order.
	senders *list.List
	busy    bool
	// recent is set by each message, and cleared by each look for idle actors.
	recent bool
	turn   *message
	// gone is made for whoever waits, and closed when the mailbox is.
	gone      chan struct{}
	listeners []*listener
}

// tryPost puts a message in, if there is room.
func (b *mailbox) tryPost(m *message) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.offer(m)
}

func (b *mailbox) offer(m *message) error {
	if err := b.refusal(); err != nil {
		return err
	} else if b.length >= b.system.MailboxSize {
		return ErrMailboxFull
	}
	b.push(m)
	return nil
}

// post puts a message in, once there is room.
func (b *mailbox) post(ctx context.Context, m *message) error {
	b.mu.Lock()
	if err := b.offer(m); !errors.Is(err, ErrMailboxFull) {
		b.mu.Unlock()
		return err
	}
	if b.senders == nil {
		b.senders = list.New()
	}
	sender := &blocked{m, make(chan error, 1)}
	place := b.senders.PushBack(sender)
	b.mu.Unlock()
	select {
	case err := <-sender.admitted:
		return err
	case <-ctx.Done():
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(sender.admitted) > 0 {
		return <-sender.admitted
	}
	b.senders.Remove(place)
	return context.Cause(ctx)
}

// postOwn puts in a message of the actor's own, for which there is always room.
func (b *mailbox) postOwn(m *message) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.refusal() == nil {
		b.push(m)
	}
}

func (b *mailbox) refusal() error {
	switch b.phase {
	case open:
		return nil
	case unloaded:
		return errUnloaded
	}
	return ErrStopped
}

func (b *mailbox) push(m *message) {
	if b.last == nil {
		b.first = m
	} else {
		b.last.next = m
	}
	m.box, b.last, b.length, b.recent = b, m, b.length+1, true
	if !b.busy {
		b.busy = true
		go b.drain()
	}
}

func (b *mailbox) pop() *message {
	m := b.first
	if m != nil {
		if b.first, m.next, b.length = m.next, nil, b.length-1; b.first == nil {
			b.last = nil
		}
	}
	return m
}

// admit lets in those who wait, as far as there is room. With an error it turns them all away.
func (b *mailbox) admit(err error) {
	for b.senders != nil && b.senders.Len() > 0 && (err != nil || b.length < b.system.MailboxSize) {
		sender, _ := b.senders.Remove(b.senders.Front()).(*blocked)
		if err == nil {
			b.push(sender.message)
		}
		sender.admitted <- err
	}
}

var errGoexit = &PanicError{Value: "the handler called runtime.Goexit"}

func (b *mailbox) drain() {
	var turn *message
	defer func() {
		if turn != nil {
			turn.finish(errGoexit)
			go b.drain()
		}
	}()
	for turn = b.next(); turn != nil; turn = b.next() {
		turn.finish(turn.run())
	}
}

// next begins the turn of the next message. If there is none, the mailbox comes to rest.
func (b *mailbox) next() *message {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.turn = b.pop()
	if b.admit(nil); b.turn != nil {
		return b.turn
	}
	if b.busy = false; b.phase == stopping {
		b.close(stopped)
	} else if b.occupant.isSpent() {
		b.close(unloaded)
	}
	return nil
}

func (b *mailbox) close(as phase) {
	b.phase = as
	b.occupant.leave()
	for _, l := range b.listeners {
		l.close()
	}
	if b.listeners = nil; b.gone != nil {
		close(b.gone)
	}
}

var alreadyGone = func() chan struct{} { c := make(chan struct{}); close(c); return c }()

// whenGone returns a channel that is closed once the mailbox is.
func (b *mailbox) whenGone() <-chan struct{} {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.phase >= stopped {
		return alreadyGone
	} else if b.gone == nil {
		b.gone = make(chan struct{})
	}
	return b.gone
}

// stop refuses further messages. Those that are in the mailbox are still handled.
func (b *mailbox) stop() {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch {
	case b.phase == unloaded:
		b.phase = stopped
	case b.phase == open && b.busy:
		b.phase = stopping
		b.admit(ErrStopped)
	case b.phase == open:
		b.close(stopped)
	}
}

// abort fails the messages that are left in a mailbox that is stopping, and cancels the turn.
func (b *mailbox) abort() {
	b.mu.Lock()
	defer b.mu.Unlock()
	for m := b.pop(); m != nil; m = b.pop() {
		m.finish(ErrStopped)
	}
	if b.turn != nil {
		b.turn.cancel(ErrStopped)
	}
}

// unloadIfIdle closes a mailbox that has had no message since the last call, unless keep objects.
func (b *mailbox) unloadIfIdle(keep *atomic.Bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.phase == open && !b.recent && !b.busy && len(b.listeners) == 0 && !keep.Load() {
		b.close(unloaded)
	}
	b.recent = b.busy
}

func (b *mailbox) cancelTurn() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.turn == nil || b.turn.over.Load() {
		return false
	}
	b.turn.cancel(ErrTurnCancelled)
	return true
}

func (b *mailbox) phaseNow() phase {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.phase
}
