package sdk

import (
	"context"
	"encoding/json"
	"iter"
	"net/http"
	"reflect"

	"github.com/google/uuid"

	"github.com/purlin/purlin/sdk/wire/functionwire"
	"github.com/purlin/purlin/sdk/wire/link"
	"github.com/purlin/purlin/sdk/wire/typeschema"
)

// ActionResult is what an action shows its user: a message, and perhaps a record from [Entity.Link] to open.
type ActionResult = functionwire.ActionResult

// Link names a record for an [ActionResult] to open.
func (e *Entity[T]) Link(id uuid.UUID) *functionwire.RecordLink {
	return &functionwire.RecordLink{Entity: e.key, ID: id}
}

// GlobalAction publishes a function that people launch from a form, at POST actions/{key}. As a
// [Command], it needs [AnyAuthenticatedUser] or [Permission], acts with its caller's rights, and is safe to retry.
//
// Input is a struct. The form is drawn from its members and their tags: title, description, default,
// enum, multiline, minimum, maximum, minLength, maxLength, minItems and maxItems. A [Ref] picks a record.
func GlobalAction[Input any](key string, action func(context.Context, Input) (ActionResult, error), options ...Option) Function {
	return launched(declare(key, functionwire.Action, options), functionwire.Global, "",
		func(ctx context.Context, _ []json.RawMessage, input Input) (ActionResult, error) {
			return action(ctx, input)
		})
}

// RecordAction is a [GlobalAction] on one record, which it gets as its caller sees it.
func RecordAction[T, Input any](key string, entity *Entity[T], action func(context.Context, T, Input) (ActionResult, error), options ...Option) Function {
	return launched(declare(key, functionwire.Action, options), functionwire.OnRecord, entity.key,
		func(ctx context.Context, records []json.RawMessage, input Input) (ActionResult, error) {
			var record T
			if err := entity.decode(records[0], &record); err != nil {
				return ActionResult{}, err
			}
			return action(ctx, record, input)
		})
}

// SelectionAction is a [RecordAction] on 1 to 1,000 records, in the order in which they were chosen.
func SelectionAction[T, Input any](key string, entity *Entity[T], action func(context.Context, []T, Input) (ActionResult, error), options ...Option) Function {
	return launched(declare(key, functionwire.Action, options), functionwire.OnSelection, entity.key,
		func(ctx context.Context, records []json.RawMessage, input Input) (ActionResult, error) {
			selected, err := entity.decodeAll(records)
			if err != nil {
				return ActionResult{}, err
			}
			return action(ctx, selected, input)
		})
}

// CollectionAction is a [RecordAction] on every record that its caller's query matches.
func CollectionAction[T, Input any](key string, entity *Entity[T], action func(context.Context, Collection[T], Input) (ActionResult, error), options ...Option) Function {
	return launched(declare(key, functionwire.Action, options), functionwire.OnCollection, entity.key,
		func(ctx context.Context, _ []json.RawMessage, input Input) (ActionResult, error) {
			return action(ctx, Collection[T]{entity}, input)
		})
}

func launched[Input any](f Function, scope functionwire.Scope, entity string, action func(context.Context, []json.RawMessage, Input) (ActionResult, error)) Function {
	f.declared.Scope, f.declared.Entity = scope, entity
	f.declared.Arguments, f.fault = typeschema.Form(reflect.TypeFor[Input]())
	f.run = func(ctx context.Context, body []byte) ([]byte, error) {
		var launch link.Action
		var input Input
		if err := json.Unmarshal(body, &launch); err != nil {
			return nil, err
		} else if err := unmarshalExact(launch.Input, &input); err != nil {
			return nil, badArguments{err}
		}
		result, err := action(ctx, launch.Records, input)
		if err != nil {
			return nil, err
		}
		return json.Marshal(result)
	}
	return f
}

// AlsoArchived lets an action be launched on archived records.
func AlsoArchived() Option { return func(f *functionwire.Function) { f.AlsoArchived = true } }

// Collection is the records that match the query which an action was launched with. They are read a
// page at a time, always with the caller's rights, and newest first: so each comes once whatever the
// action does to it, and those that it creates do not come.
type Collection[T any] struct{ entity *Entity[T] }

func (c Collection[T]) read(ctx context.Context, asked link.CollectionPage) (page Page[json.RawMessage], err error) {
	err = Call(ctx, link.ReadCollection, "", asked, &page)
	return page, err
}

// Count returns how many records match now, with those that an invariant would keep from the action.
func (c Collection[T]) Count(ctx context.Context) (int64, error) {
	page, err := c.read(ctx, link.CollectionPage{Count: true})
	return page.TotalCount, err
}

// Pages yields the records in slices of 1 to 500, which suit [Entity.BulkUpdate]. It ends after an error.
func (c Collection[T]) Pages(ctx context.Context) iter.Seq2[[]T, error] {
	return func(yield func([]T, error) bool) {
		for cursor, more := "", true; more; more = cursor != "" {
			var records []T
			page, err := c.read(ctx, link.CollectionPage{Cursor: cursor})
			if cursor = page.NextCursor; err == nil {
				records, err = c.entity.decodeAll(page.Items)
			}
			if (err != nil || len(records) > 0) && !yield(records, err) || err != nil {
				return
			}
		}
	}
}

// All yields the records one by one. It ends after an error.
func (c Collection[T]) All(ctx context.Context) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for records, err := range c.Pages(ctx) {
			if err != nil {
				yield(*new(T), err)
			}
			for _, record := range records {
				if !yield(record, nil) {
					return
				}
			}
		}
	}
}

// Actions lists and launches actions, as the context's user.
var Actions actions

type actions struct{}

// Global lists the global actions that the caller may launch.
func (actions) Global(ctx context.Context) ([]functionwire.OfferedAction, error) {
	return listWhole[functionwire.OfferedAction](ctx, "actions")
}

// Of lists the actions that the caller may launch on a definition's records.
func (actions) Of(ctx context.Context, entity AnyEntity) ([]functionwire.OfferedAction, error) {
	return listWhole[functionwire.OfferedAction](ctx, below("entity", entity.Key(), "actions"))
}

// For lists the actions that the caller may launch on one record now.
func (actions) For(ctx context.Context, entity AnyEntity, id uuid.UUID) ([]functionwire.OfferedAction, error) {
	return listWhole[functionwire.OfferedAction](ctx, below("entity", entity.Key(), "instances", id.String(), "actions"))
}

// Target is what an action is launched on: nothing, one record, a selection, or the records that a query matches.
type Target struct {
	ID uuid.UUID
	// RowVersion, if given, must be that of the record with the ID.
	RowVersion string
	IDs        []uuid.UUID
	// Of a Query, only Filter, Params, Search, Tree and Archived count.
	Query *Query
}

// Launch runs an action. input is nil for one that needs none.
func (actions) Launch(ctx context.Context, key string, on Target, input any) (result ActionResult, err error) {
	request := functionwire.ActionRequest{ID: on.ID, RowVersion: on.RowVersion, IDs: on.IDs}
	if request.Input, err = json.Marshal(input); err != nil {
		return result, err
	}
	if on.Query != nil {
		query, err := on.Query.request()
		if request.Query = &query.Match; err != nil {
			return result, err
		}
	}
	return ask[ActionResult](ctx, http.MethodPost, below("actions", key), request)
}
