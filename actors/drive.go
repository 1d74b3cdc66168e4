package actors

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/purlin/purlin/functions"
	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/jobs"
	"github.com/purlin/purlin/internal/journal"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/actor"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/link"
)

// driver moves one saga on while its host has the lease.
type driver struct {
	*Module
	head head
	// turn is the lease's. It is the head's until another takes the saga over.
	turn int64
	// untried is the effect that this driver has announced, and that nobody has attempted.
	untried uuid.UUID
}

func (d *driver) isLeased(h *head) bool { return h.turn == d.turn && h.leasedUntil != nil }

func (d *driver) drive(host, ctx context.Context) error {
	for d.isLeased(&d.head) && host.Err() == nil && ctx.Err() == nil {
		typ, err := functions.FindActorType(d.runner.Config.Current(), d.head.Type, true)
		if err != nil || !typ.CanRun(d.runner.Config.Current()) {
			return err
		}
		if d.head.saga.Step == "" {
			err = d.decide(ctx, typ)
		} else {
			err = d.perform(ctx, typ)
		}
		if errors.Is(err, config.ErrStale) {
			err = d.runner.Config.Confirm()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// newChange gives config.ErrStale if the type's build has been replaced, since the new one may not read what the old one proposed.
func (d *driver) newChange(typ functions.ActorType, claim *journal.Claim) (*change, error) {
	call := d.dispatcher.Background(d.head.saga.Cause, claim)
	call.Function = typ.Key
	if now, err := functions.FindActorType(call.Config, typ.ID, true); err != nil || now.BuildID() != typ.BuildID() {
		return nil, config.ErrStale
	}
	return &change{call: call, typ: typ, stream: d.head.Stream}, nil
}

// whileLeased makes a write do nothing once the saga has been taken over.
func (d *driver) whileLeased(do func(*write) error) func(*write) error {
	return func(w *write) error {
		if !d.isLeased(w.head) {
			return nil
		}
		return do(w)
	}
}

func (d *driver) decide(ctx context.Context, typ functions.ActorType) error {
	c, err := d.newChange(typ, nil)
	if err != nil {
		return err
	}
	place, err := d.lines.join(c.stream, nil)
	if err != nil {
		return err
	}
	defer place.leave()
	return place.atFront(ctx, d.head, func(latest *head) error {
		err := d.settle(ctx, c, latest, func(on head) (proposal, error) { return d.propose(ctx, c, on) })
		if err == nil {
			if d.head = *latest; d.isLeased(latest) {
				d.untried = latest.saga.Effect
			}
		}
		return err
	})
}

func (d *driver) propose(ctx context.Context, c *change, on head) (proposal, error) {
	result, stamp, err := d.run(c.call, c.typ, on, link.Turn{Phase: link.Decide}, ctx.Done())
	failure, failed := errors.AsType[*functions.TurnFailure](err)
	if err != nil && (!failed || ctx.Err() != nil) {
		return proposal{}, cmp.Or(ctx.Err(), err)
	}
	return proposal{needsHead: true, write: d.whileLeased(func(w *write) error {
		if failed {
			w.retryLater(problemOf(failure), false)
			return nil
		}
		w.saga.clearProblem()
		if err := w.append(result.Records, stamp); err != nil || w.saga.IsBusy() {
			return err
		} else if until := w.saga.Waiting.Until; until.IsZero() {
			w.rest(nil)
		} else {
			w.rest(new(until.Add(time.Microsecond - 1).Truncate(time.Microsecond)))
		}
		return nil
	})}, nil
}

// perform makes one attempt at the step, or the Undo, that is under way. Commands go on meanwhile, as its outcome does not depend on them.
func (d *driver) perform(ctx context.Context, typ functions.ActorType) error {
	on := d.head
	claim, err := d.claimEffect(ctx)
	if err != nil {
		return err
	}
	c, err := d.newChange(typ, claim)
	if err != nil {
		return err
	}
	c.call.KnowWritesByRoute()
	result, stamp, err := d.run(c.call, typ, on, link.Turn{Phase: link.Perform}, ctx.Done())
	outcome := func(w *write) error {
		if w.version != on.version {
			stamp = 0
		}
		return w.append(result.Records, stamp)
	}
	if failure, failed := errors.AsType[*functions.TurnFailure](err); failed && ctx.Err() == nil {
		outcome, err = d.afterFailure(ctx, typ, failure)
	}
	if err != nil {
		return err
	}
	return txn.Retry(ctx, false, func() error { // Another change of configuration than a deploy is no reason to run the step again.
		if c, err = d.newChange(typ, nil); err != nil {
			return nil // The next attempt is the new build's.
		}
		c.decide = d.whileLeased(outcome)
		if err = d.apply(ctx, c); errors.Is(err, config.ErrStale) {
			return cmp.Or(d.runner.Config.Confirm(), err)
		} else if err == nil {
			d.head = c.after
		}
		return err
	})
}

// claimEffect fences the earlier attempts at the effect, and learns what they stored.
func (d *driver) claimEffect(ctx context.Context) (claim *journal.Claim, err error) {
	saga := d.head.saga
	if d.untried == saga.Effect {
		d.untried = uuid.Nil
		return journal.First(saga.Effect, saga.EffectBegan), nil
	}
	claim, _, err = d.takeOver(ctx)
	return claim, err
}

// takeOver also reports whether any attempt has written.
func (d *driver) takeOver(ctx context.Context) (claim *journal.Claim, written bool, err error) {
	err = txn.Retry(ctx, true, func() error {
		return d.runner.Run(ctx, txn.Options{}, func(tx *txn.Tx) error {
			claim = journal.TakeOver(tx.Batch, d.head.saga.Effect, int(d.turn), d.head.saga.EffectBegan)
			journal.FindWrites(tx.Batch, d.head.saga.Effect, func() { written = true })
			return nil
		})
	})
	return claim, written, err
}

// afterFailure returns the write that fails the step, or that has it tried again. A step that has written can
// only go forward: were it to fail, nothing would undo that write.
func (d *driver) afterFailure(ctx context.Context, typ functions.ActorType, failure *functions.TurnFailure) (func(*write) error, error) {
	problem, answer := problemOf(failure), (*wire.Error)(failure.Visible)
	counts := !failure.Refused && !errors.Is(failure, functions.ErrUnavailable)
	if !d.head.saga.Undoing && (failure.Refused && !answer.MayPass() || counts && d.head.saga.Counted+1 >= typ.Attempts) {
		_, written, err := d.takeOver(ctx)
		if err != nil {
			return nil, err
		} else if !written {
			record, err := actor.RecordOf(actor.StepFailed{Step: d.head.saga.Step, Failure: problem})
			return func(w *write) error { return w.append([]actor.Record{record}, 0) }, err
		}
		problem.Reason = "The step has written something, so it is tried until it succeeds. " + problem.Reason
	}
	return func(w *write) error { w.retryLater(problem, counts); return nil }, nil
}

func problemOf(failure *functions.TurnFailure) actor.Failure {
	reason, _, _ := strings.Cut(cmp.Or(failure.Detail, failure.Visible.Problems[0].Message), "\ngoroutine ") // The run has the stack.
	return actor.Failure{Code: failure.Visible.Problems[0].Code, Reason: reason}
}

func (w *write) retryLater(problem actor.Failure, counts bool) {
	if w.saga.Attempts++; counts {
		w.saga.Counted++
	}
	w.saga.Problem = new(maskedFailure(problem, w.typ.Mask))
	w.rest(new(w.call.Now.Add(jobs.Pause(time.Duration(w.typ.Backoff)*time.Millisecond, w.saga.Attempts))))
}
