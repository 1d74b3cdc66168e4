package sdk

import (
	"errors"
	"net/http"

	"github.com/purlin/purlin/sdk/wire"
)

// Error is an operation's failure: an HTTP status, and every problem in order. A function that
// returns one passes it on to its caller.
type Error = wire.Error

// Reject refuses a save or a call with a code of the workspace's own. field is the key of the
// field that is at fault, or "". Combine several with [errors.Join].
//
// The message is shown to the caller. That of any other error goes only to the host's log and
// to configurators.
func Reject(field, code, message string) error {
	return &Error{Status: http.StatusUnprocessableEntity, Problems: []wire.Problem{{Code: code, Message: message, Field: field}}}
}

// HasCode reports whether err holds a problem with this code.
func HasCode(err error, code string) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && failure.Has(code)
}

// refusalIn gathers the problems in err. It returns nil if any part of err is a plain error.
func refusalIn(err error) *Error {
	switch e := err.(type) { //nolint:errorlint // This walks the tree itself.
	case *Error:
		return e
	case interface{ Unwrap() error }:
		return refusalIn(e.Unwrap())
	case interface{ Unwrap() []error }:
		var all *Error
		for _, part := range e.Unwrap() {
			refusal := refusalIn(part)
			if refusal == nil {
				return nil
			}
			if all == nil {
				all = &Error{Status: refusal.Status}
			}
			all.Problems = append(all.Problems, refusal.Problems...)
		}
		return all
	}
	return nil
}
