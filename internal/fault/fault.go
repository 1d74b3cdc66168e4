// Package fault declares the errors that a caller may see. Any other error is our own fault: it
// is logged, and the caller learns only that it happened.
package fault

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/purlin/purlin/sdk/wire"
)

// Code is a declared error. It is an error itself, whose message is its meaning.
type Code struct {
	Name    string
	Status  int
	Meaning string
}

// declared is written only while packages initialise.
var declared = map[string]*Code{}

func declarer(status int) func(name, meaning string) *Code {
	return func(name, meaning string) *Code {
		if declared[name] != nil {
			panic("fault: the code " + name + " is declared twice")
		}
		declared[name] = &Code{Name: name, Status: status, Meaning: meaning}
		return declared[name]
	}
}

// Each of these declares a code of one HTTP status.
var (
	Warning         = declarer(http.StatusOK)
	Malformed       = declarer(http.StatusBadRequest)
	Unauthenticated = declarer(http.StatusUnauthorized)
	Forbidden       = declarer(http.StatusForbidden)
	NotFound        = declarer(http.StatusNotFound)
	WrongMethod     = declarer(http.StatusMethodNotAllowed)
	Conflict        = declarer(http.StatusConflict)
	TooLarge        = declarer(http.StatusRequestEntityTooLarge)
	Refused         = declarer(http.StatusUnprocessableEntity)
	TooFast         = declarer(http.StatusTooManyRequests)
	Internal        = declarer(http.StatusInternalServerError)
	Unavailable     = declarer(http.StatusServiceUnavailable)
	TimedOut        = declarer(http.StatusGatewayTimeout)
)

// Catalog lists every declared code, by name.
func Catalog() []*Code {
	return slices.SortedFunc(maps.Values(declared), func(a, b *Code) int { return strings.Compare(a.Name, b.Name) })
}

func (c *Code) Error() string { return c.Meaning }

// New makes an occurrence of the code, with its meaning as the message.
func (c *Code) New() *Error { return Custom(c.Status, c.Name, c.Meaning) }

// Msgf makes an occurrence of the code with a message of its own.
func (c *Code) Msgf(format string, args ...any) *Error {
	return Custom(c.Status, c.Name, fmt.Sprintf(format, args...))
}

// Error is one or more problems. Its status is that of the first.
type Error wire.Error

// Custom makes an error whose code a workspace chose.
func Custom(status int, code, message string) *Error {
	return &Error{Status: status, Problems: []wire.Problem{{Code: code, Message: message}}}
}

func (e *Error) Error() string { return (*wire.Error)(e).Error() }

// Is lets errors.Is find a declared code among the problems.
func (e *Error) Is(target error) bool {
	code, ok := target.(*Code)
	return ok && (*wire.Error)(e).Has(code.Name)
}

// Clone returns a copy that can be changed without changing e.
func (e *Error) Clone() *Error {
	clone := &Error{Status: e.Status, Problems: slices.Clone(e.Problems)}
	for i := range clone.Problems {
		clone.Problems[i].Metadata = maps.Clone(e.Problems[i].Metadata)
	}
	return clone
}

// At names the field that the problems are about.
func (e *Error) At(field string) *Error {
	for i := range e.Problems {
		e.Problems[i].Field = field
	}
	return e
}

// Under puts the problems' fields below a path, as in "Fields[2].Key".
func (e *Error) Under(path string) *Error {
	for i := range e.Problems {
		e.Problems[i].Field = strings.TrimSuffix(path+"."+e.Problems[i].Field, ".")
	}
	return e
}

// With adds a member to the problems' metadata.
func (e *Error) With(key string, value any) *Error {
	for i := range e.Problems {
		if e.Problems[i].Metadata == nil {
			e.Problems[i].Metadata = map[string]any{}
		}
		e.Problems[i].Metadata[key] = value
	}
	return e
}

// RetryAfter is the member of a problem's metadata that says how many seconds to wait.
const RetryAfter = "RetryAfterSeconds"

// MaxProblems is the most problems that one answer lists.
const MaxProblems = 1000

// List collects problems in order. The zero value is empty.
type List struct{ all *Error }

// Add appends the problems of e, which may be nil.
func (l *List) Add(e *Error) {
	if e == nil {
		return
	}
	if l.all == nil {
		l.all = &Error{Status: e.Status}
	}
	l.all.Problems = append(l.all.Problems, e.Problems[:min(len(e.Problems), MaxProblems-len(l.all.Problems))]...)
}

// Fault returns what was collected, or nil.
func (l *List) Fault() *Error { return l.all }

// Err is Fault as a plain error.
func (l *List) Err() error {
	if l.all == nil {
		return nil
	}
	return l.all
}

// From returns the part of err that a caller may see, or nil if it has none.
func From(err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	if code, ok := errors.AsType[*Code](err); ok {
		return code.New()
	}
	return nil
}

// maxQuoted is how many characters of a caller's text a message repeats.
const maxQuoted = 80

// Quote writes a caller's text for a message: escaped, and cut if it is long.
func Quote(text string) string {
	if len(text) > maxQuoted {
		return fmt.Sprintf("%.*q…", maxQuoted, text)
	}
	return fmt.Sprintf("%q", text)
}

// Choices writes the names that an enum takes, for a message.
func Choices[T ~string](values []T) string {
	names := make([]string, len(values))
	for i, v := range values {
		names[i] = string(v)
	}
	return strings.Join(names, ", ")
}

// constraints is written only while packages initialise.
var constraints = map[string]*Code{}

// For makes the code that of a named constraint's violation, whichever operation meets it.
func (c *Code) For(constraint string) *Code {
	constraints[constraint] = c
	return c
}

// OfConstraint returns the error for a constraint's violation, or nil if it has none.
func OfConstraint(name string) *Error {
	if code := constraints[name]; code != nil {
		return code.New()
	}
	return nil
}
