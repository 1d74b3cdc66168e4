package events

import (
	"context"
	"strings"

	"encoding/json/v2"

	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/principals"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/eventwire"
	"github.com/purlin/purlin/sdk/wire/jobwire"
)

// scanned is how many entries of the change log are read at once.
const scanned = 1000

// staffTopic is that of the events which administrators or configurators see by their role.
const staffTopic = ""

// permissionTopic is that of the events which a permission shows.
func permissionTopic(key string) string { return "permission:" + key }

// happening is an entry of the change log that is an event.
type happening struct {
	*wire.LogEntry
	// ref is zero if it is about no resource.
	ref Ref
	// Within a stretch, published is set for a business event, and former for a change of who may see the resource.
	published *published
	former    Former
}

// eventType returns the type of the event that an entry is.
func eventType(entry *wire.LogEntry) string { return strings.TrimPrefix(entry.Kind, businessPrefix) }

// classify reports whether an entry is an event.
func (m *Module) classify(entry *wire.LogEntry) (h happening, isEvent bool) {
	if context, isBusiness := strings.CutPrefix(entry.Context, businessPrefix); isBusiness && context != "" {
		return happening{LogEntry: entry, ref: Ref{context, entry.RecordID}}, true
	} else if isBusiness || entry.Kind == jobwire.FailedEvent {
		return happening{LogEntry: entry}, true
	}
	for _, owner := range m.Owners {
		if ref, owns := owner.About(entry); owns {
			return happening{LogEntry: entry, ref: ref}, true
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
	for i := range s.happenings {
		if err := s.prepare(&s.happenings[i]); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// prepare reads once what every reader would have to.
func (s *stretch) prepare(h *happening) error {
	if strings.HasPrefix(h.Kind, businessPrefix) {
		h.published = &published{}
		return json.Unmarshal(h.Detail, h.published)
	}
	for _, resources := range s.resources {
		if h.Before != nil && h.former == nil {
			h.former = resources.Before(h.ref, h.LogEntry)
		}
	}
	return nil
}

// topics lists those of an event, of which each of its readers has an interest in one.
func (s *stretch) topics(h happening) (topics []string) {
	switch {
	case h.Kind == jobwire.FailedEvent:
		return []string{staffTopic}
	case h.published != nil:
		if topics = []string{staffTopic, permissionTopic(h.published.Permission)}; !h.published.ToViewers {
			return topics
		}
	case h.former != nil:
		topics = h.former.Topics()
	}
	for _, resources := range s.resources {
		topics = append(topics, resources.Topics(h.ref)...)
	}
	return topics
}

// interests lists topics, one of which every event has that the caller may see.
func (m *Module) interests(call *op.Call, f filter) (topics []string) {
	if op.Configurators.Allows(call.Caller) {
		topics = []string{staffTopic}
	}
	for _, role := range call.Caller.Roles {
		for _, key := range principals.RolesPart.In(call.Config)[role].Permissions {
			topics = append(topics, permissionTopic(key))
		}
	}
	for _, owner := range m.Owners {
		topics = append(topics, owner.Interests(call, f.within)...)
	}
	return topics
}

func (s *stretch) resource(ctx context.Context, call *op.Call, ref Ref, entry *wire.LogEntry) (resource *eventwire.Resource, data any, err error) {
	for _, resources := range s.resources {
		if resource, data, err = resources.Show(ctx, call, ref, entry); resource != nil || err != nil {
			break
		}
	}
	return resource, data, err
}

// show returns the event as the caller may see it, or nil.
func (s *stretch) show(ctx context.Context, call *op.Call, h happening) (_ *eventwire.Event, err error) {
	event := &eventwire.Event{Cursor: h.Cursor, Type: eventType(h.LogEntry), Version: 1, At: h.At, Origin: h.Origin}
	var data any
	var shown bool
	switch {
	case h.Kind == jobwire.FailedEvent:
		event.Data, shown = h.Detail, op.Configurators.Allows(call.Caller)
	case h.published != nil:
		event.Resource, _, err = s.resource(ctx, call, h.ref, nil)
		shown = h.published.fill(call, event)
	default:
		if event.Resource, data, err = s.resource(ctx, call, h.ref, h.LogEntry); event.Resource != nil && err == nil {
			event.Data, err = json.Marshal(data, json.Deterministic(true))
		} else if h.former != nil && err == nil {
			err = s.standIn(ctx, call, h, event)
		}
		shown = event.Resource != nil
	}
	if !shown || err != nil {
		return nil, err
	}
	return event, nil
}

// standIn turns a change that the caller may not see into the news that its resource has left or entered
// their view, if it has.
func (s *stretch) standIn(ctx context.Context, call *op.Call, h happening, event *eventwire.Event) error {
	before, err := h.former.Seen(ctx, call)
	if err != nil {
		return err
	}
	now, _, err := s.resource(ctx, call, h.ref, nil)
	if before != nil && now == nil {
		event.Type, event.Resource = eventwire.Leave, before
	} else if before == nil {
		event.Type, event.Resource = eventwire.Enter, now
	}
	event.Origin = wire.Origin{ActorID: op.System.ID, Source: wire.SourceSystem}
	return err
}

// Event returns the event that an entry is, as the caller may see it now, or nil.
func (m *Module) Event(ctx context.Context, call *op.Call, entry wire.LogEntry) (*eventwire.Event, error) {
	s, err := m.load(ctx, call.Config, []wire.LogEntry{entry}, func(happening) bool { return true })
	if err != nil || len(s.happenings) == 0 {
		return nil, err
	}
	return s.show(ctx, call, s.happenings[0])
}
