package functions

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/entity/save"
	"github.com/purlin/purlin/functions/build"
	"github.com/purlin/purlin/functions/epoch"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/jsoncheck"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/section"
	"github.com/purlin/purlin/principals"
	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/sdk/wire/functionwire"
)

// How long a function may run.
const (
	DefaultHookTimeout = 5 * time.Second
	MaxHookTimeout     = 30 * time.Second
	DefaultTimeout     = 30 * time.Second
	MaxTimeout         = 24 * time.Hour
)

// active is a build that is ready to be called. It never changes once it is in a snapshot.
type active struct {
	functionwire.Build
	digest, filesDigest string
	names               *op.Names
	// epoch is nil if this host cannot run the build.
	epoch *epoch.Epoch

	byKey map[string]*function
	// hooks lists the hooks of each phase in the order of their declaration.
	hooks map[functionwire.Kind][]*function
	reads map[binding]save.Reads
}

type binding struct {
	definition string
	kind       entitywire.SaveKind
}

// function is a checked declaration.
type function struct {
	functionwire.Function
	index int
	// These hold ids where the declaration has keys.
	definition       string
	reads, readsByID []string
	arguments        *jsoncheck.Schema
}

// newActive checks a build's declarations. Each mistake is reported at its line.
func newActive(stored storedBuild) (*active, error) {
	a := &active{
		Build: stored.Build, digest: stored.digest, filesDigest: stored.source.FilesDigest(), names: stored.names,
		byKey: map[string]*function{}, hooks: map[functionwire.Kind][]*function{}, reads: map[binding]save.Reads{},
	}
	a.Active = true
	var problems fault.List
	for i, declared := range stored.Functions {
		f := &function{Function: declared, index: i}
		if err := a.add(f); err != nil {
			problems.Add(atDeclaration(declared, err.Error()))
		}
	}
	return a, problems.Err()
}

func atDeclaration(f functionwire.Function, mistake string) *fault.Error {
	return section.At(build.ErrFailed.Msgf("The function %s is not valid: %s.", fault.Quote(f.Key), mistake), f.File, f.Line)
}

func (a *active) add(f *function) error {
	switch {
	case !model.CodePattern.MatchString(f.Key):
		return errors.New("a key has letters, digits and the signs _.- and starts with a letter")
	case a.byKey[f.Key] != nil:
		return errors.New("another function has this key")
	}
	a.byKey[f.Key] = f
	usual, longest, check := DefaultTimeout, MaxTimeout, a.addPublished
	if f.Kind.IsHook() {
		usual, longest, check = DefaultHookTimeout, MaxHookTimeout, a.addHook
	}
	if f.Timeout = cmp.Or(f.Timeout, usual.Milliseconds()); f.Timeout < 0 || f.Timeout > longest.Milliseconds() {
		return fmt.Errorf("its time-out must be from 1ms to %v", longest)
	}
	return check(f)
}

func (a *active) addPublished(f *function) (err error) {
	declarations := len(f.Permissions)
	if f.AnyAuthenticatedUser {
		declarations++
	}
	switch {
	case !slices.Contains(f.Kind.Enum(), f.Kind):
		return errors.New("it was not made by one of the SDK's declarations")
	case declarations != 1:
		return errors.New("it must say who may call it, with one of sdk.AnyAuthenticatedUser() and sdk.Permission(key)")
	case !f.AnyAuthenticatedUser && !principals.PermissionPattern.MatchString(f.Permissions[0]):
		return errors.New("a permission key is dotted, as in helpdesk.open")
	case len(f.On)+len(f.Reads)+len(f.ReadsByID) > 0:
		return errors.New("only hooks take sdk.On, sdk.Reads and sdk.ReadsByID")
	case f.Kind == functionwire.Command:
		f.arguments, err = jsoncheck.Compile(f.Arguments)
	}
	return err
}

func (a *active) addHook(f *function) error {
	if f.AnyAuthenticatedUser || len(f.Permissions) > 0 {
		return errors.New("a hook runs for every save, and takes no access declaration")
	}
	var unknown []string
	ids := func(keys ...string) (ids []string) {
		for _, key := range keys {
			if ids = append(ids, a.names.Entities[key].ID); ids[len(ids)-1] == "" {
				unknown = append(unknown, key)
			}
		}
		return ids
	}
	if f.definition, f.reads, f.readsByID = ids(f.Entity)[0], ids(f.Reads...), ids(f.ReadsByID...); unknown != nil {
		return fmt.Errorf("there is no definition %s", strings.Join(unknown, " or "))
	}
	if len(f.On) == 0 {
		f.On = []entitywire.SaveKind{entitywire.SaveCreate, entitywire.SaveUpdate}
	}
	for _, kind := range f.On {
		if !slices.Contains(kind.Enum(), kind) || kind == entitywire.SaveAssert || f.Kind == functionwire.BeforeSave && !kind.SetsValues() {
			return fmt.Errorf("a hook of kind %s cannot run on %s", f.Kind, fault.Quote(string(kind)))
		}
		known := a.reads[binding{f.definition, kind}]
		a.reads[binding{f.definition, kind}] = save.Reads{
			Any: known.Any || len(f.reads)+len(f.readsByID) > 0, Locked: slices.Concat(known.Locked, f.reads),
		}
	}
	a.hooks[f.Kind] = append(a.hooks[f.Kind], f)
	return nil
}
