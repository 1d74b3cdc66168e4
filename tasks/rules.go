package tasks

import (
	"slices"
	"time"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/sdk/wire"
	. "github.com/purlin/purlin/sdk/wire/taskwire" //nolint:revive,staticcheck // The table reads better without the prefix.
)

// ErrState reports a command that the task's state does not allow.
var ErrState = fault.Conflict("tasks.runtime.state.invalid", "The task's state does not allow this.")

var (
	unfinished = []State{Idle, InProgress, Paused, Blocked, Postponed}
	workable   = []State{Idle, InProgress, Paused}
)

// guard refuses a command whatever its request says, or gives nil.
type guard func(*decision) *fault.Error

// rule says who can give a command and when, and the state that it leads to, if any.
type rule struct {
	action Action
	from   []State
	to     State
	// by is nil if the action's own grant decides.
	by     guard
	guards []guard
}

// rules is the life cycle. Both the commands and the options that are offered go by it alone.
var rules = []rule{
	{Start, []State{Idle}, InProgress, nil, []guard{hasPerformer, performerCanExecute}},
	{Stop, []State{InProgress}, Idle, nil, nil},
	{Pause, []State{InProgress}, Paused, nil, nil},
	{Resume, []State{Paused}, InProgress, nil, []guard{performerCanExecute}},
	{ReturnToIdle, []State{Paused}, Idle, nil, nil},
	{Block, workable, Blocked, nil, nil},
	{Resolve, []State{Blocked}, Idle, nil, nil},
	{Postpone, workable, Postponed, nil, []guard{hasPerformer, hasAttempt, performerCanPostpone}},
	{ReturnFromPostponement, []State{Postponed}, Idle, nil, nil},
	{ReturnFromPostponementAndStart, []State{Postponed}, InProgress, granted(ReturnFromPostponement, Start), []guard{performerCanExecute}},
	{Complete, workable, Completed, nil, []guard{hasPerformer, hasWorkingData}},
	{Cancel, unfinished, Cancelled, nil, nil},

	{Take, unfinished, "", inPool, []guard{isCandidate, takerHasRoom}},
	{TakeAndStart, unfinished, InProgress, inPool, []guard{isCandidate, takerHasRoom, takerCanStart}},
	{AssignExecutor, unfinished, "", dispatches, []guard{isQueueWork}},
	{ReturnToQueue, unfinished, "", performs, []guard{isQueueWork, isReturnable}},
	{HandOff, unfinished, "", nil, []guard{hasPerformer}},
	{Transfer, unfinished, "", nil, []guard{isQueueWork}},
	{AssignResponsible, unfinished, "", nil, []guard{uses("Responsible", func(d *definition) Need { return d.Responsible })}},
	{AssignOwner, unfinished, "", nil, nil},

	{EditDetails, unfinished, "", nil, nil},
	{ChangeDueDate, unfinished, "", nil, []guard{uses("DueAt", func(d *definition) Need { return d.DueAt })}},
	{ChangePriority, unfinished, "", nil, nil},
	{ChangeRank, unfinished, "", nil, []guard{isQueueWork}},
	{ChangeContext, unfinished, "", nil, []guard{uses("Context", (*definition).contextNeed)}},
	{EditInputData, unfinished, "", nil, []guard{hasForm(input)}},
	{EditWorkingData, unfinished, "", nil, []guard{hasForm(working), workingIsOpen}},
}

// ownRules are those of what the host does by itself. Each must find that it is still called for.
var ownRules = []rule{
	{AutoAssign, []State{Idle}, "", nil, []guard{isWaiting}},
	{AutoReturn, []State{Postponed}, Idle, nil, []guard{hasCome(func(t *task) time.Time { return t.PostponedUntil })}},
	{FallDue, unfinished, "", nil, []guard{hasCome(func(t *task) time.Time { return t.DueAt }), isUntold}},
}

func ruleOf(action Action) *rule {
	all := slices.Concat(rules, ownRules)
	return &all[slices.IndexFunc(all, func(r rule) bool { return r.action == action })]
}

// decision is one command on its way. Deciding does no I/O, and reads no clock.
type decision struct {
	*actor
	*facts
	action     Action
	definition *definition
	// at is when it happens. old is nil for a new task, and new is what becomes of it.
	at       time.Time
	old, new *task
	// number was drawn for a task that is new, or enters a queue.
	number int64
	// drawn is set if the task came from the head of its queue, and was not named.
	drawn bool
	// about is the record that the request names, or nil.
	about    *heldContext
	evidence Evidence
	// parts holds the saves that commit with it, and past the entries of an imported task.
	parts [2]*partSave
	past  []wire.LogEntry
}

// decide starts a decision on a task, which is nil for one that is to be made.
func (a *actor) decide(action Action, t *task, known *facts) *decision {
	d := &decision{actor: a, facts: known, action: action, at: a.Now, old: t}
	if t != nil {
		if d.definition, d.new = a.definitions[t.Definition], new(*t); d.at.Before(t.UpdatedAt) {
			d.at = t.UpdatedAt // History never runs backwards, whatever the hosts' clocks say.
		}
	}
	return d
}

// queue returns that of the task as it was, or nil.
func (d *decision) queue() *queue { return d.queues[d.old.Queue] }

// authorise asks only who the caller is.
func (r *rule) authorise(d *decision) *fault.Error {
	if r.by == nil {
		return granted(r.action)(d)
	}
	return r.by(d)
}

// admit asks how the task stands.
func (r *rule) admit(d *decision) *fault.Error {
	if !slices.Contains(r.from, d.old.State) {
		return ErrState.Msgf("%s is not possible while the task is %s.", r.action, d.old.State).With("State", d.old.State)
	}
	for _, guard := range r.guards {
		if problem := guard(d); problem != nil {
			return problem
		}
	}
	return nil
}

func granted(actions ...Action) guard {
	return func(d *decision) *fault.Error { return d.require(d.old, actions...) }
}

func (a *actor) require(t *task, actions ...Action) *fault.Error {
	for _, action := range actions {
		if !a.may(action, t) {
			return op.ErrForbidden.Msgf("No grant of %s allows you %s here.", t.Definition, action).With("Action", action)
		}
	}
	return nil
}

// needsReason reports whether the command must say why, in words.
func (d *decision) needsReason() bool {
	switch d.action {
	case ReturnToQueue, HandOff, Transfer:
		return true
	case AssignExecutor:
		return d.old.Performer != ""
	case AssignResponsible:
		return d.old.Queue == "" && d.old.State != Idle
	case ReturnFromPostponement, ReturnFromPostponementAndStart:
		return !d.is(Performer, d.old)
	}
	return false
}
