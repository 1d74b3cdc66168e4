package actor

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// message is a place in a mailbox, and then the context of its turn. That has the values and the end of the
// asker's, and then the values of the system's.
type message struct {
	box  *mailbox
	next *message
	work work
	// ctx is nil if nobody waits for the outcome. err is set before over is.
	ctx  context.Context //nolint:containedctx // It travels with the message.
	done atomic.Pointer[chan struct{}]
	err  error
	over atomic.Bool

	// Most handlers never wait, so what it takes to cancel one is made only when that is first needed.
	prepared    atomic.Bool
	prepare     sync.Once
	cancellable context.Context //nolint:containedctx // This is a context.
	cancelCause context.CancelCauseFunc
}

// work is what a turn does.
type work interface {
	do(ctx context.Context) error
}

type workFunc func(ctx context.Context) error

func (f workFunc) do(ctx context.Context) error { return f(ctx) }

type turnKey struct{}

// turnIn returns the message whose turn ctx comes from, or nil.
func turnIn(ctx context.Context) *message {
	m, _ := ctx.Value(turnKey{}).(*message)
	return m
}

// SystemOf returns the system whose handler, step or subscriber was given ctx. In a host it is nil.
func SystemOf(ctx context.Context) *System {
	if m := turnIn(ctx); m != nil {
		return m.box.system
	}
	return nil
}

func (m *message) parent() context.Context {
	if m.ctx == nil {
		return context.Background()
	}
	return m.ctx
}

func (m *message) real() context.Context {
	m.prepare.Do(func() {
		m.cancellable, m.cancelCause = context.WithCancelCause(m.parent())
		if m.prepared.Store(true); m.over.Load() {
			m.cancelCause(nil)
		}
	})
	return m.cancellable
}

func (m *message) Deadline() (time.Time, bool) { return m.parent().Deadline() }
func (m *message) Done() <-chan struct{}       { return m.real().Done() }

func (m *message) Err() error {
	if !m.prepared.Load() && !m.over.Load() && m.parent().Err() == nil {
		return nil
	}
	return m.real().Err()
}

func (m *message) Value(key any) any {
	if key == (turnKey{}) {
		return m
	} else if value := m.real().Value(key); value != nil {
		return value
	}
	return m.box.system.Context.Value(key)
}

func (m *message) cancel(cause error) {
	m.real()
	m.cancelCause(cause)
}

// run skips a message whose asker has given up.
func (m *message) run() (err error) {
	if m.parent().Err() != nil {
		return context.Cause(m.ctx)
	}
	defer contain(&err)
	return m.work.do(m)
}

func (m *message) finish(err error) {
	m.err = err
	if m.over.Store(true); m.prepared.Load() {
		m.cancelCause(nil)
	}
	if done := m.done.Load(); done != nil {
		close(*done)
	} else if err != nil && m.ctx == nil {
		m.box.system.report("a message to an actor has failed", m.box.stream, err)
	}
}

// outcome waits for the end of the turn, or of the asker's context. A turn that stores nothing is
// mostly over once the asker has let others run, which costs far less than going to sleep and being woken.
func (m *message) outcome(stores bool) error {
	if !stores {
		if runtime.Gosched(); m.over.Load() {
			return m.err
		}
	}
	done := make(chan struct{})
	if m.done.Store(&done); m.over.Load() {
		return m.err
	}
	select {
	case <-done:
		return m.err
	case <-m.ctx.Done():
		return context.Cause(m.ctx)
	}
}
