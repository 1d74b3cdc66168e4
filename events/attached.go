package events

import (
	"context"

	"encoding/json/v2"

	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/resource"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/eventwire"
	"github.com/purlin/purlin/sdk/wire/jobwire"
)

// Attached is a type of event about something that is attached to a resource, such as "comment.Add".
type Attached string

// attachedTypes is written only while packages initialise.
var attachedTypes = map[string]bool{}

// DeclareAttached declares such a type.
func DeclareAttached(name string) Attached {
	AllowTriggers(name)
	return Attached(name)
}

// AllowTriggers lets triggers be declared for one of the host's own types of event.
func AllowTriggers(name string) { attachedTypes[name] = true }

// CanTrigger reports whether a trigger can be declared for the events of a type, and not for the saves of a definition.
func CanTrigger(name string) bool {
	return name == jobwire.FailedEvent || attachedTypes[name] || TypePattern.MatchString(name)
}

// Entry makes the event, for those of the audience who may view the resource when they read it. They
// are shown data, for ever, so it should hold ids and not content. Only the change log itself shows audit.
func (t Attached) Entry(call *op.Call, about resource.Ref, audience resource.Audience, data, audit any) wire.LogEntry {
	p := published{Version: 1, ToViewers: true, Roles: audience, Audit: audit}
	p.Data, _ = json.Marshal(data) // Both are the host's own wire types.
	detail, _ := json.Marshal(p)
	entry := call.Entry(businessPrefix+string(t), businessPrefix+about.Context, detail)
	entry.RecordID = about.ID
	return entry
}

// EachEvent is Event for many entries at once. It calls shown for each that the caller may see.
func (m *Module) EachEvent(ctx context.Context, call *op.Call, entries []wire.LogEntry, shown func(*wire.LogEntry, *eventwire.Event)) error {
	s, err := m.load(ctx, call.Config, entries, func(happening) bool { return true })
	if err != nil {
		return err
	}
	for _, h := range s.happenings {
		if event, err := s.show(ctx, call, h); err != nil {
			return err
		} else if event != nil {
			shown(h.LogEntry, event)
		}
	}
	return nil
}
