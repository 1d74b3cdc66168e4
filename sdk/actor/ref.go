package actor

import (
	"context"
	"errors"
)

// Ref reaches one actor. It stays good when the actor is unloaded, which is then rebuilt by its next message.
// Once it has been stopped, get another.
type Ref[S any] struct{ cell *cell[S] }

// ID returns the actor's id.
func (r Ref[S]) ID() string {
	if r.cell == nil {
		return ""
	}
	return r.cell.stream.ID
}

// Ask sends a command, and waits for its reply. That comes once its events are stored, applied and published.
//
// If ctx ends first, so does the handler's. The command may have taken effect all the same, as it may after a failure of the store.
func (r Ref[S]) Ask[R any](ctx context.Context, command Command[S, R]) (R, error) {
	return r.ask(ctx, command, false)
}

// order is a command on its way, in one allocation with its message and its reply.
type order[S, R any] struct {
	message
	cell    *cell[S]
	command Command[S, R]
	creates bool
	reply   R
}

func (o *order[S, R]) do(ctx context.Context) (err error) {
	o.reply, err = o.cell.handle(ctx, o.command, o.creates)
	return err
}

func (c *cell[S]) order[R any](command Command[S, R], creates bool) *order[S, R] {
	o := &order[S, R]{cell: c, command: command, creates: creates}
	o.work = o
	return o
}

func (r Ref[S]) ask[R any](ctx context.Context, command Command[S, R], creates bool) (reply R, _ error) {
	err := r.reach(func(c *cell[S]) error {
		o := c.order(command, creates)
		err := c.await(ctx, &o.message)
		if err == nil {
			reply = o.reply
		}
		return err
	})
	return reply, err
}

// Send returns once a command is in the mailbox, and waits for room there until ctx ends. A failure of the command is only logged.
func (r Ref[S]) Send[R any](ctx context.Context, command Command[S, R]) error {
	return r.reach(func(c *cell[S]) error {
		m := &c.order(command, false).message
		if err := c.tryPost(m); !errors.Is(err, ErrMailboxFull) {
			return err
		}
		end, err := beginWait(turnIn(ctx), &c.mailbox, nil)
		if err != nil {
			return errors.Join(ErrMailboxFull, err)
		}
		defer end()
		return c.post(ctx, m)
	})
}

// TrySend is [Ref.Send] that fails with [ErrMailboxFull] instead of waiting.
func (r Ref[S]) TrySend[R any](command Command[S, R]) error {
	return r.reach(func(c *cell[S]) error { return c.tryPost(&c.order(command, false).message) })
}

// reach calls use with the cell that the actor has now.
func (r Ref[S]) reach(use func(*cell[S]) error) error {
	if r.cell == nil {
		return ErrNotFound
	}
	for c := r.cell; ; {
		err := use(c)
		if err != errUnloaded { //nolint:errorlint // Only the mailbox's own answer counts.
			return err
		} else if c, err = c.table.cell(c.stream.ID); err != nil {
			return err
		}
	}
}

// visit runs work as a turn of the actor, and waits for it.
func (r Ref[S]) visit(ctx context.Context, work func(context.Context, *cell[S]) error) error {
	return r.reach(func(c *cell[S]) error {
		return c.await(ctx, &message{work: workFunc(func(ctx context.Context) error { return work(ctx, c) })})
	})
}

// await posts a message, and waits for the end of its turn.
func (c *cell[S]) await(ctx context.Context, m *message) error {
	m.ctx = ctx
	end, err := beginWait(turnIn(ctx), &c.mailbox, m)
	if err != nil {
		return err
	}
	defer end()
	if err := c.post(ctx, m); err != nil {
		return err
	}
	return m.outcome(!c.table.typ.inMemory)
}

// current returns the cell that the actor has now, if it has one.
func (r Ref[S]) current() *cell[S] {
	if r.cell == nil || r.cell.phaseNow() == stopped {
		return nil
	}
	return r.cell.table.find(r.cell.stream.ID)
}

// Stop refuses further messages with [ErrStopped], and waits until those in the mailbox are handled, or ctx ends.
// A stored actor can then be got again. From the actor's own turn, Stop does not wait.
func (r Ref[S]) Stop(ctx context.Context) error {
	c := r.current()
	if r.cell != nil {
		r.cell.stop()
	}
	if c == nil {
		return nil
	}
	c.stop()
	if err := awaitGone(ctx, &c.mailbox); !errors.Is(err, ErrDeadlock) {
		return err
	}
	return nil
}

// CancelTurn ends the context of the handler that is running, if one is, and reports whether. The turn stores nothing, unless
// its append has begun, and the actor goes on with its next message.
func (r Ref[S]) CancelTurn() bool {
	c := r.current()
	return c != nil && c.cancelTurn()
}

func awaitGone(ctx context.Context, b *mailbox) error {
	end, err := beginWait(turnIn(ctx), b, nil)
	if err != nil {
		return err
	}
	defer end()
	gone := b.whenGone()
	if gone == alreadyGone {
		return nil
	}
	select {
	case <-gone:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
