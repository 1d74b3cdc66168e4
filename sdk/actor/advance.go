package actor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/purlin/purlin/sdk/wire"
)

// A saga moves on by two kinds of turn, each of which ends in one append. Decide has no effects, and says what comes
// next. Perform has one, which a record has announced. So after a crash the stream alone says what is left to do.

var errStepUnderWay = Refuse("actors.saga.stepUnderWay", "A step is under way, so a command cannot complete the saga now. Raise an event, and complete it in Run.")

// Standing returns where a saga has come to. It is zero for any other actor.
func (m *Machine[S]) Standing() Standing {
	if m.saga == nil {
		return Standing{}
	}
	return m.saga.Standing
}

// Decide returns the next records of a saga that has no step under way. An error is no failure of the saga: try again later.
func (m *Machine[S]) Decide(ctx context.Context, now time.Time) ([]Record, error) {
	if m.saga == nil || m.saga.Status.IsFinal() || m.saga.Step != "" {
		return nil, nil
	}
	turn := m.newTurn()
	if m.saga.Status == StatusCompensating {
		if step := m.saga.toUndo(); step != nil {
			turn.add(UndoBegun{step.id})
		} else {
			turn.add(Failed{m.saga.Failure})
		}
		return turn.records, turn.mistake
	}
	err := m.run(ctx, &Saga[S]{Turn: turn, now: now.UTC(), met: map[string]bool{}})
	if errors.Is(err, ErrSuspended) || turn.closing != nil && !isEnding(turn.closing) {
		err = nil // Whatever Run made of being suspended.
	}
	if turn.closing == nil {
		turn.closing = Waiting{}
	}
	if w, waits := turn.closing.(Waiting); waits && w.For == m.saga.Waiting.For && w.Until.Equal(m.saga.Waiting.Until) {
		turn.closing = nil
	}
	records, err := m.conclude(ctx, turn, cmp.Or(turn.mistake, err))
	if records != nil {
		return records, nil
	}
	return nil, err
}

func (m *Machine[S]) run(ctx context.Context, saga *Saga[S]) (err error) {
	defer contain(&err)
	return m.typ.run(*saga.State, ctx, saga)
}

// conclude returns the records of a saga's turn whose handler has returned err.
func (m *Machine[S]) conclude(ctx context.Context, turn *Turn[S], err error) ([]Record, error) {
	if err == nil {
		switch closing := turn.closing.(type) {
		case Compensating:
			turn.add(m.failing(closing.Failure))
		case Completed:
			if m.Standing().Step != "" {
				return nil, errStepUnderWay
			}
			turn.add(closing)
		case SagaEvent:
			turn.add(closing)
		}
		if err = turn.mistake; err == nil {
			return turn.records, nil
		}
	}
	if isPassing(ctx, err) {
		return nil, err
	}
	failure, instead := m.explain(err), m.newTurn()
	if instead.add(m.failing(failure)); instead.mistake != nil {
		return nil, instead.mistake
	}
	return instead.records, &FailedError{m.id, failure, err}
}

// isPassing reports whether an error says nothing of the business: it is transient, or the turn was cut short.
func isPassing(ctx context.Context, err error) bool { return IsTransient(err) || ctx.Err() != nil }

// failing returns the event by which the saga fails: at once, if there is nothing to undo.
func (m *Machine[S]) failing(failure Failure) SagaEvent {
	if m.saga != nil && (m.saga.Step != "" || m.saga.toUndo() != nil) {
		return Compensating{failure}
	}
	return Failed{failure}
}

// longestReason keeps a whole reason well within an event's size.
const longestReason = 64 << 10

func (m *Machine[S]) explain(err error) Failure {
	failure := Failure{Reason: err.Error()}
	if step, ofStep := errors.AsType[*StepError](err); ofStep {
		failure.Code = step.Code
	} else if refusal, refused := errors.AsType[*wire.Error](err); refused && len(refusal.Problems) > 0 {
		failure.Code = refusal.Problems[0].Code
	}
	return m.cut(failure)
}

func (m *Machine[S]) cut(failure Failure) Failure {
	limit := MaxReason
	if m.WholeReasons {
		limit = longestReason
	}
	failure.Reason = fmt.Sprintf("%.*s", limit, failure.Reason)
	return failure
}

// Perform runs the step, or the Undo, that is under way, and returns the record that ends it. After an error it is still under way.
func (m *Machine[S]) Perform(ctx context.Context) (_ []Record, err error) {
	defer contain(&err)
	if m.Standing().Step == "" {
		return nil, nil
	}
	step, turn := m.saga.steps[m.saga.Step], m.newTurn()
	key := strings.Join([]string{cmp.Or(m.TypeID, m.typ.name), m.id, step.id, fmt.Sprint(m.saga.Undoing)}, "\x00")
	ctx = context.WithValue(ctx, stepKey{}, uuid.NewSHA1(uuid.NameSpaceOID, []byte(key)).String())
	if m.saga.Undoing {
		if step.undo != nil { // Newer code may have dropped it.
			err = step.undo(ctx, step.input, step.result)
		}
		turn.add(StepUndone{step.id})
	} else if result, failure := step.do(ctx, step.input); failure != nil {
		err = failure
	} else if err = Transient(step.check(step.input, result)); err == nil {
		turn.add(StepDone{step.id, result})
	}
	if err = cmp.Or(err, Transient(turn.mistake)); err != nil {
		return nil, err
	}
	return turn.records, nil
}

// GiveUp returns the record by which the step that is under way has failed.
func (m *Machine[S]) GiveUp(cause error) ([]Record, error) {
	turn := m.newTurn()
	turn.add(StepFailed{m.Standing().Step, m.explain(cause)})
	return turn.records, turn.mistake
}
