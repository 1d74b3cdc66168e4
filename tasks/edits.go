package tasks

import (
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/sdk/wire/taskwire"
)

func (m *Module) editOperations() []*op.Operation {
	return []*op.Operation{
		m.declare(taskwire.EditDetails, "Change a task's subject or description", (*decision).editDetails, nil, ErrRequired, ErrUnused),
		m.declare(taskwire.ChangeDueDate, "Set or clear a task's due date", func(d *decision, req taskwire.DueDateRequest) *fault.Error {
			return d.setDue(req.DueAt)
		}, nil, ErrRequired, ErrUnused, ErrBadTime),
		m.declare(taskwire.ChangePriority, "Change a task's priority", (*decision).changePriority, nil),
		m.declare(taskwire.ChangeRank, "Change a task's place in a queue that is ordered by hand", (*decision).changeRank, nil, ErrNotQueueWork, ErrRequired),
		m.declare(taskwire.ChangeContext, "Set or clear the record that a task is about", func(d *decision, _ taskwire.ContextRequest) *fault.Error {
			return d.setContext()
		}, func(c *command, req taskwire.ContextRequest) { c.context = holding(c.Call, req.Context) }, ErrRequired, ErrUnused, ErrContext),
	}
}

func (d *decision) editDetails(req taskwire.DetailsRequest) *fault.Error {
	var problems fault.List
	if req.Subject != nil && *req.Subject != d.old.Subject {
		problems.Add(d.setSubject(*req.Subject))
	}
	if req.Description != nil {
		problems.Add(d.setDescription(*req.Description))
	}
	return problems.Fault()
}

func (d *decision) changePriority(req taskwire.PriorityRequest) *fault.Error {
	if req.Priority != nil {
		d.new.Priority = int64(*req.Priority)
	}
	if req.SubPriority != nil {
		d.new.SubPriority = int64(*req.SubPriority)
	}
	return nil
}

func (d *decision) changeRank(req taskwire.RankRequest) *fault.Error {
	if req.QueueManualRank == nil {
		return ErrRequired.Msgf("Give the new QueueManualRank.").At("QueueManualRank")
	}
	d.new.ManualRank = int64(*req.QueueManualRank)
	return nil
}
