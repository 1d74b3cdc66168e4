package sdk

import (
	"cmp"
	"context"
	"net/http"
	"reflect"
	"time"

	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// Outcome is what became of one record of a bulk call. A refusal is an outcome, and no error of the call.
type Outcome = entitywire.ItemResult

// bulk sends a request of n items. The host refuses one of none, which for a caller is just nothing to do.
func (e *Entity[T]) bulk(ctx context.Context, path string, n int, request any) ([]Outcome, error) {
	if n == 0 {
		return nil, nil
	}
	var result entitywire.BulkResult
	err := Call(ctx, http.MethodPost, e.path(path), request, &result)
	return result.Items, err
}

func (e *Entity[T]) items(records []T, item func(i int, record *T) (entitywire.Item, error)) (request entitywire.BulkRequest, err error) {
	request = entitywire.BulkRequest{Items: make([]entitywire.Item, len(records)), Expect: e.expect}
	for i, record := range records {
		if request.Items[i], err = item(i, &record); err != nil {
			break
		}
	}
	return request, err
}

// BulkCreate saves up to 1,000 new records, each on its own.
func (e *Entity[T]) BulkCreate(ctx context.Context, records []T) ([]Outcome, error) {
	request, err := e.items(records, func(_ int, record *T) (entitywire.Item, error) { return e.created(record) })
	if err != nil {
		return nil, err
	}
	return e.bulk(ctx, "/bulk-create", len(records), request)
}

// BulkUpdate saves what change does to each of up to 1,000 records that were read before.
func (e *Entity[T]) BulkUpdate(ctx context.Context, records []T, change func(i int, record *T)) ([]Outcome, error) {
	request, err := e.items(records, func(i int, record *T) (entitywire.Item, error) { return e.changed(record, func(t *T) { change(i, t) }) })
	if err != nil {
		return nil, err
	}
	return e.bulk(ctx, "/bulk-update", len(records), request)
}

// BulkUpsert updates the record that has each one's value of the unique field matchOn, or else creates it.
// A nil field keeps its value.
func (e *Entity[T]) BulkUpsert(ctx context.Context, matchOn string, records []T) ([]Outcome, error) {
	request, err := e.items(records, func(_ int, record *T) (entitywire.Item, error) {
		item, err := e.created(record)
		return entitywire.Item{Values: item.Values}, err
	})
	if err != nil {
		return nil, err
	}
	return e.bulk(ctx, "/bulk-upsert", len(records), entitywire.UpsertRequest{MatchOn: matchOn, BulkRequest: request})
}

// Version is a whole record as it was from one moment on, in another system.
type Version[T any] struct {
	Record T
	At     time.Time
	// ActorID is an existing user, or "" for the system.
	ActorID  string
	Reason   string
	Archived bool
}

// Announcing returns a handle whose [Entity.ImportHistory] lets each version start triggers and webhooks.
func (e *Entity[T]) Announcing() *Entity[T] { return &Entity[T]{e.key, e.codec, e.expect, true} }

// ImportHistory creates records with their versions, oldest first. It is for administrators. A
// record takes the ID of its first version. It starts no triggers or webhooks, but see [Entity.Announcing].
func (e *Entity[T]) ImportHistory(ctx context.Context, records ...[]Version[T]) ([]Outcome, error) {
	request := entitywire.HistoryRequest{Items: make([]entitywire.PastRecord, len(records)), Expect: e.expect, Announce: e.announce}
	for i, versions := range records {
		var before snapshot
		for _, v := range versions {
			after, err := e.codec.snapshot(reflect.ValueOf(&v.Record).Elem())
			if err != nil {
				return nil, err
			}
			past := &request.Items[i]
			past.ID = cmp.Or(past.ID, after.id)
			past.Versions = append(past.Versions, entitywire.PastVersion{At: v.At, ActorID: v.ActorID, Values: after.since(before), Reason: v.Reason, Archived: &v.Archived})
			before = after
		}
	}
	return e.bulk(ctx, "/import-history", len(records), request)
}
