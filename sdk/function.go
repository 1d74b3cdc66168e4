package sdk

import (
	"context"
	"runtime"
	"time"

	"github.com/purlin/purlin/sdk/wire/functionwire"
)

// Function is one declaration for [Serve].
type Function struct {
	declared functionwire.Function
	// fault is a mistake in the declaration, which fails the build.
	fault error
	// bind, if set, completes the declaration from the others.
	bind func(own *functionwire.Function, all []Function) error
	run  func(ctx context.Context, input []byte) ([]byte, error)
}

// Option changes a declaration. One that does not fit the kind of function fails the build.
type Option func(*functionwire.Function)

// declare notes the line that called its caller, so that the host can point to it.
func declare(key string, kind functionwire.Kind, options []Option) Function {
	f := Function{declared: functionwire.Function{Key: key, Kind: kind}}
	_, f.declared.File, f.declared.Line, _ = runtime.Caller(2)
	for _, option := range options {
		option(&f.declared)
	}
	return f
}

// ID gives a function an id apart from its key. Its queued jobs, its runs and whether it is enabled
// go by the id, so the key can then change.
func ID(id string) Option { return func(f *functionwire.Function) { f.ID = id } }

// Described gives a function the name and the description that people see.
func Described(name, description string) Option {
	return func(f *functionwire.Function) { f.Name, f.Description = name, description }
}

// DisabledByDefault keeps a function from running until a configurator enables it.
func DisabledByDefault() Option { return func(f *functionwire.Function) { f.DisabledByDefault = true } }

// AnyAuthenticatedUser lets every signed-in user call a command or an endpoint.
func AnyAuthenticatedUser() Option {
	return func(f *functionwire.Function) { f.AnyAuthenticatedUser = true }
}

// Permission lets administrators, and users with a role that holds the key, call a command or
// an endpoint. A key is dotted, as in "helpdesk.open".
func Permission(key string) Option {
	return func(f *functionwire.Function) { f.Permissions = append(f.Permissions, key) }
}

// Timeout sets how long a call may take: by default 5 seconds for a hook, 5 minutes for a job or a
// trigger, and 30 seconds for anything else. The function's context ends then, and its process is replaced if it goes on running.
func Timeout(limit time.Duration) Option {
	return func(f *functionwire.Function) {
		if f.Timeout = limit.Milliseconds(); f.Timeout == 0 {
			f.Timeout = -1 // Zero would mean the default, and hide a mistake such as Timeout(30).
		}
	}
}

// On sets the kinds of save for which a hook or a trigger runs. The default is Create and Update,
// and a BeforeSave hook can have no others.
func On(kinds ...SaveKind) Option {
	return func(f *functionwire.Function) { f.On = append(f.On, kinds...) }
}

// Reads lets a hook get and query these definitions. Nobody else writes them until the save
// commits, so what the hook finds stays true.
func Reads(entities ...AnyEntity) Option {
	return func(f *functionwire.Function) { f.Reads = appendKeys(f.Reads, entities) }
}

// ReadsByID lets a hook get records of these definitions. It is cheaper than [Reads]: only the
// records that it gets are kept from changing until the save commits.
func ReadsByID(entities ...AnyEntity) Option {
	return func(f *functionwire.Function) { f.ReadsByID = appendKeys(f.ReadsByID, entities) }
}

func appendKeys(keys []string, entities []AnyEntity) []string {
	for _, e := range entities {
		keys = append(keys, e.Key())
	}
	return keys
}
