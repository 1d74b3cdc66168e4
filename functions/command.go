package functions

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/jsoncheck"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/strictjson"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/functionwire"
)

// ErrBadArguments reports arguments that do not fit a command.
var ErrBadArguments = fault.Refused("functions.arguments.invalid", "An argument is missing, or does not fit its type.")

type anyResult = op.Encoded[json.RawMessage]

func (*active) addCommand(f *function) error {
	return cmp.Or(f.checkUsage(), f.checkAccess(), f.compileArguments())
}

func (f *function) checkUsage() error {
	if f.Usage = cmp.Or(f.Usage, functionwire.Growth); !slices.Contains(f.Usage.Enum(), f.Usage) {
		return fmt.Errorf("sdk.Affects takes %s", fault.Choices(f.Usage.Enum()))
	}
	return nil
}

func (m *Module) commandOperation() *op.Operation {
	return op.Orchestrating(op.Spec{
		Name: "commands.call", Method: http.MethodPost, Path: "commands/{key}", Access: op.SignedIn,
		Summary: "Call a command", Errors: append([]*fault.Code{ErrBadArguments}, callErrors...),
	}, func(call *op.Call, arguments json.RawMessage) (op.Work[anyResult], error) {
		a, f, err := published(call, functionwire.Command)
		if err != nil {
			return nil, err
		}
		arguments = orNoArguments(arguments)
		return func(context.Context) (anyResult, error) {
			if err := m.MayGrow(); err != nil && f.Usage == functionwire.Growth { // Here, so that a replay is never refused.
				return nil, err
			}
			return m.run(a, f, call, arguments)
		}, f.checkArguments(arguments)
	})
}

func commandsOperation() *op.Operation {
	return op.Read(op.Spec{
		Name: "commands.list", Method: http.MethodGet, Path: "commands", Access: op.SignedIn, Summary: "List the commands that you may call, with their arguments",
	}, func(_ context.Context, call *op.Call, _ wire.None) (page wire.Page[functionwire.Callable], _ error) {
		for _, f := range part.In(call.Config).ofKind(functionwire.Command) {
			if f.permits(call) && f.isEnabled(call.Config) {
				page.Items = append(page.Items, functionwire.Callable{Key: f.Key, Name: f.Name, Description: f.Description, Arguments: f.Arguments})
			}
		}
		return page, nil
	})
}

func orNoArguments(arguments json.RawMessage) json.RawMessage {
	if len(arguments) == 0 {
		return json.RawMessage("{}")
	}
	return arguments
}

func (f *function) compileArguments() (err error) {
	f.arguments, err = jsoncheck.Compile(f.Arguments)
	return err
}

// checkArguments takes well-formed JSON.
func (f *function) checkArguments(arguments []byte) error {
	if f.mistake != nil { // It may have no schema, and its call fails with the cause.
		return nil
	}
	var unknown, unfit fault.List
	for _, mismatch := range f.arguments.Check(arguments) {
		if mismatch.Unknown != "" {
			unknown.Add(strictjson.Unknown(mismatch.Unknown).At(mismatch.Path))
		}
		unfit.Add(ErrBadArguments.Msgf("%s is not valid: %s.", strings.TrimSpace("The argument "+mismatch.Path), mismatch.Reason).At(mismatch.Path))
	}
	return cmp.Or(unknown.Err(), unfit.Err())
}
