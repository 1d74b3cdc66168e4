package sdk

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"slices"

	"github.com/google/uuid"

	"github.com/purlin/purlin/sdk/wire/functionwire"
	"github.com/purlin/purlin/sdk/wire/link"
	"github.com/purlin/purlin/sdk/wire/typeschema"
)

// Operation is what an invariant is asked about. [Caller] says who asks.
type Operation[T any] struct {
	// Key is one such as "record.Update" or "function.ticket.close".
	Key string
	// Record is the record as it is stored or, for record.Create, as it would be.
	Record T
}

// Denial is the error by which an invariant denies an operation. In its message, {Name} stands for the parameter Name.
type Denial = functionwire.Denial

// Invariant declares a guard on the operations that [Guards] names. It allows one by returning nil,
// and denies it with a [Denial] that [Denies] declares. Any other error refuses the operation as a failure.
//
// It does nothing until it is enabled, with its parameters: a struct, tagged as the input of a [GlobalAction].
// It then runs as a hook does, also to find out which actions to offer. So it must have no effect of
// its own, it cannot write, and it reads only what [Reads] and [ReadsByID] declare.
func Invariant[T, Parameters any](key string, entity *Entity[T], guard func(context.Context, Operation[T], Parameters) error, options ...Option) Function {
	f := declare(key, functionwire.Invariant, options)
	f.declared.Entity = entity.key
	f.declared.Arguments, f.fault = typeschema.Form(reflect.TypeFor[Parameters]())
	f.run = func(ctx context.Context, input []byte) ([]byte, error) {
		var asked link.Judgement
		var parameters Parameters
		var record T
		if err := json.Unmarshal(input, &asked); err != nil {
			return nil, err
		} else if err := errors.Join(unmarshalExact(asked.Parameters, &parameters), entity.decode(asked.Resource, &record)); err != nil {
			return nil, err
		}
		codes := make([]string, len(asked.Operations))
		for i, operation := range asked.Operations {
			err := guard(ctx, Operation[T]{operation, record}, parameters)
			if denial, denied := errors.AsType[Denial](err); denied && slices.Contains(f.declared.Denials, denial) {
				codes[i] = denial.Code
			} else if err != nil { // Its text may tell of what was read as the system, so it is no refusal to pass on.
				return nil, fmt.Errorf("%s gave an error that sdk.Denies does not declare: %s", operation, err.Error())
			}
		}
		return json.Marshal(codes)
	}
	return f
}

// Guards names the operations that an invariant guards: by key, as "record.Update" and
// "function.ticket.close", or by category, as "record.*" and "function.*".
func Guards(operations ...string) Option {
	return func(f *functionwire.Function) { f.Guards = append(f.Guards, operations...) }
}

// Except takes operations out of the categories that an invariant guards.
func Except(operations ...string) Option {
	return func(f *functionwire.Function) { f.Except = append(f.Except, operations...) }
}

// Denies declares the denials that an invariant may return.
func Denies(denials ...Denial) Option {
	return func(f *functionwire.Function) { f.Denials = append(f.Denials, denials...) }
}

// Guard returns the denial that an operation on a record would get now, or nil. A command or a job calls it
// with "function." and its own key, before it does anything. For an action the host does that.
func (e *Entity[T]) Guard(ctx context.Context, operation string, id uuid.UUID) error {
	result, err := ask[functionwire.GuardResult](ctx, http.MethodPost, e.path("/guard"), functionwire.GuardRequest{Operation: operation, IDs: []uuid.UUID{id}})
	if err != nil || len(result.Denied) == 0 {
		return err
	}
	return &Error{Status: result.Denied[0].Status, Problems: result.Denied[0].Errors}
}

// Invariants enables and disables invariants. It is for configurators.
var Invariants invariants

type invariants struct{}

// List returns the active build's invariants, with their settings.
func (invariants) List(ctx context.Context) ([]functionwire.InvariantEntry, error) {
	return listWhole[functionwire.InvariantEntry](ctx, "admin/project/invariants")
}

// Enable replaces the setting of the invariant that has the id. parameters is nil if it needs none.
func (invariants) Enable(ctx context.Context, id string, parameters any) (err error) {
	setting := functionwire.InvariantSetting{Enabled: new(true)}
	if setting.Parameters, err = json.Marshal(parameters); err != nil {
		return err
	}
	return Call(ctx, http.MethodPut, below("admin/invariants", id), setting, nil)
}

// Disable makes an invariant inert again, and forgets its parameters.
func (invariants) Disable(ctx context.Context, id string) error {
	return Call(ctx, http.MethodPut, below("admin/invariants", id), functionwire.InvariantSetting{Enabled: new(false)}, nil)
}
