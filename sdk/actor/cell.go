package actor

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
)

// cell is an actor in a system's memory. Only its turns touch the machine.
type cell[S any] struct {
	mailbox
	table   *table[S]
	machine Machine[S]
	// loaded is cleared by any failed append, since the store may have taken it all the same.
	loaded bool
	// alive is set while the actor is known to exist, and not to have ended.
	alive atomic.Bool
	// pinned keeps a saga with a timer in memory.
	pinned atomic.Bool
	driver *driver
}

// table holds the cells of one type.
type table[S any] struct {
	system *System
	typ    *Type[S]

	mu    sync.RWMutex
	cells map[string]*cell[S]
}

type anyTable interface {
	mailboxes() []*mailbox
	unloadIdle()
}

func (t *Type[S]) newTable(s *System) anyTable {
	return &table[S]{system: s, typ: t, cells: map[string]*cell[S]{}}
}

func (t *table[S]) find(id string) *cell[S] {
	t.mu.RLock()
	defer t.mu.RUnlock()
	return t.cells[id]
}

// cell returns the one that has the id, which may be new and empty.
func (t *table[S]) cell(id string) (*cell[S], error) {
	if c := t.find(id); c != nil {
		return c, nil
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.system.closed.Load() {
		return nil, ErrStopped
	} else if t.cells[id] == nil {
		c := &cell[S]{table: t, machine: Machine[S]{typ: t.typ, id: id}, loaded: t.typ.inMemory}
		c.system, c.stream, c.occupant = t.system, c.machine.stream(), c
		t.cells[id] = c
	}
	return t.cells[id], nil
}

func (t *table[S]) all() []*cell[S] {
	t.mu.RLock()
	defer t.mu.RUnlock()
	cells := make([]*cell[S], 0, len(t.cells))
	for _, c := range t.cells {
		cells = append(cells, c)
	}
	return cells
}

func (t *table[S]) mailboxes() (boxes []*mailbox) {
	for _, c := range t.all() {
		boxes = append(boxes, &c.mailbox)
	}
	return boxes
}

func (t *table[S]) unloadIdle() {
	if !t.typ.inMemory {
		for _, c := range t.all() {
			c.unloadIfIdle(&c.pinned)
		}
	}
}

func (c *cell[S]) isSpent() bool { return !c.alive.Load() }

func (c *cell[S]) leave() {
	c.alive.Store(false)
	if c.driver != nil {
		c.driver.leave(c.machine.Standing())
	}
	c.machine.reset() // A Ref may keep the cell for long.
	c.table.mu.Lock()
	defer c.table.mu.Unlock()
	delete(c.table.cells, c.stream.ID)
}

// load brings the machine up to date, unless it is.
func (c *cell[S]) load(ctx context.Context) error {
	if c.loaded {
		return nil
	}
	err := c.machine.Load(ctx, c.system.Store)
	if c.loaded = err == nil; c.loaded {
		c.noteLife()
	}
	return err
}

func (c *cell[S]) noteLife() {
	c.alive.Store(c.machine.version > 0 && !c.machine.Standing().Status.IsFinal())
}

// present loads the actor, and returns nil if it can take a message. A saga that it loads goes on, whatever becomes of the message.
func (c *cell[S]) present(ctx context.Context) error {
	if !c.loaded && c.machine.typ.IsSaga() {
		defer c.wake()
	}
	switch err := c.load(ctx); {
	case err != nil || c.alive.Load():
		return err
	case c.machine.version > 0:
		return ErrFinished
	}
	return ErrNotFound
}

var errNoEvent = errors.New("actor: the command that creates an event-sourced actor must raise an event")

// handle takes a command through the whole turn.
func (c *cell[S]) handle[R any](ctx context.Context, command Command[S, R], creates bool) (none R, _ error) {
	switch err := c.present(ctx); {
	case creates && (err == nil || errors.Is(err, ErrFinished)):
		return none, ErrExists
	case err != nil && (!creates || !errors.Is(err, ErrNotFound)):
		return none, err
	}
	reply, records, err := c.machine.Handle(ctx, command)
	if c.machine.typ.IsSaga() {
		defer c.wake()
	}
	switch {
	case len(records) > 0:
		if failure := c.commit(ctx, records); failure != nil {
			return none, failure
		}
	case !creates:
	case err != nil:
		c.machine.reset()
	case c.machine.typ.inMemory:
		c.alive.Store(true)
	default:
		return none, errNoEvent
	}
	return reply, err
}

// commit persists, then mutates, then publishes. A turn that is cancelled stores nothing, but once its append has
// begun, only the end of the system cuts that short.
func (c *cell[S]) commit(ctx context.Context, records []Record) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return c.store(ctx, records)
}

func (c *cell[S]) store(ctx context.Context, records []Record) error {
	c.loaded = false
	if err := c.system.Store.Append(c.system.life, c.stream, c.machine.version, records); err != nil {
		return Transient(fmt.Errorf("append to %s %s: %w", c.stream.Type, c.stream.ID, err))
	} else if err := c.machine.Apply(records...); err != nil {
		return err
	}
	c.loaded = true
	c.noteLife()
	c.publish(ctx, records)
	if err := c.machine.SaveSnapshot(c.system.life, c.system.Store); err != nil {
		c.system.report("a snapshot was not saved", c.stream, err)
	}
	return nil
}
