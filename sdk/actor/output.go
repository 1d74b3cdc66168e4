package actor

import (
	"context"
	"slices"
	"sync"
)

// outputBuffer is how far a listener may lag before the actor waits for it.
const outputBuffer = 64

// Output is something that an actor tells its listeners as it works, such as a piece of a long answer. It is not stored.
type Output struct {
	Kind string
	Data any
}

type listener struct {
	outputs chan Output
	// left is closed first. sending is then taken, so that outputs is closed under no sender.
	left    chan struct{}
	sending sync.RWMutex
	forget  func() bool
}

func (l *listener) close() {
	l.forget()
	close(l.left)
	l.sending.Lock()
	defer l.sending.Unlock()
	close(l.outputs)
}

func (l *listener) send(ctx context.Context, output Output) {
	l.sending.RLock()
	defer l.sending.RUnlock()
	select {
	case <-l.left:
		return
	default:
	}
	select {
	case l.outputs <- output:
	case <-l.left:
	case <-ctx.Done():
	}
}

// Listen returns a channel of the actor's outputs from now on. It is closed when ctx ends, or the actor does.
// Until then it must be read, and the actor stays in memory. It fails as [System.Get] does.
func (r Ref[S]) Listen(ctx context.Context) (<-chan Output, error) {
	l := &listener{outputs: make(chan Output, outputBuffer), left: make(chan struct{})}
	err := r.reach(func(c *cell[S]) error {
		if c.alive.Load() {
			return c.listen(ctx, l)
		}
		return c.await(ctx, &message{work: workFunc(func(turn context.Context) error {
			if err := c.present(turn); err != nil {
				return err
			}
			return c.listen(ctx, l)
		})})
	})
	if err != nil {
		return nil, err
	}
	return l.outputs, nil
}

func (b *mailbox) listen(ctx context.Context, l *listener) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if err := b.refusal(); err != nil {
		return err
	}
	b.listeners = append(slices.Clip(b.listeners), l)
	l.forget = context.AfterFunc(ctx, func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		if i := slices.Index(b.listeners, l); i >= 0 {
			b.listeners = slices.Concat(b.listeners[:i], b.listeners[i+1:])
			l.close()
		}
	})
	return nil
}

// Output gives something to each of the actor's listeners, at once and whatever becomes of the turn. It waits for one
// that lags, and returns an error only if ctx has ended. In a host, nobody listens.
func (t *Turn[S]) Output(ctx context.Context, kind string, data any) error {
	if r := turnIn(ctx); r != nil {
		r.box.mu.Lock()
		listeners := r.box.listeners
		r.box.mu.Unlock()
		for _, l := range listeners {
			l.send(ctx, Output{kind, data})
		}
	}
	return context.Cause(ctx)
}
