package actor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/uuid"
)

// The defaults of a system's Options.
const (
	DefaultMailboxSize = 1024
	DefaultIdleTimeout = 2 * time.Minute
)

// Options says how a system runs. Each may be left out.
type Options struct {
	// Store is a new MemoryStore, unless it is given.
	Store Store
	// MailboxSize is how many messages may wait for one actor. Further senders wait for room.
	MailboxSize int
	// IdleTimeout is how long an event-sourced actor stays in memory without a message, or up to twice that.
	IdleTimeout time.Duration
	// Context gives its values to every handler, step and subscriber. Its end means nothing.
	Context context.Context //nolint:containedctx // It is a bag of values.
	// Logger is told of the failures that no caller hears of.
	Logger *slog.Logger
}

// System runs actors in this program. It is safe for concurrent use.
type System struct {
	Options
	tables map[AnyType]anyTable

	closed atomic.Bool
	// life ends once the system has closed, or has run out of time to.
	life    context.Context //nolint:containedctx // It is the system's own.
	end     context.CancelCauseFunc
	sweeper sync.WaitGroup

	subscribing sync.Mutex
	subscribers atomic.Pointer[[]*subscriber]
}

// NewSystem starts a system for these types. It runs until [System.Close].
func NewSystem(options Options, types ...AnyType) (*System, error) {
	if options.MailboxSize < 0 || options.IdleTimeout < 0 {
		return nil, errors.New("actor: MailboxSize and IdleTimeout cannot be negative")
	}
	s := &System{tables: map[AnyType]anyTable{}, Options: Options{
		Store: cmp.Or[Store](options.Store, &MemoryStore{}), MailboxSize: cmp.Or(options.MailboxSize, DefaultMailboxSize),
		IdleTimeout: cmp.Or(options.IdleTimeout, DefaultIdleTimeout), Context: cmp.Or(options.Context, context.Background()),
		Logger: cmp.Or(options.Logger, slog.Default()),
	}}
	names := map[string]bool{}
	for _, t := range types {
		if err := t.Check(); err != nil {
			return nil, fmt.Errorf("actor: the type %s is not valid: %w", t.Name(), err)
		} else if names[t.Name()] {
			return nil, fmt.Errorf("actor: two types are named %s", t.Name())
		}
		s.tables[t], names[t.Name()] = t.newTable(s), true
	}
	s.life, s.end = context.WithCancelCause(context.WithoutCancel(s.Context))
	s.sweeper.Go(s.unloadIdle)
	return s, nil
}

func (s *System) unloadIdle() {
	for ticks := time.Tick(s.IdleTimeout); ; {
		select {
		case <-s.life.Done():
			return
		case <-ticks:
		}
		for _, t := range s.tables {
			t.unloadIdle()
		}
	}
}

// Close stops every actor, and waits until each has handled what is in its mailbox. If ctx ends first, it cancels their turns
// and fails the other messages with [ErrStopped]. Sagas stay as they are, to be resumed.
func (s *System) Close(ctx context.Context) (err error) {
	s.closed.Store(true)
	var boxes []*mailbox
	for _, t := range s.tables {
		boxes = append(boxes, t.mailboxes()...)
	}
	for _, b := range boxes {
		b.stop()
	}
	for _, b := range boxes {
		if err == nil {
			err = awaitGone(ctx, b)
		}
		if err != nil && !errors.Is(err, ErrDeadlock) {
			b.abort()
		}
	}
	s.end(ErrStopped)
	s.sweeper.Wait()
	return err
}

func (s *System) report(what string, stream Stream, err error) {
	attributes := []any{"type", stream.Type, "id", stream.ID, "error", err}
	if panicked, ok := errors.AsType[*PanicError](err); ok {
		attributes = append(attributes, "stack", string(panicked.Stack))
	}
	s.Logger.Error(what, attributes...)
}

// ref returns a Ref to an actor that may not exist. It waits for one that is being stopped.
func (s *System) ref[S any](ctx context.Context, of *Type[S], id string) (Ref[S], error) {
	t, registered := s.tables[of].(*table[S])
	if !registered {
		return Ref[S]{}, fmt.Errorf("actor: the type %s was not given to NewSystem", of.name)
	} else if !IsValidID(id) {
		return Ref[S]{}, ErrBadID
	}
	for {
		c, err := t.cell(id)
		if err != nil || c.phaseNow() == open {
			return Ref[S]{c}, err
		} else if err := awaitGone(ctx, &c.mailbox); err != nil {
			return Ref[S]{}, err
		}
	}
}

// NewID returns a UUID of version 7, as an actor gets unless its id is chosen.
func NewID() string { return uuid.Must(uuid.NewV7()).String() }

// Create makes an actor with a new id, and has it handle its first command.
func (s *System) Create[S, R any](ctx context.Context, of *Type[S], command Command[S, R]) (Ref[S], error) {
	return s.CreateWithID(ctx, of, NewID(), command)
}

// CreateWithID is [System.Create] with a chosen id. It fails with [ErrExists] if an actor of the type has that.
func (s *System) CreateWithID[S, R any](ctx context.Context, of *Type[S], id string, command Command[S, R]) (Ref[S], error) {
	r, err := s.ref(ctx, of, id)
	if err == nil {
		_, err = r.ask(ctx, command, true)
	}
	return r, err
}

// Get returns an actor, which is rebuilt from the store unless it is in memory. A saga that is rebuilt goes on.
// It fails with [ErrNotFound], or with [ErrFinished] for a saga that has ended.
func (s *System) Get[S any](ctx context.Context, of *Type[S], id string) (Ref[S], error) {
	r, err := s.ref(ctx, of, id)
	if err != nil || r.cell.alive.Load() {
		return r, err
	}
	return r, r.visit(ctx, func(ctx context.Context, c *cell[S]) error { return c.present(ctx) })
}
