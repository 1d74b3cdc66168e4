package tasks

import (
	"cmp"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire/taskwire"
)

// The most characters in a task's texts. MaxComment applies to reasons too.
const (
	MaxSubject     = 500
	MaxDescription = 20_000
	MaxComment     = 4000
)

// The errors of a request's members.
var (
	ErrRequired       = fault.Refused("tasks.runtime.member.required", "Tasks of this definition need this member.")
	ErrBadText        = fault.Refused("tasks.runtime.text.invalid", "A text is too long, or a Subject is more than one line.")
	ErrBadTime        = fault.Refused("tasks.runtime.time.invalid", "A time lies between the years 1000 and 9999.")
	ErrBadWorker      = fault.Refused("tasks.runtime.worker.invalid", "There is no such active worker, or they are not admitted to this work.")
	ErrReasonRequired = fault.Refused("tasks.runtime.reasonRequired", "This command must say why.")
	// ErrExecutorReason is ErrReasonRequired for a dispatcher.
	ErrExecutorReason = fault.Refused("tasks.runtime.executor.reasonRequired", "Changing or clearing an executor, and going past their limit, needs a Reason.")
)

// meets holds whether a member is given against what the definition says of it.
func (d *definition) meets(member string, need taskwire.Need, given bool) *fault.Error {
	if !given && need == taskwire.Required {
		return ErrRequired.Msgf("A task of %s needs %s.", d.Key, member).At(member)
	}
	return d.unused(member, given && need == taskwire.Unused)
}

func checkText(member, text string, limit int) *fault.Error {
	if value.IsStorable(text) && utf8.RuneCountInString(text) <= limit {
		return nil
	}
	return ErrBadText.Msgf("%s is text of up to %d characters.", member, limit).At(member)
}

// setSubject gives a task that has none its definition's name.
func (d *decision) setSubject(subject string) *fault.Error {
	if !value.IsLine(subject, MaxSubject) {
		return ErrBadText.Msgf("A Subject is one line of up to %d characters.", MaxSubject).At("Subject")
	}
	subject = strings.TrimSpace(subject)
	d.new.Subject = cmp.Or(subject, d.definition.label())
	return d.definition.meets("Subject", d.definition.Subject, subject != "")
}

func (d *decision) setDescription(description string) *fault.Error {
	d.new.Description = description
	return checkText("Description", description, MaxDescription)
}

// storable returns a time as the database keeps it.
func storable(member string, at time.Time) (time.Time, *fault.Error) {
	if at = at.UTC().Truncate(time.Microsecond); !at.IsZero() && (at.Year() < 1000 || at.Year() > 9999) {
		return time.Time{}, ErrBadTime.New().At(member)
	}
	return at, nil
}

func (d *decision) setDue(asked time.Time) *fault.Error {
	due, problem := storable("DueAt", asked)
	if !due.Equal(d.new.DueAt) {
		d.new.DueAt, d.new.DueTold = due, false
	}
	return cmp.Or(problem, d.definition.meets("DueAt", d.definition.DueAt, !due.IsZero()))
}

// workerNamed finds one who can be given a part in the task.
func (d *decision) workerNamed(member, id string, admits func(*worker) bool) (*worker, *fault.Error) {
	switch w := d.workers[id]; {
	case w == nil || w.Inactive && !d.new.isFinished():
		return nil, ErrBadWorker.Msgf("There is no active worker %s.", fault.Quote(id)).At(member)
	case admits != nil && !d.new.isFinished() && !admits(w):
		return nil, ErrBadWorker.Msgf("The worker %s is not admitted to this work.", id).At(member)
	default:
		return w, nil
	}
}

// explain keeps what the caller says about a command, and requires that if the command must say why.
func (d *decision) explain(member, text string) *fault.Error {
	if d.evidence.Comment = strings.TrimSpace(text); d.evidence.Comment == "" && d.needsReason() {
		return map[bool]*fault.Code{false: ErrReasonRequired, true: ErrExecutorReason}[d.action == taskwire.AssignExecutor].New().At(member)
	}
	return checkText(member, text, MaxComment)
}

func all(problems ...*fault.Error) *fault.Error {
	var list fault.List
	for _, problem := range problems {
		list.Add(problem)
	}
	return list.Fault()
}
