package sdk

import (
	"context"
	"encoding/json"
	"reflect"

	"github.com/purlin/purlin/sdk/wire/functionwire"
	"github.com/purlin/purlin/sdk/wire/typeschema"
)

// Command publishes a function at POST commands/{key}. It needs [AnyAuthenticatedUser] or
// [Permission], and acts with its caller's rights.
//
// The host checks the arguments against a schema derived from Args. A member is optional if it
// is a pointer, slice or map, or is tagged omitempty or omitzero.
//
// Called with an operation key, a command returns its first result to every retry. If it failed
// or crashed half way it runs again, and the writes that it had made are replayed, not repeated.
func Command[Args, Result any](key string, command func(context.Context, Args) (Result, error), options ...Option) Function {
	f := declare(key, functionwire.Command, options)
	f.declared.Arguments, f.fault = typeschema.Document(reflect.TypeFor[Args]())
	f.run = func(ctx context.Context, input []byte) ([]byte, error) {
		var args Args
		if err := unmarshalExact(input, &args); err != nil {
			return nil, badArguments{err}
		}
		result, err := command(ctx, args)
		if err != nil {
			return nil, err
		}
		return json.Marshal(result)
	}
	return f
}

type badArguments struct{ error }
