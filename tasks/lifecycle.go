package tasks

import (
	"cmp"
	"slices"
	"time"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/sdk/wire/taskwire"
)

// ErrBadChoice reports a reason or an outcome that the definition does not have for the command, or a missing one.
var ErrBadChoice = fault.Refused("tasks.runtime.choice.invalid", "The command needs one of the reasons, or outcomes, that the definition has for it.")

func (m *Module) lifecycleOperations() []*op.Operation {
	plain := func(action taskwire.Action, summary string, errors ...*fault.Code) *op.Operation {
		return m.declare(action, summary, func(d *decision, req taskwire.CommandRequest) *fault.Error { return d.explain("Comment", req.Comment) }, nil, errors...)
	}
	withReason := func(action taskwire.Action, summary string, errors ...*fault.Code) *op.Operation {
		return m.declare(action, summary, (*decision).interrupt, nil, append(errors, ErrBadChoice, ErrReasonRequired)...)
	}
	return []*op.Operation{
		plain(taskwire.Start, "Start work on an idle task", ErrNoExecutor, ErrExecutingLimit),
		plain(taskwire.Stop, "Stop work on a task, which is then idle"),
		withReason(taskwire.Pause, "Pause work on a task"),
		plain(taskwire.Resume, "Go on with a paused task", ErrExecutingLimit),
		plain(taskwire.ReturnToIdle, "End a pause without going on"),
		withReason(taskwire.Block, "Report that a task cannot go on"),
		plain(taskwire.Resolve, "End a task's block"),
		withReason(taskwire.Postpone, "Put a task aside for its definition's delay", ErrNoExecutor, ErrNoAttempt, ErrPostponedLimit),
		plain(taskwire.ReturnFromPostponement, "End a postponement early", ErrReasonRequired),
		plain(taskwire.ReturnFromPostponementAndStart, "End a postponement early, and start work", ErrReasonRequired, ErrExecutingLimit),
		m.declare(taskwire.Complete, "Finish a task", (*decision).complete, nil, ErrNoExecutor, ErrWorkingMissing, ErrBadChoice, ErrReasonRequired),
		withReason(taskwire.Cancel, "Call a task off"),
	}
}

func (d *decision) interrupt(req taskwire.ReasonRequest) *fault.Error {
	switch d.action {
	case taskwire.Block:
		d.new.BlockedBy = d.Caller.ID
	case taskwire.Postpone:
		d.new.PostponedUntil = d.at.Add(time.Duration(d.definition.Postponement.Seconds) * time.Second)
		d.new.Postponements++
	}
	return d.choose("ReasonKey", req.ReasonKey, req.Comment)
}

func (d *decision) complete(req taskwire.CompleteRequest) *fault.Error {
	return d.choose("Outcome", req.Outcome, req.Comment)
}

// choose keeps a reason or an outcome with the task, under the name that it has now.
func (d *decision) choose(member, key, comment string) *fault.Error {
	problem, choices := d.explain("Comment", comment), d.definition.choices(d.action)
	d.new.Comment = d.evidence.Comment
	at := slices.IndexFunc(choices, func(c taskwire.Choice) bool { return c.Key == key })
	switch {
	case len(choices) == 0 && key == "":
		return problem
	case len(choices) == 0:
		return ErrBadChoice.Msgf("The definition %s has none for %s, so leave %s out.", d.definition.Key, d.action, member).At(member)
	case at < 0:
		keys := make([]string, len(choices))
		for i, c := range choices {
			keys[i] = c.Key
		}
		return ErrBadChoice.Msgf("%s must be one of %s.", member, fault.Choices(keys)).At(member)
	case choices[at].NeedsComment && d.new.Comment == "":
		return ErrReasonRequired.Msgf("%s needs a Comment.", key).At("Comment")
	}
	d.new.WhyKey, d.new.WhyName = key, cmp.Or(choices[at].DisplayName, key)
	return problem
}
