package actor

import (
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"runtime/debug"

	"github.com/purlin/purlin/sdk/wire"
)

// The errors of reaching an actor.
var (
	ErrNotFound = errors.New("actor: there is no such actor")
	ErrExists   = errors.New("actor: the id is taken")
	ErrFinished = errors.New("actor: the saga has ended, or is being compensated")
	ErrDeadlock = errors.New("actor: the actor is waiting for this very call, so it could never answer")
	ErrBadID    = fmt.Errorf("actor: an id or a key has 1 to %d bytes of UTF-8, and no control characters", MaxIDLength)
	// ErrStopped, ErrMailboxFull and ErrTurnCancelled are transient.
	ErrStopped       = Transient(errors.New("actor: the actor has been stopped"))
	ErrMailboxFull   = Transient(errors.New("actor: the mailbox is full"))
	ErrTurnCancelled = Transient(errors.New("actor: the turn was cancelled"))
)

type transient struct{ error }

func (t transient) Unwrap() error { return t.error }

// Transient marks an error as one that may pass. It never fails a saga, which tries again later.
func Transient(err error) error {
	if err == nil {
		return nil
	}
	return transient{err}
}

// IsTransient reports whether err was marked by [Transient], as a store's failures are, or is a host's answer that may pass.
func IsTransient(err error) bool {
	_, marked := errors.AsType[transient](err)
	answer, answered := errors.AsType[*wire.Error](err)
	return marked || answered && answer.MayPass()
}

// Refuse makes an error with a dotted code. A saga's command that returns it is turned down, and the saga
// goes on. From a step or from Run, it gives the failure its code. sdk.Reject does the same.
func Refuse(code, message string) error {
	return &wire.Error{Status: http.StatusUnprocessableEntity, Problems: []wire.Problem{{Code: code, Message: message}}}
}

// Failure says why a saga or a step has failed.
type Failure struct {
	// Code is that of the refusal, if it was one.
	Code   string `json:",omitzero"`
	Reason string
}

// FailedError is the error of a saga that has failed, or is being compensated.
type FailedError struct {
	ID string
	Failure
	cause error
}

func (e *FailedError) Error() string {
	return fmt.Sprintf("the saga %s has failed: %s", e.ID, e.Reason)
}

// Unwrap returns the handler's error, to the caller whose command failed the saga.
func (e *FailedError) Unwrap() error { return e.cause }

// PanicError stands for a panic in a handler, a step or an event's Apply.
type PanicError struct {
	Value any
	Stack []byte
}

// panicPlace finds, in a stack, the first file and line below the panic that are not the runtime's.
var panicPlace = regexp.MustCompile(`\npanic\(.*\n.*\n(?:runtime\..*\n.*\n)*.*\n\t(?:.*/)?(\S+:\d+)`)

func (e *PanicError) Error() string {
	if place := panicPlace.FindSubmatch(e.Stack); place != nil {
		return fmt.Sprintf("panic in %s: %v", place[1], e.Value)
	}
	return fmt.Sprint("panic: ", e.Value)
}

// contain is deferred. It turns a panic into the function's error.
func contain(err *error) {
	if value := recover(); value != nil {
		*err = &PanicError{value, debug.Stack()}
	}
}
