package functions

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"encoding/json/v2"

	"github.com/google/uuid"

	"github.com/purlin/purlin/events"
	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/section"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/functionwire"
	"github.com/purlin/purlin/sdk/wire/link"
)

// ActorErrors lists the errors of admitting and running an actor's command.
var ActorErrors = append([]*fault.Code{ErrBadArguments}, callErrors...)

// Reviewer returns the check that a draft's build must pass. That runs when the build is planned, and again under the
// exclusive configuration lock, just before the switch.
type Reviewer func(call *op.Call, draft *config.Snapshot) func(context.Context, pg.Querier) error

// addActor makes each command a function of its own, as far as access and arguments go.
func (*active) addActor(f *function) error {
	mistakes := []error{f.checkUsage()}
	f.commands = map[string]*function{}
	for _, c := range f.Commands {
		command := &function{Key: f.Key + "/" + c.Name, Kind: f.Kind, AnyAuthenticatedUser: c.AnyAuthenticatedUser, Permissions: c.Permissions, Arguments: c.Arguments}
		f.commands[c.Name], mistakes = command, append(mistakes, command.checkOptionalAccess(), command.compileArguments())
	}
	switch {
	case f.IdleTimeout < 0:
		mistakes = append(mistakes, errors.New("sdk.UnloadAfter takes 1ms or more"))
	case !events.TypePattern.MatchString(f.ID) || strings.Contains(f.ID, "."):
		mistakes = append(mistakes, errors.New("its sdk.ID names its events, so it starts with a small letter and has no dot"))
	case len(f.Commands) == 0:
		mistakes = append(mistakes, errors.New("its type names no command; add .Command[T](name) to its definition"))
	}
	return cmp.Or(mistakes...)
}

func (a *active) addSaga(f *function) error {
	mistake := cmp.Or(f.addBackground(), a.addActor(f))
	if mistake == nil && !slices.ContainsFunc(f.Commands, func(c functionwire.ActorCommand) bool { return c.Creates }) {
		return errors.New("no command starts it; add .Creator[T](name) to its definition")
	}
	return mistake
}

// ActorType is a kind of actor or saga, as one build declares it.
type ActorType struct {
	*functionwire.Function
	a *active
	f *function
}

// ActorTypes lists those of a configuration's build.
func ActorTypes(snapshot *config.Snapshot) (all []ActorType) {
	a := part.In(snapshot)
	for _, f := range slices.Concat(a.ofKind(functionwire.Actor), a.ofKind(functionwire.Saga)) {
		all = append(all, ActorType{&f.Function, a, f})
	}
	return all
}

// FindActorType finds one by its key or, with byID, by its id.
func FindActorType(snapshot *config.Snapshot, name string, byID bool) (ActorType, error) {
	var f *function
	a := part.In(snapshot)
	if a != nil && byID {
		f = a.byID[name]
	} else if a != nil {
		f = a.byKey[name]
	}
	if f == nil || f.commands == nil {
		return ActorType{}, ErrNoFunction.Msgf("The active build has no actor or saga %s.", fault.Quote(name))
	}
	return ActorType{&f.Function, a, f}, nil
}

// IsSaga tells the two kinds apart.
func (t ActorType) IsSaga() bool { return t.Kind == functionwire.Saga }

// BuildID returns the id of the build that declares it.
func (t ActorType) BuildID() uuid.UUID { return t.a.ID }

// CanRun reports whether it is enabled, and this host has its program.
func (t ActorType) CanRun(snapshot *config.Snapshot) bool {
	return t.f.isEnabled(snapshot) && t.f.mistake == nil && t.a.epoch.Unavailable() == nil
}

// Mask takes the secrets that its code has read out of a text.
func (t ActorType) Mask(text string) string { return t.a.epoch.Mask.Apply(text) }

// AtDeclaration points a problem to the line that declares it.
func (t ActorType) AtDeclaration(problem *fault.Error) *fault.Error {
	return section.At(problem, t.File, t.Line)
}

// Permits reports whether the caller may send one of its commands.
func (t ActorType) Permits(call *op.Call, command string) bool {
	return t.f.commands[command].permits(call)
}

// Admit returns a command if the caller may send it with these arguments, which it also returns.
func (t ActorType) Admit(call *op.Call, name string, arguments []byte) (command functionwire.ActorCommand, _ []byte, _ error) {
	f := t.f.commands[name]
	if f == nil {
		return command, nil, ErrNoFunction.Msgf("%s has no command %s.", t.Key, fault.Quote(name))
	} else if err := f.admit(call, t.f.isEnabled(call.Config)); err != nil {
		return command, nil, err
	}
	command = t.Commands[slices.IndexFunc(t.Commands, func(c functionwire.ActorCommand) bool { return c.Name == name })]
	if arguments = orNoArguments(arguments); t.f.mistake != nil {
		return command, arguments, nil
	}
	return command, arguments, f.checkArguments(arguments)
}

// TurnFailure is the error of a turn that has run.
type TurnFailure struct {
	// Visible is what its caller may know, and Detail explains that unless the code Refused by itself.
	Visible *fault.Error
	Refused bool
	Detail  string
}

func (f *TurnFailure) Error() string { return f.Visible.Error() }
func (f *TurnFailure) Unwrap() error { return f.Visible }

// Stream answers a turn's calls of link.ReadStream.
type Stream func(ctx context.Context, path string, body []byte) ([]byte, error)

// Turn runs one turn of an actor, and records its run. Its error is config.ErrStale or a *TurnFailure. stop may be nil.
func (m *Module) Turn(t ActorType, call *op.Call, turn link.Turn, stop <-chan struct{}, stream Stream) (result link.TurnResult, _ error) {
	e := m.newExecution(t.a, t.f, call)
	if e.stream = stream; turn.Phase == link.Verify {
		e.f = new(*e.f)
		e.f.Timeout = verifyTimeout.Milliseconds()
	}
	input, err := json.Marshal(turn)
	if err != nil {
		return result, &TurnFailure{Visible: ErrBadArguments.New(), Refused: true}
	}
	output, err := e.execute(stop, input)
	if errors.Is(err, config.ErrStale) {
		return result, err
	} else if err == nil && json.Unmarshal(output, &result) != nil {
		e.run.Detail = "an event or the reply has a member twice, or text that is not UTF-8"
		e.fail(ErrFailed.Msgf("The function %s failed.", t.Key), false)
	}
	if turn.Phase != link.Verify && (turn.Phase != link.Decide || e.failure != nil || e.run.Log != nil) {
		e.later.Add(e.run)
	}
	if e.failure != nil {
		return result, &TurnFailure{e.failure, e.refused, e.run.Detail}
	}
	return result, nil
}

const verifyTimeout = DefaultBackgroundTimeout

func (e *execution) serveStream(ctx context.Context, path string, body []byte) link.Message {
	data, err := e.stream(ctx, path, body)
	if err != nil {
		e.log.Warn("a stream cannot be read now", "function", e.f.Key, "error", err)
		return link.Failure(link.Outcome{Refusal: (*wire.Error)(txn.ErrUnreachable.New())})
	}
	return link.Message{Body: data}
}
