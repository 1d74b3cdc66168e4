package op

import (
	"context"
	"strings"
	"time"

	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/journal"
	"github.com/purlin/purlin/sdk/wire"
)

// Cause says what led to some work.
type Cause struct {
	wire.Origin
	// Depth counts the triggers and webhooks in the chain that led to it.
	Depth int `json:",omitzero"`
}

// Background makes the call for work that no request waits for. It acts as the system, and the
// writes of the functions that run for it are journalled under the claim.
func (d *Dispatcher) Background(cause Cause, claim *journal.Claim) *Call {
	call := &Call{Credential: AsSystem, Caller: System, Config: d.Runner.Config.Current(), Now: d.now(), dispatcher: d, cause: &cause}
	if claim != nil {
		call.attempt = &attempt{claim: claim, hasher: d.Hasher}
	}
	return call
}

func (d *Dispatcher) now() time.Time { return d.Clock().UTC().Truncate(time.Microsecond) }

// Cause returns who acts in this call, for whom, and through what.
func (c *Call) Cause() Cause {
	cause := Cause{ActorID: c.Caller.ID, Source: wire.SourceUser, Function: c.Function, CorrelationID: c.Correlation()}
	if c.Parent != nil {
		cause.Source = wire.SourceFunction
	} else if c.Caller == System {
		cause.Source = wire.SourceSystem
	}
	for above := c; above != nil; above = above.Parent {
		if above.Caller.ID != cause.ActorID {
			cause.OnBehalfOfID = above.Caller.ID
		}
		if root := above.cause; root != nil {
			cause.Source, cause.Depth, cause.OnBehalfOfID = root.Source, root.Depth, root.User()
		}
	}
	return cause
}

// User returns the user who is behind the work, or "".
func (c Cause) User() string {
	if c.OnBehalfOfID == "" && c.ActorID != System.ID {
		return c.ActorID
	}
	return c.OnBehalfOfID
}

// Renew returns the call as it would be if it arrived now, for work that outlasts a request.
func (c *Call) Renew(ctx context.Context) (*Call, error) {
	store := c.dispatcher.Runner.Config
	if err := store.Confirm(); err != nil {
		return nil, err
	}
	caller, err := c.Credential(ctx)
	return &Call{Request: c.Request, Operation: c.Operation, Caller: caller, Config: store.Current(), Now: c.dispatcher.now(), dispatcher: c.dispatcher}, err
}

// IsOutdated reports whether the host has learnt of a change to the call's caller, or a newer configuration.
func (c *Call) IsOutdated(current *config.Snapshot) bool {
	return c.Caller.revoked.Load() || c.Config.Version != current.Version
}

// Stream is an answer of server-sent events. It calls send until ctx ends, or send fails.
type Stream func(ctx context.Context, send func(events []byte) error) error

// WantsStream reports whether the request came over HTTP, and asks for server-sent events.
func (c *Call) WantsStream() bool {
	return strings.Contains(c.Header.Get("Accept"), "text/event-stream")
}
