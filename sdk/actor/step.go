package actor

import (
	"context"
	"fmt"
	"reflect"
)

// Step is an effect that a saga has on something else. It is stored as JSON, as is its result.
//
// It runs again if a crash comes before its result is stored. So give [StepKey] to whatever it calls. In a
// host, its writes need no key: each commits once.
//
// A saga takes a step once. To take it once for each of several things, give it the method Key() string.
type Step[R any] interface {
	// Do returns an error only if it has had no effect, or with [Transient].
	Do(ctx context.Context) (R, error)
}

// Undoable is a [Step] that can be compensated.
type Undoable[R any] interface {
	Step[R]
	// Undo is given what Do returned. It is tried until it succeeds.
	Undo(ctx context.Context, result R) error
}

// StepError is what Run is given for a step that has failed.
type StepError struct {
	Step string
	Failure
}

func (e *StepError) Error() string {
	return fmt.Sprintf("the step %s has failed: %s", e.Step, e.Reason)
}

type stepType struct {
	declared
	// check takes a nil result for a step that has none yet.
	check func(input, result []byte) error
	do    func(ctx context.Context, input []byte) (result []byte, err error)
	// undo is nil for a step that has none.
	undo func(ctx context.Context, input, result []byte) error
}

// Step declares a step that a saga may take. It is stored under the name.
func (t *Type[S]) Step[P Undoable[R], R any](name string) *Type[S] {
	t.StepWithoutUndo[P](name).steps[len(t.steps)-1].undo = func(ctx context.Context, input, result []byte) error {
		step, done, err := readStep[P, R](name, input, result)
		if err != nil {
			return err
		}
		return step.Undo(ctx, done)
	}
	return t
}

// StepWithoutUndo declares a step that stays done when the saga fails.
func (t *Type[S]) StepWithoutUndo[P Step[R], R any](name string) *Type[S] {
	t.refuse(!t.IsSaga(), "only a saga has steps")
	t.checkStored("step", name, reflect.TypeFor[P]())
	t.checkStored("result of the step", name, reflect.TypeFor[R]())
	t.steps = append(t.steps, stepType{
		declared: declare[P](t, t.steps, "step", name),
		check: func(input, result []byte) error {
			_, _, err := readStep[P, R](name, input, result)
			return err
		},
		do: func(ctx context.Context, input []byte) ([]byte, error) {
			step, done, err := readStep[P, R](name, input, nil)
			if err == nil {
				done, err = step.Do(ctx)
			}
			if err != nil {
				return nil, err
			}
			result, err := encode(done)
			return result, Transient(err) // It has had its effect, so it must not count as failed.
		},
	})
	return t
}

func readStep[P, R any](name string, input, result []byte) (step P, done R, err error) {
	if step, err = decode[P](input); err == nil && result != nil {
		done, err = decode[R](result)
	}
	if err != nil {
		err = fmt.Errorf("the step %s does not fit its Go types: %w", name, err)
	}
	return step, done, err
}

type stepKey struct{}

// StepKey returns a text that is the same on every attempt at one step of one saga, and differs for its Undo.
// It suits another service as an idempotency key. Outside a step it is "".
func StepKey(ctx context.Context) string {
	key, _ := ctx.Value(stepKey{}).(string)
	return key
}
