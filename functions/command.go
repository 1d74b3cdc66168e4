package functions

import (
	"context"
	"encoding/json"
	"net/http"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/sdk/wire/functionwire"
)

type anyResult = op.Encoded[json.RawMessage]

func (m *Module) commandOperation() *op.Operation {
	return op.Orchestrating(op.Spec{
		Name: "commands.call", Method: http.MethodPost, Path: "commands/{key}", Access: op.SignedIn,
		Summary: "Call a command", Errors: append([]*fault.Code{ErrBadArguments}, callErrors...),
	}, func(call *op.Call, arguments json.RawMessage) (op.Work[anyResult], error) {
		a, f, err := published(call, functionwire.Command)
		if err != nil {
			return nil, err
		}
		if len(arguments) == 0 {
			arguments = json.RawMessage("{}")
		}
		return func(context.Context) (anyResult, error) { return m.run(a, f, call, arguments) }, f.checkArguments(arguments)
	})
}
