package actor

import (
	"context"
	"errors"
	"time"
)

// How long a saga pauses after a transient failure. The pause doubles with each.
const (
	firstRetryPause = 100 * time.Millisecond
	maxRetryPause   = time.Minute
)

// driver moves a saga on, by messages of its own. So commands get their turns between its steps.
type driver struct {
	// queued is set while such a message is in the mailbox.
	queued bool
	timer  *time.Timer
	pause  time.Duration
	// atRest is called, and emptied, when the saga has gone as far as it can for now.
	atRest []func(Standing, error)
	// last is how the saga stood when it left memory.
	last Standing
}

func (d *driver) rest(standing Standing, err error) {
	for _, notify := range d.atRest {
		notify(standing, err)
	}
	d.atRest = nil
}

func (d *driver) leave(standing Standing) {
	if d.last = standing; d.timer != nil {
		d.timer.Stop()
	}
	d.rest(standing, ErrStopped)
}

// wake has the saga moved on, after the messages that are waiting. It is called within a turn.
func (c *cell[S]) wake() {
	if c.driver == nil {
		c.driver = &driver{}
	}
	if (c.alive.Load() || !c.loaded && c.machine.version > 0) && !c.driver.queued {
		c.driver.queued = true
		c.postOwn(&message{work: workFunc(c.drive)})
	}
}

func (c *cell[S]) wakeAfter(pause time.Duration) {
	c.pinned.Store(true)
	c.driver.timer = time.AfterFunc(pause, func() {
		c.postOwn(&message{work: workFunc(func(context.Context) error { c.wake(); return nil })})
	})
}

func (c *cell[S]) drive(ctx context.Context) error {
	d := c.driver
	if d.queued = false; d.timer != nil {
		d.timer.Stop()
		c.pinned.Store(false)
	}
	if c.phaseNow() != open {
		return nil
	}
	again, err := c.advance(ctx)
	standing := c.machine.Standing()
	switch {
	case err != nil:
		d.pause = min(max(2*d.pause, firstRetryPause), maxRetryPause)
		c.wakeAfter(d.pause)
	case again && !standing.Status.IsFinal():
		d.pause = 0
		c.wake()
		return nil
	case !standing.Waiting.Until.IsZero():
		c.wakeAfter(time.Until(standing.Waiting.Until))
	}
	if d.rest(standing, err); errors.Is(err, ErrStopped) {
		return nil
	}
	return err
}

// advance takes one turn of a saga, and reports whether another is due at once.
func (c *cell[S]) advance(ctx context.Context) (again bool, err error) {
	if err := c.load(ctx); err != nil {
		return false, err
	}
	var records []Record
	before := c.machine.Standing()
	if before.Step == "" {
		records, err = c.machine.Decide(ctx, time.Now())
	} else if records, err = c.machine.Perform(ctx); err != nil && !before.Undoing && !isPassing(ctx, err) {
		records, err = c.machine.GiveUp(err)
	}
	if err == nil && len(records) > 0 {
		err = c.store(ctx, records) // Also if the turn was cancelled: a step has had its effect.
	}
	after := c.machine.Standing()
	return before.Step != "" || after.IsBusy(), err
}
