package actors

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"

	"github.com/purlin/purlin/functions"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/journal"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/sdk/actor"
	"github.com/purlin/purlin/sdk/wire/actorwire"
	"github.com/purlin/purlin/sdk/wire/functionwire"
	"github.com/purlin/purlin/sdk/wire/link"
)

// The errors of a command.
var (
	ErrBadID    = fault.Malformed("actors.id.invalid", "An actor's id has 1 to 200 bytes, and no control characters.")
	ErrNotFound = fault.NotFound("actors.notFound", "There is no such actor or saga, or you may not see it.")
	ErrExists   = fault.Conflict("actors.exists", "This command makes an actor, and one has this id already.")
	ErrFinished = fault.Conflict("actors.saga.finished", "The saga has ended, or is being compensated.")
	ErrFailed   = fault.Refused("actors.saga.failed", "The command has failed its saga. An administrator can see why.")
)

// answer is what a command's receipt holds.
type answer struct {
	Reply  json.RawMessage `json:",omitzero"`
	Failed bool            `json:",omitzero"`
}

func (m *Module) askOperation() *op.Operation {
	return op.Batched(op.Spec{
		Name: "actors.ask", Method: http.MethodPost, Path: "actors/{type}/{id}/{command}", Access: op.SignedIn,
		Summary: "Send a command to an actor or a saga. The result is its reply",
		Errors:  append([]*fault.Code{ErrBadID, ErrNotFound, ErrExists, ErrFinished, ErrFailed, ErrBusy, ErrReadOnly}, functions.ActorErrors...),
	}, m.ask)
}

// named finds the type and the stream in a call's path.
func named(call *op.Call) (functions.ActorType, actor.Stream, error) {
	typ, err := functions.FindActorType(call.Config, call.Param("type"), false)
	if err != nil {
		return typ, actor.Stream{}, err
	} else if !actor.IsValidID(call.Param("id")) {
		err = ErrBadID
	}
	return typ, actor.Stream{Type: typ.ID, ID: call.Param("id")}, err
}

func (m *Module) ask(ctx context.Context, call *op.Call, arguments json.RawMessage) (op.Encoded[json.RawMessage], error) {
	typ, stream, err := named(call)
	if err != nil {
		return nil, err
	}
	command, arguments, err := typ.Admit(call, call.Param("command"), arguments)
	if err != nil {
		return nil, err
	}
	place, err := m.lines.join(stream, call.Key)
	if err != nil {
		return nil, err
	}
	defer place.leave()
	seen, err := m.look(call, stream)
	if err != nil {
		return nil, err
	}
	var given answer
	c := &change{call: call, typ: typ, stream: stream, decide: func(*write) error { return nil }}
	err = place.atFront(ctx, seen.head, func(latest *head) error {
		if seen.keyKnown || place.duplicate {
			if err := m.apply(ctx, c); err != nil || c.replay != nil {
				return err
			}
		}
		return m.settle(ctx, c, latest, func(on head) (p proposal, err error) {
			given, p, err = m.handle(c, on, command, arguments)
			return p, err
		})
	})
	if err == nil && c.replay != nil {
		given, err = replayed(call, c.replay)
	}
	if err == nil && given.Failed {
		err = ErrFailed
	}
	return op.Encoded[json.RawMessage](given.Reply), err
}

func replayed(call *op.Call, receipt []byte) (answer, error) {
	given := answer{Reply: []byte("null")}
	result, err := call.Replay(receipt)
	if err == nil {
		err = json.Unmarshal(result, &given)
	}
	return given, err
}

// refusal says why a stream cannot take a command, or is nil.
func refusal(typ functions.ActorType, on head, command functionwire.ActorCommand) error {
	switch {
	case on.version > 0 && command.Creates:
		return ErrExists
	case on.version == 0 && !command.Creates && slices.ContainsFunc(typ.Commands, func(c functionwire.ActorCommand) bool { return c.Creates }):
		return ErrNotFound
	case on.isSaga() && on.saga.Status != actor.StatusRunning:
		return ErrFinished
	}
	return nil
}

func (m *Module) handle(c *change, on head, command functionwire.ActorCommand, arguments []byte) (given answer, p proposal, _ error) {
	if err := refusal(c.typ, on, command); err != nil {
		return given, p, err
	}
	result, stamp, err := m.run(c.call, c.typ, on, link.Turn{Phase: link.Handle, Command: command.Name, Arguments: arguments}, nil)
	if err == nil && len(result.Records) > 0 && c.typ.Usage == functionwire.Growth && c.call.Parent == nil {
		err = m.code.MayGrow()
	}
	if given = (answer{result.Reply, result.Failed}); err != nil || len(result.Records) == 0 && c.call.Key == nil {
		return given, p, err
	}
	var receipt []byte
	if c.call.Key != nil {
		if receipt, err = json.Marshal(given); err == nil {
			receipt, err = c.call.ReceiptOf(receipt)
		}
	}
	return given, proposal{needsHead: len(result.Records) > 0, write: func(w *write) error {
		if key := c.call.Key; len(result.Records) == 0 && key.Claim != nil { // A saga's step that has only asked can still fail.
			journal.QueueInert(w.tx.Batch, key, receipt)
		} else {
			w.tx.Receipt(key, receipt)
		}
		return w.append(result.Records, stamp)
	}}, err
}

func (m *Module) outcomeOperation() *op.Operation {
	return op.Read(op.Spec{
		Name: "actors.outcome", Method: http.MethodGet, Path: "actors/{type}/{id}", Access: op.SignedIn, Live: true,
		Summary: "Get how a saga stands, or wait for its end", Errors: []*fault.Code{functions.ErrNoFunction, functions.ErrBadTiming, ErrBadID, ErrNotFound},
	}, func(ctx context.Context, call *op.Call, req actorwire.OutcomeRequest) (actor.Standing, error) {
		typ, stream, err := named(call)
		if err != nil {
			return actor.Standing{}, err
		}
		return functions.Watch(ctx, req.WaitSeconds, func() (actor.Standing, bool, error) {
			h, err := readHead(ctx, m.pool, stream)
			switch standing := h.saga.Standing; {
			case err != nil:
				return standing, false, err
			case h.isSaga() && op.Administrators.Allows(call.Caller):
				return standing, standing.Status.IsFinal(), nil
			case h.isSaga() && mayFollow(call, typ, h): // Its steps act as the system, so a reason may tell of anything.
				return actor.Standing{Status: standing.Status, Result: standing.Result, Failure: actor.Failure{Code: standing.Failure.Code}}, standing.Status.IsFinal(), nil
			}
			return actor.Standing{}, false, ErrNotFound
		})
	})
}

// mayFollow is true for the user who started a saga, while they still could, and for the holders of a permission to start one.
func mayFollow(call *op.Call, typ functions.ActorType, h head) bool {
	return slices.ContainsFunc(typ.Commands, func(c functionwire.ActorCommand) bool {
		return c.Creates && typ.Permits(call, c.Name) && (len(c.Permissions) > 0 || h.createdBy == call.Caller.ID)
	})
}
