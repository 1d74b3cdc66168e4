package actor

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
)

// Event is something that has happened to an actor whose state is an S. It is stored as JSON.
type Event[S any] interface {
	// Apply changes the state. It runs again at every replay, so it does nothing else, and never fails.
	Apply(state *S)
}

// Command is a message to an actor whose state is an S. Its reply is an R.
type Command[S, R any] interface {
	Handle(ctx context.Context, turn *Turn[S]) (R, error)
}

// Type is a kind of actor. Make it once, as a package variable, and declare all that it has in that expression.
type Type[S any] struct {
	name string
	// inMemory is set for a plain actor, and run for a saga.
	inMemory bool
	run      func(S, context.Context, *Saga[S]) error

	events    []eventType[S]
	commands  []commandType[S]
	steps     []stepType
	snapshots snapshots
	mistakes  []error
}

// AnyType is a [Type] of whichever state.
type AnyType interface {
	Name() string
	Check() error
	newTable(*System) anyTable
}

// declared is a Go type under its name. It is found by a type assertion, which needs no reflection.
type declared struct {
	name string
	is   func(value any) bool
}

func (d declared) declaration() declared { return d }

type declaration interface{ declaration() declared }

func byName[D declaration](all []D, name string) *D {
	return first(all, func(d D) bool { return d.declaration().name == name })
}

func byValue[D declaration](all []D, value any) *D {
	return first(all, func(d D) bool { return d.declaration().is(value) })
}

func first[D any](all []D, matches func(D) bool) *D {
	if i := slices.IndexFunc(all, matches); i >= 0 {
		return &all[i]
	}
	return nil
}

type eventType[S any] struct {
	declared
	decode func(data []byte) (Event[S], error)
}

// CommandInfo describes a command that has a name.
type CommandInfo struct {
	Name string
	Type reflect.Type
	// Creates is set for one that makes the actor.
	Creates bool
}

type commandType[S any] struct {
	declared
	info   CommandInfo
	decode func(data []byte) (Command[S, []byte], error)
}

var namePattern = regexp.MustCompile(`^[a-z][a-zA-Z0-9_-]{0,63}$`)

// Define makes a type of event-sourced actor. Its streams are stored under the name.
func Define[S any](name string) *Type[S] {
	t := &Type[S]{name: name}
	t.checkName("type", name)
	return t
}

// DefinePlain makes a type of actor that lives only in memory. It has no events: its handlers change the state.
func DefinePlain[S any](name string) *Type[S] {
	t := Define[S](name)
	t.inMemory = true
	return t
}

// DefineSaga makes a type of saga.
func DefineSaga[S Runner[S]](name string) *Type[S] {
	t := Define[S](name)
	t.run = S.Run
	return t
}

func (t *Type[S]) refuse(wrong bool, format string, args ...any) {
	if wrong {
		t.mistakes = append(t.mistakes, fmt.Errorf(format, args...))
	}
}

func (t *Type[S]) checkName(what, name string) {
	t.refuse(!namePattern.MatchString(name), "the name of the %s %q must start with a small letter, and have up to 64 letters, digits and the signs _-", what, name)
}

// checkStored refuses a Go type that would not come back whole from a stream.
func (t *Type[S]) checkStored(what, name string, stored reflect.Type) {
	err := findHidden(stored, map[reflect.Type]bool{})
	t.refuse(err != nil, "the %s %s cannot be stored: %w", what, name, err)
}

func declare[T any, D declaration, S any](t *Type[S], others []D, what, name string) declared {
	var zero T
	kind := reflect.TypeFor[T]().Kind()
	t.checkName(what, name)
	t.refuse(kind == reflect.Pointer || kind == reflect.Interface, "the %s %s must be a value, and not a pointer or an interface", what, name)
	t.refuse(byName(others, name) != nil || byValue(others, zero) != nil, "the %s %s is declared twice, by its name or its Go type", what, name)
	return declared{name, func(value any) bool { _, is := value.(T); return is }}
}

// Event declares an event that the type's handlers may raise. It is stored under the name, so the Go type can be renamed.
func (t *Type[S]) Event[E Event[S]](name string) *Type[S] {
	t.refuse(t.inMemory, "a plain actor has no events")
	t.checkStored("event", name, reflect.TypeFor[E]())
	t.events = append(t.events, eventType[S]{declare[E](t, t.events, "event", name), func(data []byte) (Event[S], error) { return decode[E](data) }})
	return t
}

// Command names a command, so that a host can take it over REST. A [System] takes any command, named or not.
func (t *Type[S]) Command[C Command[S, R], R any](name string) *Type[S] {
	t.commands = append(t.commands, commandType[S]{
		declared: declare[C](t, t.commands, "command", name), info: CommandInfo{Name: name, Type: reflect.TypeFor[C]()},
		decode: func(data []byte) (Command[S, []byte], error) {
			command, err := decode[C](data)
			return encoding[S, R]{command}, err
		},
	})
	return t
}

// Creator is [Type.Command] for one that makes the actor. In a host, a type with such a command takes no
// other for a new id. A type with none takes any.
func (t *Type[S]) Creator[C Command[S, R], R any](name string) *Type[S] {
	t.Command[C](name).commands[len(t.commands)-1].info.Creates = true
	return t
}

// encoding gives a command's reply as JSON.
type encoding[S, R any] struct{ Command[S, R] }

func (e encoding[S, R]) Handle(ctx context.Context, turn *Turn[S]) ([]byte, error) {
	reply, err := e.Command.Handle(ctx, turn)
	if err != nil {
		return nil, err
	}
	return encode(reply)
}

// Name returns the name that the type was defined with.
func (t *Type[S]) Name() string { return t.name }

// IsSaga reports whether [DefineSaga] made the type.
func (t *Type[S]) IsSaga() bool { return t.run != nil }

// IsPlain reports whether [DefinePlain] made the type.
func (t *Type[S]) IsPlain() bool { return t.inMemory }

// Check returns the mistakes in the type's declaration.
func (t *Type[S]) Check() error { return errors.Join(t.mistakes...) }

// Commands lists the commands that have names.
func (t *Type[S]) Commands() (all []CommandInfo) {
	for _, c := range t.commands {
		all = append(all, c.info)
	}
	return all
}

// CommandName returns the name that a command was declared with.
func (t *Type[S]) CommandName(command any) (string, error) {
	if c := byValue(t.commands, command); c != nil {
		return c.name, nil
	}
	return "", t.undeclared("Command", command)
}

// ReadCommand makes a named command from JSON. It gives its reply as JSON too.
func (t *Type[S]) ReadCommand(name string, data []byte) (Command[S, []byte], error) {
	if c := byName(t.commands, name); c != nil {
		return c.decode(data)
	}
	return nil, fmt.Errorf("%s has no command %s", t.name, name)
}

// EventName returns the name that an event is stored under. That may be one of a saga's own, such as [Completed].
func (t *Type[S]) EventName(event any) (string, error) {
	if e := byValue(t.events, event); e != nil {
		return e.name, nil
	} else if own, isOwn := event.(SagaEvent); isOwn && t.IsSaga() {
		return own.name(), nil
	}
	return "", t.undeclared("Event", event)
}

// ReadEvent returns the event in a record: an [Event] or a [SagaEvent].
func (t *Type[S]) ReadEvent(record Record) (event any, err error) {
	if e := byName(t.events, record.Name); e != nil {
		event, err = e.decode(record.Data)
	} else if t.IsSaga() && sagaEvents[record.Name] != nil {
		event, err = ReadSagaEvent(record)
	} else {
		return nil, fmt.Errorf("the event %s is not declared", record.Name)
	}
	if err != nil {
		return nil, fmt.Errorf("the event %s does not fit its Go type: %w", record.Name, err)
	}
	return event, nil
}

func (t *Type[S]) undeclared(method string, value any) error {
	return fmt.Errorf("actor: %s does not declare %T; add .%s[%[2]T](name) to its definition", t.name, value, method)
}
