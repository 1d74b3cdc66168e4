package tasks

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/sdk/wire/taskwire"
)

// The errors of giving a task to someone.
var (
	ErrQueueEmpty = fault.Conflict("tasks.runtime.queue.empty", "No task is waiting in the queue.")
	ErrBadAssign  = fault.Malformed("tasks.runtime.assignment.invalid", "Give a WorkerId or, where the task can do without, ClearAssignment. CapacityOverride is for an executor.")
	ErrNoOverride = fault.Forbidden("tasks.runtime.capacity.overrideNotAllowed",
		"Only a dispatcher of the queue can go past a limit, for another worker whose profile allows it.")
)

func (m *Module) assignOperations() []*op.Operation {
	taking := []*fault.Code{ErrNotCandidate, ErrAssignedLimit, ErrExecutingLimit}
	assigning := []*fault.Code{ErrBadAssign, ErrBadWorker, ErrAssignedLimit, ErrReasonRequired}
	take, takeAndStart := ruleOf(taskwire.Take), ruleOf(taskwire.TakeAndStart)
	return []*op.Operation{
		m.declare(taskwire.Take, "Become the executor of exactly this task", (*decision).take, nil, taking...),
		m.declare(taskwire.TakeAndStart, "Take exactly this task, and start work on it", (*decision).take, nil, taking...),
		op.Batched(writing("takeNext", http.MethodPost, queuePath+"/take-next", "Take the task that is next in a queue", ErrNoQueue, ErrQueueEmpty, ErrAssignedLimit, ErrExecutingLimit),
			func(ctx context.Context, call *op.Call, req taskwire.TakeNextRequest) (*taskwire.Task, error) {
				c := &command{actor: actorOf(call), rule: take, apply: func(d *decision) *fault.Error { return d.take(taskwire.TakeRequest{}) }}
				if req.Start {
					c.rule = takeAndStart
				}
				if c.next, c.refusal = c.queueNamed(call.Param("key")); c.refusal == nil && !slices.Contains(c.pools, c.next.Key) {
					c.next, c.refusal = nil, forbidUnless(false, "Only a worker in a queue's pool can take its tasks.")
				}
				return m.do(ctx, c)
			}),
		m.declare(taskwire.AssignExecutor, "Assign, change or clear the executor of Queue work", (*decision).assignExecutor, nil,
			ErrBadAssign, ErrBadWorker, ErrAssignedLimit, ErrNotQueueWork, ErrExecutorReason, ErrNoOverride),
		m.declare(taskwire.ReturnToQueue, "Give a task back to its queue, at its old place", func(d *decision, req taskwire.CommandRequest) *fault.Error {
			d.new.giveTo("", d.at)
			return d.explain("Comment", req.Comment)
		}, nil, ErrNotQueueWork, ErrReturnNotAllowed, ErrReasonRequired),
		m.declare(taskwire.HandOff, "Pass a task on to another worker", (*decision).handOff, nil, append(assigning, ErrNoExecutor)...),
		m.declare(taskwire.Transfer, "Take a task to the end of another queue", (*decision).transfer, func(c *command, _ taskwire.TransferRequest) { c.draws = true },
			ErrNotQueueWork, ErrQueueRequired, ErrNotAdmitted, ErrNotAccepting, ErrReasonRequired),
		m.declare(taskwire.AssignResponsible, "Change who performs Direct work, or manages Queue work", (*decision).assignResponsible, nil, append(assigning, ErrUnused)...),
		m.declare(taskwire.AssignOwner, "Change a task's owner", (*decision).assignOwner, nil, ErrBadAssign, ErrBadWorker),
	}
}

func (d *decision) take(req taskwire.TakeRequest) *fault.Error {
	d.new.Performer = d.worker.ID
	return unless(cmp.Or(req.Queue, d.old.Queue) == d.old.Queue, ErrNotCandidate)
}

// assignee returns the worker whom a request names, or nil if it clears the place.
func (d *decision) assignee(req taskwire.AssignRequest, clearable bool, admits func(*worker) bool) (*worker, *fault.Error) {
	switch {
	case (req.WorkerID == "") != req.ClearAssignment, req.ClearAssignment && !clearable, req.CapacityOverride && d.action != taskwire.AssignExecutor:
		return nil, ErrBadAssign.New().At("WorkerId")
	case req.ClearAssignment:
		return nil, nil
	}
	return d.workerNamed("WorkerId", req.WorkerID, admits)
}

// canPerform reports whether a worker is admitted to the task, in its queue or directly.
func (d *decision) canPerform(w *worker) bool {
	return slices.Contains(w.pools, d.old.Queue) || d.old.Queue == "" && d.definition.admits(w)
}

// reassign changes who performs the task. To name its performer changes nothing.
func (d *decision) reassign(req taskwire.AssignRequest, clearable bool) *fault.Error {
	w, problem := d.assignee(req, clearable, d.canPerform)
	if problem != nil || req.WorkerID == d.old.Performer {
		return problem
	}
	d.new.giveTo(req.WorkerID, d.at)
	if problem := d.explain("Reason", req.Reason); problem != nil || w == nil {
		return problem
	} else if full := d.hasRoom(w); full == nil || !req.CapacityOverride {
		return full
	}
	return d.override(w)
}

func (d *decision) override(w *worker) *fault.Error {
	if !d.is(taskwire.Dispatcher, d.old) || w == d.worker || !w.profile.AllowOverride {
		return ErrNoOverride.New().At("CapacityOverride")
	} else if d.evidence.Comment == "" {
		return ErrExecutorReason.New().At("Reason")
	}
	d.evidence.Override = &taskwire.Override{Assigned: d.loadOf(w.ID).assigned, Limit: *w.profile.MaxAssigned}
	return nil
}

func (d *decision) assignExecutor(req taskwire.AssignRequest) *fault.Error {
	return d.reassign(req, true)
}
func (d *decision) handOff(req taskwire.AssignRequest) *fault.Error { return d.reassign(req, false) }

func (d *decision) assignResponsible(req taskwire.AssignRequest) *fault.Error {
	if d.old.Queue == "" {
		return d.reassign(req, false)
	}
	_, problem := d.assignee(req, d.definition.Responsible != taskwire.Required, d.definition.admits)
	d.new.Responsible = req.WorkerID
	return cmp.Or(problem, d.explain("Reason", req.Reason))
}

func (d *decision) assignOwner(req taskwire.AssignRequest) *fault.Error {
	_, problem := d.assignee(req, true, nil)
	d.new.Owner = req.WorkerID
	return cmp.Or(problem, d.explain("Reason", req.Reason))
}

func (d *decision) transfer(req taskwire.TransferRequest) *fault.Error {
	if req.Queue == d.old.Queue {
		return ErrNotAdmitted.Msgf("The task is in that queue already.").At("Queue")
	}
	d.new.giveTo("", d.at)
	d.new.DeclinedBy = ""
	return cmp.Or(d.place(req.Queue), d.explain("Reason", req.Reason))
}

// autoAssign looks at the pool in the order of turns, so that equal loads take turns too.
func (d *decision) autoAssign() *fault.Error {
	q := d.queue()
	last := d.turnOf(q)
	next, _ := slices.BinarySearchFunc(q.members, last+"\x00", func(w *worker, id string) int { return cmp.Compare(w.ID, id) })
	var chosen *worker
	for _, w := range slices.Concat(q.members[next:], q.members[:next]) {
		if l := d.loadOf(w.ID); d.openings(w) > 0 && w.ID != d.old.DeclinedBy &&
			(chosen == nil || q.Assignment == taskwire.LeastLoaded && l.assigned < d.loadOf(chosen.ID).assigned) {
			chosen = w
		}
	}
	if chosen == nil || q.Assignment == taskwire.NoAssignment {
		return ErrAssignedLimit.New()
	}
	d.new.Performer, d.turns[q.Key] = chosen.ID, chosen.ID
	return nil
}

// openings returns how many more tasks the host would choose the worker for.
func (f *facts) openings(w *worker) int {
	if f.loadOf(w.ID).absent {
		return 0
	}
	return f.roomOf(w)
}
