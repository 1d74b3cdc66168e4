package functions

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"encoding/json/v2"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/functions/epoch"
	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/jobs"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/principals"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/functionwire"
	"github.com/purlin/purlin/sdk/wire/link"
)

// The errors of calling a function.
var (
	ErrNoFunction  = fault.NotFound("functions.notFound", "The active build publishes no such function.")
	ErrFailed      = fault.Refused("functions.failed", "A function returned an error.")
	ErrPanicked    = fault.Internal("functions.panicked", "A function panicked.")
	ErrCrashed     = fault.Internal("functions.crashed", "The workspace's process ended during the call. It has been replaced.")
	ErrTimedOut    = fault.TimedOut("functions.timedOut", "A function ran out of time.")
	ErrUnavailable = fault.Unavailable("functions.unavailable", "The workspace's code cannot run on this host now.")
)

var callErrors = []*fault.Code{ErrNoFunction, ErrDisabled, ErrFailed, ErrPanicked, ErrCrashed, ErrOutOfMemory, ErrTimedOut, ErrUnavailable}

// published finds the function that the call's path names, if the caller may call it.
func published(call *op.Call, kind functionwire.Kind) (*active, *function, error) {
	a, key := part.In(call.Config), call.Param("key")
	if a == nil || a.byKey[key] == nil || a.byKey[key].Kind != kind {
		return nil, nil, ErrNoFunction.Msgf("The active build has no %s %s.", strings.ToLower(string(kind)), fault.Quote(key))
	}
	f := a.byKey[key]
	return a, f, f.admit(call, f.isEnabled(call.Config))
}

// admit returns nil if the caller may call the function now.
func (f *function) admit(call *op.Call, enabled bool) error {
	switch permitted := f.permits(call); {
	case permitted && !enabled:
		return ErrDisabled.Msgf("The function %s is disabled.", f.Key)
	case permitted:
		return nil
	case len(f.Permissions) == 0:
		return op.ErrForbidden.Msgf("%s says nothing of who may call it, so only the workspace's own code can.", f.Key)
	}
	return op.ErrForbidden.Msgf("%s needs the permission %s.", f.Key, f.Permissions[0])
}

// permits reports whether the caller may call the function. Any function may enqueue any job, and send an actor
// a command that has no access declaration.
func (f *function) permits(call *op.Call) bool {
	forFunctions := f.Kind == functionwire.Job || len(f.Permissions) == 0 && (f.Kind == functionwire.Actor || f.Kind == functionwire.Saga)
	return f.AnyAuthenticatedUser || forFunctions && call.Parent != nil ||
		len(f.Permissions) > 0 && principals.Permits(call.Config, call.Caller, f.Permissions[0])
}

// Permissions lists, by permission, the keys of the active build's functions that ask for it.
func Permissions(snapshot *config.Snapshot) map[string][]string {
	askers := map[string][]string{}
	if a := part.In(snapshot); a != nil {
		for _, f := range a.Functions {
			keys := slices.Concat(f.Permissions, f.EventPermissions)
			for _, command := range f.Commands {
				keys = append(keys, command.Permissions...)
			}
			for _, key := range slices.Compact(slices.Sorted(slices.Values(keys))) {
				askers[key] = append(askers[key], f.Key)
			}
		}
	}
	return askers
}

// invocation prepares a function to run for a call. hook is nil unless it runs within a save.
func (m *Module) invocation(a *active, f *function, call *op.Call, input []byte, hook *op.Hook) epoch.Invocation {
	now, seed := call.Stable()
	snapshot := call.Config
	return epoch.Invocation{
		Function: f.index, Timeout: f.Timeout, Now: now.UnixMicro(), UserID: call.Caller.ID, Roles: call.Caller.Roles, Groups: call.Caller.Groups, Seed: seed,
		Input: input, Barred: f.mistake,
		Gateway: func(ctx context.Context, asked link.Call, body []byte) link.Message {
			if asked.Method == link.ReadSecret {
				return a.readSecret(snapshot, asked.Path)
			}
			request := op.Request{
				Method: asked.Method, Body: body, Credential: call.Credential, OperationKey: asked.Key, Stoppable: true,
				Parent: call, Function: f.Key, StepName: asked.Step, Names: a.names, Hook: hook, Mask: &a.epoch.Mask,
			}
			request.Path, request.Query, _ = strings.Cut(asked.Path, "?")
			if asked.AsSystem {
				request.Credential = op.AsSystem
			}
			data, failure := m.dispatcher.Do(ctx, request)
			if failure != nil {
				return link.Failure(link.Outcome{Refusal: (*wire.Error)(failure)})
			}
			return link.Message{Body: data}
		},
	}
}

// failureOf returns what the caller may know of a call's failure, or nil if it succeeded.
// refused is set if the function chose the failure itself, and detail explains any other.
func (m *Module) failureOf(a *active, f *function, call *op.Call, answer link.Message, err error) (failure *fault.Error, refused bool, detail string) {
	var outcome link.Outcome
	if err == nil {
		if len(answer.Head) == 0 {
			return nil, false, ""
		}
		if json.Unmarshal(answer.Head, &outcome) != nil { // Why not would quote it, secrets and all.
			outcome = link.Outcome{Detail: "the error's metadata cannot be read as JSON"}
		}
		a.maskOutcome(&outcome)
	}
	refusal := outcome.Refusal
	switch {
	case errors.Is(err, epoch.ErrStopped):
		return jobs.ErrInterrupted.New(), false, ""
	case errors.Is(err, epoch.ErrTimedOut), outcome.TimedOut:
		failure = ErrTimedOut.Msgf("The function %s did not finish within %d ms.", f.Key, f.Timeout)
	case errors.Is(err, epoch.ErrCrashed):
		failure = crashFailure(err)
	case errors.Is(err, link.ErrTooLarge):
		failure = op.ErrTooLarge.Msgf("The input of the function %s is too large.", f.Key)
	case err != nil:
		failure, outcome.Detail = ErrUnavailable.New(), err.Error()
	case refusal != nil && len(refusal.Problems) > 0 && refusal.Status >= http.StatusBadRequest && refusal.Status < 600 &&
		!slices.ContainsFunc(refusal.Problems, func(p wire.Problem) bool { return !model.CodePattern.MatchString(p.Code) }):
		var bounded fault.List
		bounded.Add((*fault.Error)(refusal))
		return bounded.Fault(), true, ""
	case outcome.BadArguments:
		return ErrBadArguments.Msgf("The arguments are not valid: %.300s.", outcome.Detail), true, ""
	case outcome.Panicked:
		failure = ErrPanicked.Msgf("The function %s panicked.", f.Key)
	default:
		failure = ErrFailed.Msgf("The function %s failed.", f.Key)
	}
	m.log.Error("function failed", "function", f.Key, "code", failure.Problems[0].Code, "correlation", call.Correlation(), "detail", outcome.Detail)
	// The detail may hold anything that the function read, so it is only for those who can deploy.
	if outcome.Detail != "" && op.Configurators.Allows(call.Caller) && call.Parent == nil {
		failure = failure.With("Detail", outcome.Detail)
	}
	return failure.With("Function", f.Key).With("CorrelationId", call.Correlation()), false, outcome.Detail
}
