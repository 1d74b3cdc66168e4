package functions

import (
	"context"
	"errors"
	"io"

	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/sdk/wire/functionwire"
)

// endpoint returns nil if there is none. It takes a nil build too.
func (a *active) endpoint(key string) *function {
	if a == nil || a.byKey[key] == nil || a.byKey[key].Kind != functionwire.Endpoint {
		return nil
	}
	return a.byKey[key]
}

// calledEndpoint is published for an endpoint, whose caller may be its partner.
func calledEndpoint(call *op.Call) (*active, *function, error) {
	a := part.In(call.Config)
	f := a.endpoint(call.Param("key"))
	shown, isPartner := call.Pass.(*proof)
	switch {
	case !isPartner && f.partner() == nil:
		return published(call, functionwire.Endpoint)
	case !isPartner:
		return nil, nil, op.ErrForbidden.Msgf("%s takes its partner's secret, and no user's token.", f.Key)
	case !shown.holds(call.Config, f):
		return nil, nil, op.ErrUnauthenticated
	case !f.isEnabled(call.Config):
		return nil, nil, ErrDisabled.Msgf("The function %s is disabled.", f.Key)
	}
	return a, f, nil
}

// admit is the gate of endpoints. A body is kept only for a caller who may send it. A stranger gets the
// same answer whether or not the endpoint exists, and at the same point: once their body is in.
func (m *Module) admit(ctx context.Context, call *op.Call, body io.Reader, length int64) error {
	if length > MaxEndpointBody {
		return call.Operation.TooLarge()
	}
	store, rest := m.dispatcher.Runner.Config, io.LimitReader(body, MaxEndpointBody+1)
	// What the host remembers will do to read a user's body, as the call is confirmed later. It will not to refuse one.
	if f, err := asUser(ctx, call, store.Current()); err == nil && length >= 0 && length <= f.Inbound.MaxBody {
		return readBody(call, f, rest, length)
	}
	if err := store.Confirm(); err != nil {
		return err
	}
	call.Config = store.Current()
	if f := part.In(call.Config).endpoint(call.Param("key")); f.partner() != nil {
		err := m.admitPartner(call, f, rest, length)
		unproven, isStranger := errors.AsType[stranger](err)
		if !isStranger {
			return err
		}
		m.noteStranger(call, f, unproven)
	}
	f, err := asUser(ctx, call, call.Config)
	if err != nil {
		_, _ = io.Copy(io.Discard, rest) // The answer is the same if it breaks off.
		return err
	}
	return readBody(call, f, rest, length)
}

// asUser finds the endpoint that a bearer token may call.
func asUser(ctx context.Context, call *op.Call, snapshot *config.Snapshot) (f *function, err error) {
	if call.Config = snapshot; call.Credential == nil {
		return nil, op.ErrUnauthenticated
	}
	if call.Caller, err = call.Credential(ctx); err == nil {
		_, f, err = calledEndpoint(call)
	}
	return f, err
}

func readBody(call *op.Call, f *function, body io.Reader, length int64) (err error) {
	switch limit := f.Inbound.MaxBody; {
	case length > limit:
		return op.LargerThan(limit)
	case length != 0: // prepareEndpoint refuses the one byte too many.
		if call.Body, err = io.ReadAll(io.LimitReader(body, limit+1)); err != nil {
			return op.ErrCutShort
		}
	}
	return nil
}
