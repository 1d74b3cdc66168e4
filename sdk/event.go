package sdk

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/google/uuid"

	"github.com/purlin/purlin/sdk/wire/boardwire"
	"github.com/purlin/purlin/sdk/wire/eventwire"
	"github.com/purlin/purlin/sdk/wire/functionwire"
	"github.com/purlin/purlin/sdk/wire/jobwire"
)

// EventType is a kind of business event, whose data is a T.
type EventType[T any] struct {
	// Name is dotted, and no word of it starts with a capital, as in "order.shipped".
	Name string
	// Version is that of T's shape. It counts from 1.
	Version int
	// Administrators see every event. Permission shows these to its holders too, and ToViewers shows
	// each to whoever may view the record that it is about.
	Permission string
	ToViewers  bool
}

// JobFailed is the event of a job, a trigger's delivery or a webhook's that has failed for good.
var JobFailed = EventType[jobwire.Failure]{Name: jobwire.FailedEvent, Version: 1}

// About names the record that an event concerns.
func (e *Entity[T]) About(id uuid.UUID) *eventwire.Resource {
	if board, isBoard := strings.CutPrefix(e.key, boardwire.KeyPrefix); isBoard {
		return &eventwire.Resource{Kind: boardwire.BoardItem, Context: board, ID: id}
	}
	return &eventwire.Resource{Kind: eventwire.EntityInstance, Context: e.key, ID: id}
}

func (t EventType[T]) request(about *eventwire.Resource, data T) (eventwire.PublishRequest, error) {
	encoded, err := json.Marshal(data)
	return eventwire.PublishRequest{Type: t.Name, Version: t.Version, Data: encoded, About: about, ToViewers: t.ToViewers, Permission: t.Permission}, err
}

// Publish publishes an event by itself. about may be nil.
func (t EventType[T]) Publish(ctx context.Context, about *eventwire.Resource, data T) error {
	request, err := t.request(about, data)
	if err != nil {
		return err
	}
	return Call(ctx, http.MethodPost, "events", request, nil)
}

// Stage adds an event to a unit of work, so that it is published only if that commits.
func (t EventType[T]) Stage(w *Work, about *eventwire.Resource, data T) {
	request, err := t.request(about, data)
	w.err = errors.Join(w.err, err)
	w.join("events", request)
}

// Publishes says that a function publishes events of a type. That enters their Permission in the
// catalog, so that a role can be granted it.
func Publishes[T any](t EventType[T]) Option {
	return func(f *functionwire.Function) {
		if t.Permission != "" {
			f.EventPermissions = append(f.EventPermissions, t.Permission)
		}
	}
}

// Event is an event with its data read. If its Version is another than its type's, Data has only
// what still fits, and Event.Data has the JSON.
type Event[T any] struct {
	eventwire.Event
	Data T
}

// Read reads the data of an event of this type.
func (t EventType[T]) Read(given eventwire.Event) (Event[T], error) {
	event := Event[T]{Event: given}
	if err := unmarshalExact(given.Data, &event.Data); err != nil && event.Version == max(t.Version, 1) {
		return event, fmt.Errorf("read the event %s at %s: %w", given.Type, given.Cursor, err)
	}
	return event, nil
}

// OnEvent declares a trigger that runs for each event of a type, in order for one record.
func OnEvent[T any](key string, of EventType[T], trigger func(context.Context, Event[T]) error, options ...Option) Function {
	return onEvent(declare(key, functionwire.Trigger, options), of, trigger)
}

func onEvent[T any](f Function, of EventType[T], trigger func(context.Context, Event[T]) error) Function {
	f.declared.Event = cmp.Or(of.Name, "?")
	f.run = inBackground(func(ctx context.Context, input []byte) error {
		var given eventwire.Event
		if err := json.Unmarshal(input, &given); err != nil {
			return err
		}
		event, err := of.Read(given)
		if err != nil {
			return badArguments{err}
		}
		return trigger(ctx, event)
	})
	return f
}

// Events returns a page of the events that the caller may see.
func Events(ctx context.Context, request eventwire.FeedRequest) (eventwire.Feed, error) {
	return query[eventwire.Feed](ctx, "events", request)
}

// Acknowledge makes a consumer at a cursor, or moves it on. The host keeps its place, for [Events] to go on from.
func Acknowledge(ctx context.Context, consumer, cursor string) error {
	return Call(ctx, http.MethodPut, below("events/consumers", consumer), eventwire.Consumer{Cursor: cursor}, nil)
}
