package sdk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/purlin/purlin/sdk/actor"
	"github.com/purlin/purlin/sdk/wire/actorwire"
	"github.com/purlin/purlin/sdk/wire/functionwire"
	"github.com/purlin/purlin/sdk/wire/typeschema"
)

// Actor publishes each named command of a type at POST actors/{type}/{id}/{command}. [AnyAuthenticatedUser] or [Permission]
// says who may send them, and [ForCommand] makes exceptions. With neither, only functions can.
//
// A handler acts as its caller. It can read, but its only writes are its events: it may run again, if another host was quicker.
func Actor[S any](of *actor.Type[S], options ...Option) Function {
	return hostActors(declare(of.Name(), functionwire.Actor, options), of)
}

// Saga is [Actor] for a saga. Its Run and its steps act as the system. Only a step can write, and each of its writes commits once.
//
// A refusal fails a step at once, and a transient error never does. After any other, it is tried again as [Retries] says.
func Saga[S any](of *actor.Type[S], options ...Option) Function {
	return hostActors(declare(of.Name(), functionwire.Saga, options), of)
}

func hostActors[S any](f Function, of *actor.Type[S]) Function {
	mistakes, exceptions := []error{of.Check()}, f.declared.Commands
	if of.IsPlain() || of.IsSaga() != (f.declared.Kind == functionwire.Saga) {
		mistakes = append(mistakes, errors.New("sdk.Actor takes a type from actor.Define, and sdk.Saga one from actor.DefineSaga"))
	}
	f.declared.Commands = nil
	for _, info := range of.Commands() {
		command := functionwire.ActorCommand{AnyAuthenticatedUser: f.declared.AnyAuthenticatedUser, Permissions: f.declared.Permissions}
		if i := slices.IndexFunc(exceptions, func(c functionwire.ActorCommand) bool { return c.Name == info.Name }); i >= 0 {
			command = exceptions[i]
			exceptions = slices.Delete(exceptions, i, i+1)
		}
		var err error
		command.Name, command.Creates = info.Name, info.Creates
		command.Arguments, err = typeschema.Document(info.Type)
		f.declared.Commands, mistakes = append(f.declared.Commands, command), append(mistakes, err)
	}
	for _, exception := range exceptions {
		mistakes = append(mistakes, fmt.Errorf("sdk.ForCommand takes one of the type's commands, once, and only an access declaration; see the one for %q", exception.Name))
	}
	f.fault = errors.Join(mistakes...)
	f.run = (&hosted[S]{of: of, id: f.declared.ID, idle: cmp.Or(time.Duration(f.declared.IdleTimeout)*time.Millisecond, actor.DefaultIdleTimeout)}).run
	return f
}

// ForCommand gives one command of an actor or a saga its own access declaration. With none, only functions can send it.
func ForCommand(name string, access ...Option) Option {
	var given functionwire.Function
	for _, option := range access {
		option(&given)
	}
	command := functionwire.ActorCommand{Name: name, AnyAuthenticatedUser: given.AnyAuthenticatedUser, Permissions: given.Permissions}
	if given.AnyAuthenticatedUser, given.Permissions = false, nil; !reflect.ValueOf(given).IsZero() {
		command.Name += " " // It is then no command's, which fails the build.
	}
	return func(f *functionwire.Function) { f.Commands = append(f.Commands, command) }
}

// UnloadAfter sets how long an actor or a saga stays in a host's memory without a message, or up to twice that. The default is 2 minutes.
func UnloadAfter(idle time.Duration) Option {
	return func(f *functionwire.Function) { f.IdleTimeout = cmp.Or(idle.Milliseconds(), -1) }
}

// ShowEventsTo lets the holders of a permission see an actor's or a saga's events in the feed, as administrators do.
func ShowEventsTo(permission string) Option {
	return func(f *functionwire.Function) { f.EventPermissions = []string{permission} }
}

// OnActorEvent declares a trigger that runs for each event of the type E: at least once, and in order for one actor.
// E may be one of a saga's own, such as [actor.Completed].
func OnActorEvent[S, E any](key string, of *actor.Type[S], trigger func(context.Context, actor.Envelope[E]) error, options ...Option) Function {
	f := declare(key, functionwire.Trigger, options)
	name, undeclared := of.EventName(*new(E))
	f.fault, f.bind = undeclared, func(own *functionwire.Function, all []Function) error {
		i := slices.IndexFunc(all, func(other Function) bool { return other.declared.Key == of.Name() && other.declared.Commands != nil })
		if i < 0 {
			return fmt.Errorf("sdk.Serve is given no actor or saga %s", of.Name())
		}
		own.Event = actorwire.EventType(cmp.Or(all[i].declared.ID, of.Name()), name)
		return nil
	}
	return onEvent(f, EventType[actorwire.EventData]{}, func(ctx context.Context, given Event[actorwire.EventData]) error {
		event, err := of.ReadEvent(given.Data.Record)
		typed, _ := event.(E)
		if err != nil {
			return badArguments{err}
		}
		return trigger(ctx, actor.Envelope[E]{Type: of.Name(), ID: given.Data.ActorID, Version: given.Data.Version, Event: typed})
	})
}
