package events

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/sdk/wire/eventwire"
)

// ErrBadFilter reports a filter that names nothing.
var ErrBadFilter = fault.Malformed("events.filter.invalid", "Context names no definition, or Id is given without it.")

// filter is a checked eventwire.Filter.
type filter struct {
	types  []string
	within Ref
}

func (m *Module) readFilter(call *op.Call, given eventwire.Filter) (f filter, _ error) {
	f.types, f.within = strings.FieldsFunc(given.Types, func(r rune) bool { return r == ',' || r == ' ' }), Ref{m.context(call, given.Context), given.ID}
	if f.within.Context == "" && (given.Context != "" || given.ID != uuid.Nil) {
		return f, ErrBadFilter.New().At("Context")
	}
	return f, nil
}

func (m *Module) context(call *op.Call, key string) (id string) {
	for _, owner := range m.Owners {
		id = cmp.Or(id, owner.Context(call, key))
	}
	return id
}

// hasType takes a name for its own type, and for each that starts with it and a dot.
func (f filter) hasType(eventType string) bool {
	return len(f.types) == 0 || slices.ContainsFunc(f.types, func(name string) bool {
		rest, starts := strings.CutPrefix(eventType, name)
		return starts && (rest == "" || rest[0] == '.')
	})
}

func (f filter) covers(ref Ref) bool {
	return (f.within.Context == "" || f.within.Context == ref.Context) && (f.within.ID == uuid.Nil || f.within.ID == ref.ID)
}

// keeps goes by the entry's own type.
func (f filter) keeps(h happening) bool { return f.covers(h.ref) && f.hasType(eventType(h.LogEntry)) }

// mayKeep also goes by the events that may stand in for the entry.
func (f filter) mayKeep(h happening) bool {
	return f.keeps(h) || h.Before != nil && f.covers(h.ref) && (f.hasType(eventwire.Leave) || f.hasType(eventwire.Enter))
}

// show returns the event as the caller may see it, or nil if that is not one which the filter asks for.
// One whose resource is hidden must not match it, which would tell what it is about.
func (f filter) show(ctx context.Context, call *op.Call, s *stretch, h happening) (event *eventwire.Event, err error) {
	if f.mayKeep(h) {
		event, err = s.show(ctx, call, h)
	}
	if event == nil || !f.hasType(event.Type) || f.within.Context != "" && event.Resource == nil {
		return nil, err
	}
	return event, err
}
