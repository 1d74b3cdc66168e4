// Package config keeps the workspace's configuration as an immutable snapshot in memory, and
// confirms against the database that the snapshot, and what else a host remembers, still holds.
package config

import (
	"errors"
	"maps"
)

// ErrStale reports that work was based on a snapshot or a caller that no longer holds.
// Nothing was written, and the work should run again.
var ErrStale = errors.New("the configuration changed")

// Snapshot is the whole configuration at one version. Nothing in it is ever changed.
type Snapshot struct {
	Version int64
	parts   map[any]any
}

// Part names one module's share of a snapshot.
type Part[T any] struct{ name string }

// NewPart declares a part.
func NewPart[T any](name string) *Part[T] { return &Part[T]{name: name} }

// In returns the part's value, or the zero value if the snapshot has none.
func (p *Part[T]) In(s *Snapshot) T {
	v, _ := s.parts[p].(T)
	return v
}

// With returns a copy of the snapshot in which the part has another value. Such a draft lets
// one module's planned change be seen by the next.
func (p *Part[T]) With(s *Snapshot, v T) *Snapshot {
	draft := &Snapshot{Version: s.Version, parts: map[any]any{}}
	maps.Copy(draft.parts, s.parts)
	draft.parts[p] = v
	return draft
}
