package sdk

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"

	"github.com/google/uuid"

	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// Entity is the handle of one definition, whose records are of the struct type T.
// The package workspace/schema has one for each definition.
type Entity[T any] struct {
	key   string
	codec codec[T]
}

// AnyEntity is a handle of any record type.
type AnyEntity interface{ Key() string }

// NewEntity makes a handle. T has ID and RowVersion, any other members of a record under their
// own names, and a field tagged `purlin:"key"` for each value.
func NewEntity[T any](key string) *Entity[T] { return &Entity[T]{key: key, codec: newCodec[T]()} }

// Key returns the definition's key.
func (e *Entity[T]) Key() string { return e.key }

func (e *Entity[T]) path(rest string) string { return "entity/" + e.key + "/instances" + rest }

// record makes a call that answers with a record.
func (e *Entity[T]) record(ctx context.Context, method, path string, request any) (result T, err error) {
	var record json.RawMessage
	if err = Call(ctx, method, e.path(path), request, &record); err == nil {
		err = e.codec.decode(record, &result)
	}
	return result, err
}

// Get returns a record, archived or not.
func (e *Entity[T]) Get(ctx context.Context, id uuid.UUID) (T, error) {
	return e.record(ctx, http.MethodGet, "/"+id.String(), nil)
}

// Create saves a new record. A nil field takes its default, and a zero ID is chosen by the host.
func (e *Entity[T]) Create(ctx context.Context, record T) (T, error) {
	values, err := e.codec.encodeNew(&record)
	if err != nil {
		return record, err
	}
	return e.record(ctx, http.MethodPost, "", entitywire.CreateRequest{ID: *e.codec.idOf(&record), Values: values})
}

// Update reads a record, lets change edit it, and saves the fields that differ. It fails with
// security.concurrency.staleRowVersion unless rowVersion is the record's current one.
func (e *Entity[T]) Update(ctx context.Context, id uuid.UUID, rowVersion string, change func(*T)) (T, error) {
	record, err := e.Get(ctx, id)
	if err != nil {
		return record, err
	}
	values, err := e.codec.changes(&record, func() error { change(&record); return nil })
	if err != nil {
		return record, err
	}
	return e.record(ctx, http.MethodPatch, "/"+id.String(), entitywire.UpdateRequest{RowVersion: rowVersion, Values: values})
}

// Archive takes a record out of use. It stays readable, and frees its unique values.
func (e *Entity[T]) Archive(ctx context.Context, id uuid.UUID, rowVersion, reason string) (T, error) {
	return e.record(ctx, http.MethodPost, "/"+id.String()+"/archive", entitywire.LifecycleRequest{RowVersion: rowVersion, Reason: reason})
}

// Restore makes an archived record active again.
func (e *Entity[T]) Restore(ctx context.Context, id uuid.UUID, rowVersion, reason string) (T, error) {
	return e.record(ctx, http.MethodPost, "/"+id.String()+"/restore", entitywire.LifecycleRequest{RowVersion: rowVersion, Reason: reason})
}

// Delete removes an archived record for good.
func (e *Entity[T]) Delete(ctx context.Context, id uuid.UUID, rowVersion, reason string) error {
	return Call(ctx, http.MethodDelete, e.path("/"+id.String()), entitywire.LifecycleRequest{RowVersion: rowVersion, Reason: reason}, nil)
}

// Query asks for a page of records.
type Query struct {
	// Filter is an expression, as in "record.status == params.status". Put values in Params.
	Filter string
	Params map[string]any
	// Sort lists keys. A leading "-" sorts descending.
	Sort     []string
	Archived entitywire.Archived
	// Limit is 50 if zero, and 1,000 at most.
	Limit  int
	Cursor string
	Count  bool
}

// Page is one page of a query's records.
type Page[T any] struct {
	Items []T
	// NextCursor is "" on the last page.
	NextCursor string
	// TotalCount is set only if the query asked for Count.
	TotalCount int64
}

// Query returns a page of the records that match, and that the caller may see.
func (e *Entity[T]) Query(ctx context.Context, query Query) (page Page[T], err error) {
	request := entitywire.QueryRequest{
		Filter: query.Filter, Params: map[string]json.RawMessage{}, Sort: query.Sort, Archived: query.Archived, Count: query.Count,
		PageRequest: wire.PageRequest{Limit: query.Limit, Cursor: query.Cursor},
	}
	for name, v := range query.Params {
		if request.Params[name], err = json.Marshal(v); err != nil {
			return page, fmt.Errorf("write the parameter %s: %w", name, err)
		}
	}
	var found wire.Page[json.RawMessage]
	if err := Call(ctx, http.MethodPost, e.path("/query"), request, &found); err != nil {
		return page, err
	}
	page.Items = make([]T, len(found.Items))
	for i := range found.Items {
		if err := e.codec.decode(found.Items[i], &page.Items[i]); err != nil {
			return page, err
		}
	}
	if found.NextCursor != nil {
		page.NextCursor = *found.NextCursor
	}
	if found.TotalCount != nil {
		page.TotalCount = *found.TotalCount
	}
	return page, nil
}
