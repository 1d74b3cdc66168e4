package tasks

import (
	"cmp"
	"slices"
	"time"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/sdk/wire/taskwire"
)

// The errors of a task that does not stand as a command needs.
var (
	ErrNoExecutor       = fault.Conflict("tasks.runtime.executor.required", "The task has no executor yet.")
	ErrNotQueueWork     = fault.Conflict("tasks.runtime.queue.notQueueWork", "The task is Direct work, and in no queue.")
	ErrNotCandidate     = fault.Conflict("tasks.runtime.queue.notCandidate", "The task cannot be taken now: it is not waiting, or another comes before it.")
	ErrReturnNotAllowed = fault.Conflict("tasks.runtime.queue.returnNotAllowed", "This queue does not take work back.")
	ErrNoAttempt        = fault.Conflict("tasks.runtime.postponement.notAllowed", "The task cannot be postponed, or not again.")
	ErrUnused           = fault.Refused("tasks.runtime.member.unused", "Tasks of this definition have no such member.")
	ErrWorkingClosed    = fault.Conflict("tasks.runtime.working.closed", "The definition does not let the Working data be edited in this state.")
	ErrWorkingMissing   = fault.Conflict("tasks.runtime.working.required", "The Working form has required fields. Fill it in first.")
)

// The errors of a worker who is at a limit.
var (
	ErrAssignedLimit  = fault.Conflict("tasks.runtime.capacity.assigned", "The worker has as many tasks as their profile allows.")
	ErrExecutingLimit = fault.Conflict("tasks.runtime.capacity.executing", "The worker has as many tasks in progress as their profile allows.")
	ErrPostponedLimit = fault.Conflict("tasks.runtime.capacity.postponed", "The worker has postponed as many tasks as their profile, or the queue, allows.")
)

func unless(holds bool, code *fault.Code) *fault.Error {
	if holds {
		return nil
	}
	return code.New()
}

func forbidUnless(holds bool, message string) *fault.Error {
	if holds {
		return nil
	}
	return op.ErrForbidden.Msgf("%s", message)
}

func inPool(d *decision) *fault.Error {
	return forbidUnless(d.is(taskwire.PoolWorker, d.old), "Only a worker in the pool of its queue can take a task.")
}

func dispatches(d *decision) *fault.Error {
	return forbidUnless(d.is(taskwire.Dispatcher, d.old) || d.administers(d.definition), "Only a dispatcher of its queue, or an administrator, assigns a task's executor.")
}

func performs(d *decision) *fault.Error {
	return forbidUnless(d.is(taskwire.Performer, d.old), "Only its executor can give a task back.")
}

func hasPerformer(d *decision) *fault.Error { return unless(d.old.Performer != "", ErrNoExecutor) }
func isQueueWork(d *decision) *fault.Error  { return unless(d.old.Queue != "", ErrNotQueueWork) }
func isWaiting(d *decision) *fault.Error    { return unless(d.old.waits(), ErrNotCandidate) }

func isUntold(d *decision) *fault.Error { return unless(!d.old.DueTold, ErrState) }

func isReturnable(d *decision) *fault.Error {
	return unless(d.queue().Return == taskwire.AllowedWithReason, ErrReturnNotAllowed)
}

func isCandidate(d *decision) *fault.Error {
	return unless(d.old.waits() && (d.drawn || d.queue().Acquisition == taskwire.Any || d.isHead(d.queue(), d.old)), ErrNotCandidate)
}

func hasAttempt(d *decision) *fault.Error {
	return unless(d.definition.Postponement != nil && d.old.Postponements < d.definition.Postponement.Attempts, ErrNoAttempt)
}

func hasCome(moment func(*task) time.Time) guard {
	return func(d *decision) *fault.Error {
		return unless(!moment(d.old).IsZero() && !moment(d.old).After(d.Now), ErrState)
	}
}

func uses(member string, need func(*definition) taskwire.Need) guard {
	return func(d *decision) *fault.Error {
		return d.definition.unused(member, need(d.definition) == taskwire.Unused)
	}
}

func (d *definition) unused(member string, is bool) *fault.Error {
	if !is {
		return nil
	}
	return ErrUnused.Msgf("A task of %s has no %s.", d.Key, member).At(member)
}

func hasForm(part int) guard {
	return func(d *decision) *fault.Error {
		return d.definition.unused(string(parts[part]), d.formOf(d.new, part) == nil)
	}
}

func workingIsOpen(d *decision) *fault.Error {
	states := d.definition.WorkingStates
	return unless(len(states) == 0 || slices.Contains(states, d.new.State), ErrWorkingClosed)
}

func hasWorkingData(d *decision) *fault.Error {
	return unless(d.old.WorkingForm != "" || !needsValues(d.formOf(d.old, working)), ErrWorkingMissing)
}

func performerCanExecute(d *decision) *fault.Error { return d.canExecute(d.workers[d.old.Performer]) }
func takerHasRoom(d *decision) *fault.Error        { return d.hasRoom(d.worker) }

// takerCanStart asks for the load even without the grant, since a take-next may end up with another task.
func takerCanStart(d *decision) *fault.Error {
	taken := *d.old
	taken.Performer = d.worker.ID
	return cmp.Or(d.require(&taken, taskwire.Start), d.canExecute(d.worker))
}

func performerCanPostpone(d *decision) *fault.Error {
	w := d.workers[d.old.Performer]
	problem := d.below(w, w.profile.MaxPostponed, func(l *load) int { return l.postponed }, ErrPostponedLimit)
	if q := d.queue(); q != nil && problem == nil {
		return d.below(w, q.MaxPostponed, func(l *load) int { return l.postponedIn[q.Key] }, ErrPostponedLimit)
	}
	return problem
}

func (d *decision) hasRoom(w *worker) *fault.Error {
	if d.roomOf(w) > 0 {
		return nil
	}
	return atLimit(w, *w.profile.MaxAssigned, ErrAssignedLimit)
}

func (d *decision) canExecute(w *worker) *fault.Error {
	return d.below(w, w.profile.MaxExecuting, func(l *load) int { return l.executing }, ErrExecutingLimit)
}

// below asks for a worker's load only if there is a limit.
func (d *decision) below(w *worker, limit *int, count func(*load) int, reached *fault.Code) *fault.Error {
	if limit == nil || count(d.loadOf(w.ID)) < *limit {
		return nil
	}
	return atLimit(w, *limit, reached)
}

func atLimit(w *worker, limit int, reached *fault.Code) *fault.Error {
	return reached.New().With("WorkerId", w.ID).With("Limit", limit)
}
