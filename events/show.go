package events

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/go-json-experiment/json"

	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/eventwire"
	"github.com/purlin/purlin/sdk/wire/jobwire"
)

// scanned is how many entries of the change log are read at once.
const scanned = 1000

// generalTopic is that of the events which more than a resource's viewers may see.
const generalTopic = ""

// happening is an entry of the change log that is an event.
type happening struct {
	*wire.LogEntry
	// ref is zero if it is about no resource.
	ref Ref
}

// eventType returns the type of the event that an entry is.
func eventType(entry *wire.LogEntry) string { return strings.TrimPrefix(entry.Kind, businessPrefix) }

// classify reports whether an entry is an event.
func (m *Module) classify(entry *wire.LogEntry) (h happening, isEvent bool) {
	if context, isBusiness := strings.CutPrefix(entry.Context, businessPrefix); isBusiness && context != "" {
		return happening{entry, Ref{context, entry.RecordID}}, true
	} else if isBusiness || entry.Kind == jobwire.FailedEvent {
		return happening{LogEntry: entry}, true
	}
	for _, owner := range m.Owners {
		if ref, owns := owner.About(entry); owns {
			return happening{entry, ref}, true
		}
	}
	return h, false
}

// stretch is the events in a part of the change log, with what it takes to show them to any reader.
type stretch struct {
	happenings []happening
	resources  []Resources
}

func (m *Module) load(ctx context.Context, snapshot *config.Snapshot, entries []wire.LogEntry, wanted func(happening) bool) (*stretch, error) {
	s, refs := &stretch{}, []Ref(nil)
	for i := range entries {
		if h, isEvent := m.classify(&entries[i]); isEvent && wanted(h) {
			s.happenings, refs = append(s.happenings, h), append(refs, h.ref)
		}
	}
	for _, owner := range m.Owners {
		resources, err := owner.Load(ctx, snapshot, refs)
		if err != nil {
			return nil, err
		}
		s.resources = append(s.resources, resources)
	}
	return s, nil
}

func (s *stretch) topics(h happening) (topics []string) {
	if strings.HasPrefix(h.Kind, businessPrefix) || h.Kind == jobwire.FailedEvent {
		topics = []string{generalTopic}
	}
	for _, resources := range s.resources {
		topics = append(topics, resources.Topics(h.ref)...)
	}
	return topics
}

// show returns the event as the caller may see it, or nil.
func (s *stretch) show(ctx context.Context, call *op.Call, h happening) (_ *eventwire.Event, err error) {
	event := &eventwire.Event{Cursor: h.Cursor, Type: eventType(h.LogEntry), Version: 1, At: h.At, Origin: h.Origin}
	if h.Kind == jobwire.FailedEvent {
		if event.Data = h.Detail; !op.Configurators.Allows(call.Caller) {
			return nil, nil //nolint:nilnil // It is not for this caller.
		}
		return event, nil
	}
	own, isBusiness := h.LogEntry, strings.HasPrefix(h.Kind, businessPrefix)
	if isBusiness {
		own = nil
	}
	var data any
	for _, resources := range s.resources {
		if event.Resource == nil && err == nil {
			event.Resource, data, err = resources.Show(ctx, call, h.ref, own)
		}
	}
	switch {
	case err != nil:
		return nil, err
	case isBusiness:
		return showBusiness(call, event, h.Detail)
	case event.Resource == nil:
		return nil, nil //nolint:nilnil // It is not for this caller.
	}
	event.Data, err = json.Marshal(data, json.Deterministic(true))
	return event, err
}

// Event returns the event that an entry is, as the caller may see it now, or nil.
func (m *Module) Event(ctx context.Context, call *op.Call, entry wire.LogEntry) (*eventwire.Event, error) {
	s, err := m.load(ctx, call.Config, []wire.LogEntry{entry}, func(happening) bool { return true })
	if err != nil || len(s.happenings) == 0 {
		return nil, err
	}
	return s.show(ctx, call, s.happenings[0])
}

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

// isOfType reports whether an entry is an event of this type, or of one that starts with it and a dot.
func isOfType(entry *wire.LogEntry, name string) bool {
	rest, starts := strings.CutPrefix(eventType(entry), name)
	return starts && (rest == "" || rest[0] == '.')
}

func (f filter) keeps(h happening) bool {
	return (f.within.Context == "" || f.within.Context == h.ref.Context) && (f.within.ID == uuid.Nil || f.within.ID == h.ref.ID) &&
		(len(f.types) == 0 || slices.ContainsFunc(f.types, func(name string) bool { return isOfType(h.LogEntry, name) }))
}
