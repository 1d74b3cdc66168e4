package tasks

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"github.com/google/uuid"

	"github.com/purlin/purlin/entity"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/sdk/wire/taskwire"
)

// The errors of where a new task is to go.
var (
	ErrInactive      = fault.Conflict("tasks.runtime.definition.inactive", "The task definition takes no new tasks.")
	ErrQueueRequired = fault.Refused("tasks.runtime.queue.required", "Tasks of this definition are Queue work, and need a Queue.")
	ErrNotAdmitted   = fault.Refused("tasks.runtime.queue.notAdmitted", "There is no such queue, or it does not admit the task's definition.")
	ErrNotAccepting  = fault.Conflict("tasks.runtime.queue.notAccepting", "The queue is draining or inactive, and takes no new tasks.")
)

var createErrors = []*fault.Code{ErrNoDefinition, ErrQueueRequired, ErrNotAdmitted, ErrRequired, ErrUnused, ErrBadText, ErrBadTime, ErrBadWorker, ErrContext}

func (m *Module) createOperations() []*op.Operation {
	errors := slices.Concat(createErrors, []*fault.Code{ErrInactive, ErrNotAccepting, ErrAssignedLimit, ErrWorkingClosed}, entity.ValueErrors)
	return append(m.draftOperations(), op.Batched(writing("create", http.MethodPost, "tasks", "Give a worker or a queue a new task", errors...),
		func(ctx context.Context, call *op.Call, req taskwire.Content) (*taskwire.Task, error) {
			c := creating(actorOf(call), req)
			id := uuid.Must(uuid.NewV7())
			c.apply = func(d *decision) *fault.Error { return d.create(id, req) }
			return m.do(ctx, c)
		}))
}

func creating(who *actor, req taskwire.Content) *command {
	c := &command{actor: who, draws: true, context: holding(who.Call, req.Context)}
	if d := who.definitions[req.Definition]; d != nil && d.Input+d.Working != "" {
		c.line = d.Key
	}
	return c
}

// draft returns the task that the actor would create, with just its people.
func (a *actor) draft(d *definition, people taskwire.FormRequest) *task {
	t := &task{Definition: d.Key, State: taskwire.Idle, CreatedBy: a.Caller.ID, Owner: people.OwnerWorkerID, Responsible: people.ResponsibleWorkerID}
	if t.Owner == "" && a.worker != nil && !a.worker.Inactive {
		t.Owner = a.worker.ID
	}
	if d.Mode == taskwire.Direct {
		t.Performer = t.Responsible
	} else if q := a.queues[people.Queue]; q != nil && slices.Contains(q.Definitions, d.Key) {
		t.Queue = q.Key
	}
	return t
}

// begin starts the new task of a request.
func (d *decision) begin(id uuid.UUID, req taskwire.Content) (problem *fault.Error) {
	if d.definition, problem = d.definitionNamed(req.Definition); problem != nil {
		return problem
	}
	d.new = d.draft(d.definition, taskwire.FormRequest{Queue: req.Queue, OwnerWorkerID: req.OwnerWorkerID, ResponsibleWorkerID: req.ResponsibleWorkerID})
	d.new.ID, d.new.Number, d.new.CreatedAt, d.new.StateSince = id, d.number, d.at, d.at
	d.new.Priority, d.new.SubPriority = int64(req.Priority), int64(req.SubPriority)
	return nil
}

func (d *decision) create(id uuid.UUID, req taskwire.Content) *fault.Error {
	if problem := d.begin(id, req); problem != nil {
		return problem
	} else if problem := d.require(d.new, taskwire.Create); problem != nil && !d.lacksOnlyQueue(req) {
		return problem
	} else if d.definition.Inactive {
		return ErrInactive.New().At("Definition")
	} else if problem := cmp.Or(d.place(req.Queue), d.fill(req)); problem != nil {
		return problem
	}
	if len(req.Working) > 0 {
		if problem := cmp.Or(d.require(d.new, taskwire.EditWorkingData), workingIsOpen(d)); problem != nil {
			return problem.At("Working")
		}
	}
	if d.new.Performer != "" {
		return d.hasRoom(d.workers[d.new.Performer])
	}
	return nil
}

// lacksOnlyQueue reports whether someone who creates Queue work has named no queue, which place then tells them.
func (d *decision) lacksOnlyQueue(req taskwire.Content) bool {
	return d.definition.Mode == taskwire.Queued && req.Queue == "" && d.mayCreate(d.definition)
}

// place puts a new task, or one that is transferred, in the queue that a request names.
func (d *decision) place(key string) *fault.Error {
	switch q := d.queues[key]; {
	case d.definition.Mode == taskwire.Direct:
		return d.definition.unused("Queue", key != "")
	case key == "":
		return ErrQueueRequired.New().At("Queue")
	case q == nil || !slices.Contains(q.Definitions, d.definition.Key):
		return ErrNotAdmitted.Msgf("No queue %s admits tasks of %s.", fault.Quote(key), d.definition.Key).At("Queue")
	case q.State != taskwire.Active && !d.new.isFinished():
		return ErrNotAccepting.New().At("Queue")
	default:
		d.new.join(q, d.number, d.at)
		return nil
	}
}

// fill gives a new task its details, its people and its Parts.
func (d *decision) fill(req taskwire.Content) *fault.Error {
	problems := []*fault.Error{d.setSubject(req.Subject), d.setDescription(req.Description), d.setDue(req.DueAt), d.setContext()}
	if req.OwnerWorkerID != "" {
		_, problem := d.workerNamed("OwnerWorkerId", req.OwnerWorkerID, nil)
		problems = append(problems, problem)
	}
	problem := d.definition.meets("ResponsibleWorkerId", d.definition.responsibleNeed(), req.ResponsibleWorkerID != "")
	if problem == nil && req.ResponsibleWorkerID != "" {
		_, problem = d.workerNamed("ResponsibleWorkerId", req.ResponsibleWorkerID, d.definition.admits)
	}
	problems = append(problems, problem)
	for part, values := range []entitywire.Values{req.Input, req.Working} {
		switch form := d.definition.forms[part]; {
		case form == nil:
			problems = append(problems, d.definition.unused(string(parts[part]), len(values) > 0))
		case part == working && len(values) == 0 && needsValues(form): // Its performer fills it in.
		default:
			d.parts[part] = &partSave{form, unsaved, values}
		}
	}
	return all(problems...)
}

func (d *definition) responsibleNeed() taskwire.Need { return cmp.Or(d.Responsible, taskwire.Required) }
