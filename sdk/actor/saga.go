package actor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"
)

// MaxSteps is how many steps and timers one saga may have.
const MaxSteps = 2000

// ErrSuspended is what a [Saga]'s methods return when Run can go no further for now. Return it, as any error.
var ErrSuspended = errors.New("actor: the saga is suspended")

// Runner is the state of a saga.
type Runner[S any] interface {
	// Run says what the saga does. It is called from its start after each command, step and timer, and after a
	// crash. Steps that are done then return their stored results. So it has no effects but through the Saga, and
	// raises an event only if the state does not show it yet.
	//
	// An error fails the saga, unless it is transient. If Run returns nil without Complete, the saga waits for a command.
	Run(ctx context.Context, saga *Saga[S]) error
}

// Saga is the turn that Run is given.
type Saga[S any] struct {
	*Turn[S]
	now time.Time
	// met holds the steps and timers that this run has come to.
	met map[string]bool
}

// Do returns a step's result, or a [*StepError]. If the step has not run yet, it returns [ErrSuspended], and Run is called again once it has.
func (s *Saga[S]) Do[R any](step Step[R]) (result R, _ error) {
	declared := byValue(s.machine.typ.steps, step)
	if declared == nil {
		return result, s.blunder(s.machine.typ.undeclared("Step", step))
	}
	id := declared.name
	if keyed, hasKey := step.(interface{ Key() string }); hasKey {
		if id += "/" + keyed.Key(); !IsValidID(keyed.Key()) {
			return result, s.blunder(ErrBadID)
		}
	}
	if err := s.meet("step "+id, "give it a Key method that tells them apart"); err != nil {
		return result, err
	}
	switch known := s.machine.saga.steps[id]; {
	case known == nil:
		input, err := encode(step)
		if err == nil {
			err = declared.check(input, nil)
		}
		s.close(StepBegun{id, input}, err)
		return result, ErrSuspended
	case known.failure != nil:
		return result, &StepError{id, *known.failure}
	default:
		return decode[R](known.result)
	}
}

// Sleep returns nil once so much time has passed since Run first came to the timer of this name. Until then it returns
// [ErrSuspended]. A command calls Run again meanwhile, so a sleep that Run skips once the command has come is a wait with a deadline.
func (s *Saga[S]) Sleep(name string, d time.Duration) error { return s.SleepUntil(name, s.now.Add(d)) }

// SleepUntil is [Saga.Sleep] up to a time. The time that it is first given counts.
func (s *Saga[S]) SleepUntil(name string, until time.Time) error {
	if !IsValidID(name) {
		return s.blunder(ErrBadID)
	} else if err := s.meet("timer "+name, "give each a name of its own"); err != nil {
		return err
	}
	if until = cmp.Or(s.machine.saga.timers[name], until.UTC()); !s.now.Before(until) {
		return nil
	}
	s.close(Waiting{name, until}, nil)
	return ErrSuspended
}

// Wait returns [ErrSuspended], and tells whoever looks at the saga what it is waiting for. The next command calls Run again.
func (s *Saga[S]) Wait(what string) error {
	s.close(Waiting{For: fmt.Sprintf("%.*s", MaxReason, string([]rune(what)))}, nil)
	return ErrSuspended
}

// meet returns nil if Run may go on to a step or a timer.
func (s *Saga[S]) meet(what, advice string) error {
	switch {
	case s.closing != nil:
		return ErrSuspended
	case s.met[what]:
		return s.blunder(fmt.Errorf("actor: Run has come to the %s twice; %s", what, advice))
	case len(s.met) == MaxSteps:
		return s.blunder(fmt.Errorf("actor: a saga has %d steps and timers at most", MaxSteps))
	}
	s.met[what] = true
	return nil
}

func (s *Saga[S]) blunder(err error) error {
	s.mistake = cmp.Or(s.mistake, err)
	return err
}
