package functions

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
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
	"github.com/purlin/purlin/sdk/wire/jobwire"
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
	epoch               *epoch.Epoch

	byKey, byID map[string]*function
	// byKind lists the functions of each kind in the order of their declaration.
	byKind map[functionwire.Kind][]*function
	reads  map[binding]save.Reads
	// mistakes is nil unless a declaration is not valid.
	mistakes *fault.Error
	// schedules holds those of sdk.Cron, by key.
	schedules map[string]jobwire.Schedule
}

type binding struct {
	definition string
	kind       entitywire.SaveKind
}

// function is a checked declaration.
type function struct {
	functionwire.Function
	index int
	// mistake is set if it is not valid. It then fails every call, and the others run.
	mistake error
	// These hold ids where the declaration has keys.
	definition       string
	reads, readsByID []string
	arguments        *jsoncheck.Schema
	// form is set for an action and an invariant, and operations holds each one that an invariant guards.
	form       *form
	operations []string
	// commands is set for an actor and a saga.
	commands map[string]*function
}

// newActive checks a build's declarations. No build with mistakes is activated, but one that is active
// already may break a rule that came later, which must not keep the host from serving.
func newActive(stored storedBuild) *active {
	a := &active{
		Build: stored.Build, digest: stored.digest, filesDigest: stored.source.FilesDigest(), names: stored.names,
		byKey: map[string]*function{}, byID: map[string]*function{}, byKind: map[functionwire.Kind][]*function{}, reads: map[binding]save.Reads{},
	}
	a.Active = true
	var problems fault.List
	for i, declared := range stored.Functions {
		f := &function{Function: declared, index: i}
		if err := a.add(f); err != nil {
			problem := atDeclaration(declared, err.Error())
			f.mistake = outdated(problem)
			problems.Add(problem)
		}
	}
	a.mistakes = problems.Fault()
	return a
}

// problem says why this host cannot run all of the build, or is nil.
func (a *active) problem() error {
	if a.mistakes != nil {
		return outdated(a.mistakes)
	}
	return a.epoch.Unavailable()
}

func outdated(mistakes *fault.Error) error {
	return errors.New("the active build breaks a rule of this version of Purlin, so deploy one that is mended: " + mistakes.Error())
}

func atDeclaration(f functionwire.Function, mistake string) *fault.Error {
	return section.At(build.ErrFailed.Msgf("The function %s is not valid: %s.", fault.Quote(f.Key), mistake), f.File, f.Line)
}

// ofKind takes a nil build too.
func (a *active) ofKind(kind functionwire.Kind) []*function {
	if a == nil {
		return nil
	}
	return a.byKind[kind]
}

// kind is what sets one kind of function apart.
type kind struct {
	usualTimeout, longestTimeout time.Duration
	// takes names the members of a declaration that its options may set, beside those that every kind has.
	takes []string
	// add checks them, and fills in what follows from them.
	add func(*active, *function) error
}

var (
	ofEveryKind = []string{"ID", "Key", "Kind", "Name", "Description", "DisabledByDefault", "File", "Line", "Timeout", "EventPermissions"}
	hookKind    = kind{DefaultHookTimeout, MaxHookTimeout, []string{"Entity", "On", "Reads", "ReadsByID"}, (*active).addHook}
)

var kinds = map[functionwire.Kind]kind{
	functionwire.BeforeSave: hookKind,
	functionwire.Validation: hookKind,
	functionwire.Command:    {DefaultTimeout, MaxTimeout, []string{"AnyAuthenticatedUser", "Permissions", "Arguments", "Usage"}, (*active).addCommand},
	functionwire.Endpoint:   {DefaultTimeout, MaxTimeout, []string{"AnyAuthenticatedUser", "Permissions", "Inbound"}, (*active).addEndpoint},
	functionwire.Job: {DefaultBackgroundTimeout, MaxTimeout,
		[]string{"AnyAuthenticatedUser", "Permissions", "Arguments", "Attempts", "Backoff", "Concurrency", "Schedules"}, (*active).addJob},
	functionwire.Trigger: {DefaultBackgroundTimeout, MaxTimeout,
		[]string{"Entity", "On", "Event", "FunctionWrites", "Attempts", "Backoff"}, (*active).addTrigger},
	functionwire.Action: {DefaultTimeout, MaxTimeout,
		[]string{"AnyAuthenticatedUser", "Permissions", "Arguments", "Entity", "Scope", "AlsoArchived"}, (*active).addAction},
	functionwire.Invariant: {DefaultHookTimeout, MaxHookTimeout,
		[]string{"Entity", "Reads", "ReadsByID", "Arguments", "Guards", "Except", "Denials"}, (*active).addInvariant},
	functionwire.Actor: {DefaultTimeout, MaxTimeout, []string{"AnyAuthenticatedUser", "Permissions", "Commands", "IdleTimeout", "Usage"}, (*active).addActor},
	functionwire.Saga: {DefaultTimeout, MaxTimeout,
		[]string{"AnyAuthenticatedUser", "Permissions", "Commands", "IdleTimeout", "Usage", "Attempts", "Backoff"}, (*active).addSaga},
}

// add binds even a function that is not valid, so that the saves and events which need it do not pass it by.
func (a *active) add(f *function) error {
	k, known := kinds[f.Kind]
	if !known {
		return errors.New("it was not made by one of the SDK's declarations")
	}
	f.ID, f.Timeout = cmp.Or(f.ID, f.Key), cmp.Or(f.Timeout, k.usualTimeout.Milliseconds())
	mistake := a.checkDeclaration(f, k)
	a.byKey[f.Key], a.byID[f.ID], a.byKind[f.Kind] = f, f, append(a.byKind[f.Kind], f)
	return cmp.Or(mistake, k.add(a, f))
}

func (a *active) checkDeclaration(f *function, k kind) error {
	switch {
	case !model.CodePattern.MatchString(f.Key) || !model.CodePattern.MatchString(f.ID):
		return errors.New("a key or an id has letters, digits and the signs _.- and starts with a letter")
	case a.byKey[f.Key] != nil:
		return errors.New("another function has this key")
	case a.byID[f.ID] != nil:
		return errors.New("another function has this id")
	case slices.ContainsFunc(f.EventPermissions, func(key string) bool { return !principals.PermissionPattern.MatchString(key) }):
		return errors.New("the Permission of an event that it publishes must be dotted, as in helpdesk.open")
	case len(f.Name) > model.MaxLabelLength || len(f.Description) > MaxDetailLength:
		return fmt.Errorf("a name has %d bytes at most, and a description %d", model.MaxLabelLength, MaxDetailLength)
	}
	for member, given := range reflect.ValueOf(f.Function).Fields() {
		if !given.IsZero() && !slices.Contains(ofEveryKind, member.Name) && !slices.Contains(k.takes, member.Name) {
			return fmt.Errorf("a function of kind %s takes no %s", f.Kind, cmp.Or(member.Tag.Get("option"), member.Name))
		}
	}
	if f.Timeout < 0 || f.Timeout > k.longestTimeout.Milliseconds() {
		return fmt.Errorf("its time-out must be from 1ms to %v", k.longestTimeout)
	}
	return nil
}

func (f *function) checkAccess() error {
	switch {
	case len(f.Permissions) != map[bool]int{true: 0, false: 1}[f.AnyAuthenticatedUser]:
		return errors.New("it must say who may call it, with one of sdk.AnyAuthenticatedUser() and sdk.Permission(key)")
	case !f.AnyAuthenticatedUser && !principals.PermissionPattern.MatchString(f.Permissions[0]):
		return errors.New("a permission key is dotted, as in helpdesk.open")
	}
	return nil
}

// checkOptionalAccess lets a function say nothing of who may call it. Only other functions then can.
func (f *function) checkOptionalAccess() error {
	if f.AnyAuthenticatedUser || len(f.Permissions) > 0 {
		return f.checkAccess()
	}
	return nil
}

// bind finds the definitions that a function names.
func (a *active) bind(f *function) error {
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
	return nil
}

func (a *active) addHook(f *function) error {
	if err := a.bind(f); err != nil {
		return err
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
	return nil
}
