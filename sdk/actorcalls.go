package sdk

import (
	"context"
	"net/http"

	"github.com/purlin/purlin/sdk/actor"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/actorwire"
)

// Ask sends a command to an actor or a saga in the host, and returns its reply once its events are stored.
func Ask[S, R any](ctx context.Context, of *actor.Type[S], id string, command actor.Command[S, R]) (reply R, _ error) {
	name, err := of.CommandName(command)
	if err != nil {
		return reply, err
	} else if !actor.IsValidID(id) {
		return reply, actor.ErrBadID
	}
	return ask[R](ctx, http.MethodPost, below("actors", of.Name(), id, name), command)
}

// Execute starts a saga in the host, and waits for it as [Await] does.
func Execute[Result, S, R any](ctx context.Context, of *actor.Type[S], id string, command actor.Command[S, R]) (result Result, _ error) {
	if _, err := Ask(ctx, of, id, command); err != nil && !HasCode(err, "actors.saga.failed") {
		return result, err
	}
	return Await[Result](ctx, of, id)
}

// Await returns a saga's result once it has completed, or an [*actor.FailedError] once it has failed and is compensated.
// If ctx ends first, the saga goes on.
func Await[Result, S any](ctx context.Context, of *actor.Type[S], id string) (result Result, _ error) {
	for {
		standing, err := query[actor.Standing](ctx, below("actors", of.Name(), id), actorwire.OutcomeRequest{WaitSeconds: 20})
		if err != nil {
			return result, err
		} else if standing.Status.IsFinal() {
			return standing.Outcome[Result](id)
		}
	}
}

// Streams looks after the host's actors and sagas. It needs an administrator's rights.
var Streams streams

type streams struct{}

// List returns a page of streams, newest first.
func (streams) List(ctx context.Context, request actorwire.StreamsRequest) (wire.Page[actorwire.Stream], error) {
	return list[actorwire.Stream](ctx, "admin/actors", request)
}

// Get returns one. For a saga, it says what that waits for, or why it has failed.
func (streams) Get(ctx context.Context, actorType, id string) (actorwire.Stream, error) {
	return ask[actorwire.Stream](ctx, http.MethodGet, below("admin/actors", actorType, id), nil)
}

// Events returns a page of a stream's events, oldest first.
func (streams) Events(ctx context.Context, actorType, id string, request wire.PageRequest) (wire.Page[actorwire.Event], error) {
	return list[actorwire.Event](ctx, below("admin/actors", actorType, id, "events"), request)
}

// Resume has a saga try to go on now, instead of after its pause.
func (streams) Resume(ctx context.Context, actorType, id string) error {
	return Call(ctx, http.MethodPost, below("admin/actors", actorType, id, "resume"), nil, nil)
}

// Cancel makes a saga fail.
func (streams) Cancel(ctx context.Context, actorType, id string, request actorwire.CancelRequest) error {
	return Call(ctx, http.MethodPost, below("admin/actors", actorType, id, "cancel"), request, nil)
}
