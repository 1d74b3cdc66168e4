package events

import (
	"net/http"
	"regexp"
	"strings"

	"encoding/json/jsontext"
	"encoding/json/v2"

	"github.com/google/uuid"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/resource"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/principals"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/actorwire"
	"github.com/purlin/purlin/sdk/wire/eventwire"
)

// MaxEventSize is the largest request that publishes an event.
const MaxEventSize = 256 << 10

// businessPrefix starts the kind and the context of a business event's entry. No id has a space.
const businessPrefix = "event "

// ErrBadEvent reports an event that cannot be published.
var ErrBadEvent = fault.Refused("events.invalid", "The event's type, version, resource or permission is not valid.")

// TypePattern is the form of a business event's type, such as "order.shipped". No word of it starts
// with a capital, so that it cannot pass for one of the host's.
var TypePattern = regexp.MustCompile(`^[a-z][a-zA-Z0-9_-]{0,63}(\.[a-z][a-zA-Z0-9_-]{0,63}){0,7}$`)

// published is the detail of a business event's entry.
type published struct {
	Version    int
	Data       jsontext.Value `json:",omitzero"`
	ToViewers  bool           `json:",omitzero"`
	Permission string         `json:",omitzero"`
	// Roles narrows ToViewers.
	Roles resource.Audience `json:",omitempty"`
	Audit any               `json:",omitzero"`
}

func (m *Module) publishOperation() *op.Operation {
	return op.Joinable(op.Spec{
		Name: "events.publish", Method: http.MethodPost, Path: "events", Access: op.Administrators.OrFunctions(), MaxBody: MaxEventSize,
		Summary: "Publish a business event", Errors: []*fault.Code{ErrBadEvent},
	}, func(call *op.Call, req eventwire.PublishRequest) (none wire.None, _ func(*txn.Tx), _ error) {
		about := Ref{ID: uuid.Must(uuid.NewV7())} // The id keeps it out of the audit trail.
		if req.About != nil {
			about = Ref{m.context(call, req.About.Context), req.About.ID}
		}
		switch {
		case !TypePattern.MatchString(req.Type):
			return none, nil, ErrBadEvent.Msgf("A Type is dotted, and no word of it starts with a capital, as in order.shipped.").At("Type")
		case strings.HasPrefix(req.Type, actorwire.EventPrefix):
			return none, nil, ErrBadEvent.Msgf("A Type that starts with %q is for the events of actors.", actorwire.EventPrefix).At("Type")
		case req.Version < 0:
			return none, nil, ErrBadEvent.Msgf("A Version counts from 1.").At("Version")
		case req.About != nil && (about.Context == "" || about.ID == uuid.Nil), req.About == nil && req.ToViewers:
			return none, nil, ErrBadEvent.Msgf("About needs the key of a definition as its Context, and a record's Id. ToViewers needs About.").At("About")
		case req.Permission != "" && !principals.PermissionPattern.MatchString(req.Permission):
			return none, nil, ErrBadEvent.Msgf("A permission key is dotted, as in helpdesk.open.").At("Permission")
		}
		detail, err := json.Marshal(published{Version: max(req.Version, 1), Data: req.Data, ToViewers: req.ToViewers, Permission: req.Permission})
		entry := call.Entry(businessPrefix+req.Type, businessPrefix+about.Context, detail)
		entry.RecordID = about.ID
		return none, func(tx *txn.Tx) { tx.Log(entry) }, err
	})
}

// fill finishes an event whose Resource is set if the caller may see that, and reports whether it is for them.
func (p *published) fill(call *op.Call, event *eventwire.Event) bool {
	event.Version, event.Data = p.Version, p.Data
	return p.ToViewers && event.Resource != nil && p.Roles.Includes(call.Caller) || principals.Permits(call.Config, call.Caller, p.Permission)
}
