package actor

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Status says how a saga stands.
type Status string

// The statuses. A saga is running also while it waits.
const (
	StatusRunning      Status = "Running"
	StatusCompensating Status = "Compensating"
	StatusCompleted    Status = "Completed"
	StatusFailed       Status = "Failed"
)

// Enum lists the statuses.
func (Status) Enum() []Status {
	return []Status{StatusRunning, StatusCompensating, StatusCompleted, StatusFailed}
}

// IsFinal reports whether a saga with this status never changes again.
func (s Status) IsFinal() bool { return s == StatusCompleted || s == StatusFailed }

// Standing is where a saga has come to. It follows from the framework's events alone.
type Standing struct {
	Status Status
	// Step is the one that is under way, and Undoing is set if that is its Undo.
	Step    string  `json:",omitzero"`
	Undoing bool    `json:",omitzero"`
	Waiting Waiting `json:",omitzero"`
	// Result is set once it has completed, and Failure from when it begins to fail.
	Result  json.RawMessage `json:",omitzero"`
	Failure Failure         `json:",omitzero"`
}

// Apply moves the standing on by one event.
func (s *Standing) Apply(event SagaEvent) {
	switch e := event.(type) {
	case Started:
		s.Status = StatusRunning
	case StepBegun:
		s.Step, s.Waiting = e.Step, Waiting{}
	case UndoBegun:
		s.Step, s.Undoing = e.Step, true
	case StepDone, StepFailed, StepUndone:
		s.Step, s.Undoing = "", false
	case Waiting:
		s.Waiting = e
	case Compensating:
		s.Status, s.Failure, s.Waiting = StatusCompensating, e.Failure, Waiting{}
	case Completed:
		*s = Standing{Status: StatusCompleted, Result: e.Result}
	case Failed:
		*s = Standing{Status: StatusFailed, Failure: e.Failure}
	}
}

// IsBusy reports whether the saga has a step to finish or to undo, and so goes on by itself.
func (s *Standing) IsBusy() bool { return s.Step != "" || s.Status == StatusCompensating }

// Outcome returns a completed saga's result, or a [*FailedError].
func (s *Standing) Outcome[R any](id string) (result R, err error) {
	switch s.Status {
	case StatusCompleted:
		return decode[R](s.Result)
	case StatusFailed:
		return result, &FailedError{ID: id, Failure: s.Failure}
	}
	return result, fmt.Errorf("actor: the saga %s has not ended", id)
}

// progress is a saga's standing, with what it takes to go on from there.
type progress struct {
	Standing
	types  []stepType
	steps  map[string]*taken
	timers map[string]time.Time
	// done lists the steps that are done and not undone, in order.
	done []*taken
}

// taken is a step that has begun. It has a result or a failure once it has ended.
type taken struct {
	*stepType
	id            string
	input, result []byte
	failure       *Failure
}

// apply also makes sure that today's code can read a step, so that a saga is never found unable to undo one.
func (p *progress) apply(event SagaEvent) error {
	current := p.steps[p.Step]
	if p.Status.IsFinal() {
		return errors.New("it follows the saga's end")
	}
	p.Apply(event)
	switch e := event.(type) {
	case StepBegun:
		name, _, _ := strings.Cut(e.Step, "/")
		current = &taken{stepType: byName(p.types, name), id: e.Step, input: e.Input}
		if p.steps[e.Step] = current; current.stepType == nil {
			return fmt.Errorf("the step %s is not declared", name)
		}
		return current.check(e.Input, nil)
	case StepDone:
		current.result, p.done = e.Result, append(p.done, current)
		return current.check(current.input, e.Result)
	case StepFailed:
		current.failure = &e.Failure
	case StepUndone:
		p.done = p.done[:slices.Index(p.done, current)]
	case Waiting:
		if !e.Until.IsZero() {
			p.timers[e.For] = e.Until
		}
	case Started:
		p.steps, p.timers = map[string]*taken{}, map[string]time.Time{}
	}
	return nil
}

// toUndo returns the last step that is done and has an Undo, or nil.
func (p *progress) toUndo() *taken {
	for _, step := range slices.Backward(p.done) {
		if step.undo != nil {
			return step
		}
	}
	return nil
}
