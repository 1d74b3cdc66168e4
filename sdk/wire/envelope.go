// Package wire holds the shapes that every REST answer shares. Its sub-packages hold each
// module's requests and results; the host and the SDK use the same types.
package wire

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
)

// Where the API lives, and the headers that it gives a meaning.
const (
	BasePath     = "/api/workspace/"
	KeyHeader    = "Idempotency-Key"
	ReplayHeader = "Idempotent-Replay"
)

// Envelope wraps every JSON answer.
type Envelope struct {
	Success  bool
	Data     json.RawMessage
	Warnings []Problem
	Errors   []Problem
}

// Problem is one error or warning. Programs branch on Code, never on Message.
type Problem struct {
	Code     string
	Message  string
	Field    string `json:",omitzero"`
	Metadata map[string]any
}

// Error is a refused or failed operation: its HTTP status and every problem, in order.
type Error struct {
	Status   int
	Problems []Problem
}

func (e *Error) Error() string {
	lines := make([]string, len(e.Problems))
	for i, p := range e.Problems {
		lines[i] = p.Message + " (" + p.Code + ")"
	}
	return strings.Join(lines, "\n")
}

// Has reports whether any problem carries the code.
func (e *Error) Has(code string) bool {
	return slices.ContainsFunc(e.Problems, func(p Problem) bool { return p.Code == code })
}

// MayPass reports whether the error is one that another attempt need not meet.
func (e *Error) MayPass() bool {
	return e.Status >= http.StatusTooManyRequests ||
		slices.ContainsFunc([]string{"security.concurrency.staleRowVersion", "security.idempotency.inProgress", "functions.failed"}, e.Has)
}

// Page is one page of a list. NextCursor is nil on the last page.
type Page[T any] struct {
	Items      []T
	NextCursor *string
	TotalCount *int64 `json:",omitzero"`
}

// PageRequest asks for one page of a list.
type PageRequest struct {
	Limit  int    `json:",omitzero"`
	Cursor string `json:",omitzero"`
}

// Joined is a POST that commits with another write, or not at all. Its Path is below BasePath.
type Joined struct {
	Path string
	Body json.RawMessage `json:",omitzero"`
}

// None is the request or result of an operation that has none.
type None struct{}

// CatalogEntry describes one error code.
type CatalogEntry struct {
	Code       string
	Status     int
	Meaning    string
	Operations []string
}
