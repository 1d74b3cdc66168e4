package sdk

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"reflect"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/boardwire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// Entity is the handle of one definition, whose records are of the struct type T.
// The package workspace/schema has one for each definition.
type Entity[T any] struct {
	key      string
	codec    *codec
	expect   entitywire.Expect
	announce bool
}

// AnyEntity is a handle of any record type.
type AnyEntity interface{ Key() string }

// NewEntity makes a handle. T has ID and RowVersion, any other members of a record under their
// own names, and a field tagged `purlin:"key"` for each value.
func NewEntity[T any](key string) *Entity[T] {
	e := &Entity[T]{key: key, codec: newCodec(reflect.TypeFor[T]())}
	handles.LoadOrStore(reflect.TypeFor[T](), e)
	return e
}

// Key returns the definition's key.
func (e *Entity[T]) Key() string { return e.key }

// Expecting returns a handle whose writes fail unless the definition has this version.
func (e *Entity[T]) Expecting(definitionVersion string) *Entity[T] {
	return &Entity[T]{e.key, e.codec, entitywire.Expect{DefinitionVersion: definitionVersion}, e.announce}
}

func (e *Entity[T]) path(rest string) string {
	if board, isBoard := strings.CutPrefix(e.key, boardwire.KeyPrefix); isBoard {
		return "boards/" + board + "/items" + rest
	}
	return "entity/" + e.key + "/instances" + rest
}

func (e *Entity[T]) idOf(t *T) *uuid.UUID { return e.codec.idOf(reflect.ValueOf(t).Elem()) }

func (e *Entity[T]) decode(record []byte, t *T) error {
	return e.codec.decode(record, reflect.ValueOf(t).Elem())
}

func (e *Entity[T]) decodeAll(records []json.RawMessage) ([]T, error) {
	all := make([]T, len(records))
	for i, record := range records {
		if err := e.decode(record, &all[i]); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// created returns a new record as an item of a request.
func (e *Entity[T]) created(t *T) (entitywire.Item, error) {
	s, err := e.codec.snapshot(reflect.ValueOf(t).Elem())
	return entitywire.Item{ID: s.id, Values: s.since(snapshot{})}, err
}

// changed runs change, which may be nil, and returns the record with just the values that it changed.
func (e *Entity[T]) changed(t *T, change func(*T)) (entitywire.Item, error) {
	record := reflect.ValueOf(t).Elem()
	item := entitywire.Item{ID: *e.idOf(t), RowVersion: record.Field(e.codec.members["RowVersion"]).String()}
	if change == nil {
		return item, nil
	}
	before, err := e.codec.snapshot(record)
	if err != nil {
		return item, err
	}
	change(t)
	after, err := e.codec.snapshot(record)
	item.Values = after.since(before)
	return item, err
}

// record makes a call that answers with a record.
func (e *Entity[T]) record(ctx context.Context, method, path string, request any) (result T, err error) {
	var record json.RawMessage
	if err = Call(ctx, method, e.path(path), request, &record); err == nil {
		err = e.decode(record, &result)
	}
	return result, err
}

// Get returns a record, archived or not, and the records that the given paths lead to.
func (e *Entity[T]) Get(ctx context.Context, id uuid.UUID, include ...string) (T, error) {
	if len(include) > 0 {
		return e.record(ctx, http.MethodGet, "/"+id.String()+"?Include="+url.QueryEscape(strings.Join(include, ",")), nil)
	}
	return e.record(ctx, http.MethodGet, "/"+id.String(), nil)
}

// GetAt returns a record as it was at a time.
func (e *Entity[T]) GetAt(ctx context.Context, id uuid.UUID, at time.Time) (T, error) {
	return e.record(ctx, http.MethodGet, "/"+id.String()+"?At="+at.UTC().Format(time.RFC3339Nano), nil)
}

// History returns a page of a record's changes, newest first. The first page has the cursor "".
func (e *Entity[T]) History(ctx context.Context, id uuid.UUID, cursor string) (page wire.Page[entitywire.Change], err error) {
	err = Call(ctx, http.MethodGet, e.path("/"+id.String()+"/changes?Cursor="+url.QueryEscape(cursor)), nil, &page)
	return page, err
}

// Create saves a new record. A nil field takes its default, and a zero ID is chosen by the host.
func (e *Entity[T]) Create(ctx context.Context, record T) (T, error) {
	item, err := e.created(&record)
	if err != nil {
		return record, err
	}
	return e.record(ctx, http.MethodPost, "", entitywire.CreateRequest{ID: item.ID, Values: item.Values, Expect: e.expect})
}

// Update reads a record, lets change edit it, and saves the fields that differ. It fails with
// security.concurrency.staleRowVersion unless rowVersion is the record's current one.
func (e *Entity[T]) Update(ctx context.Context, id uuid.UUID, rowVersion string, change func(*T)) (T, error) {
	record, err := e.Get(ctx, id)
	if err != nil {
		return record, err
	}
	item, err := e.changed(&record, change)
	if err != nil {
		return record, err
	}
	// A second call finds the record changed already, and so sends other values. Its key therefore
	// stands for this record and version, and finding the key used means that the update is done.
	key := scopeOf(ctx).key
	if key != "" {
		ctx = WithKey(ctx, fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%s %s %s", id, rowVersion, key))))
	}
	saved, err := e.record(ctx, http.MethodPatch, "/"+id.String(), entitywire.UpdateRequest{RowVersion: rowVersion, Values: item.Values, Expect: e.expect})
	if key != "" && HasCode(err, "security.idempotency.keyReuse") {
		return e.Get(ctx, id)
	}
	return saved, err
}

func (e *Entity[T]) because(rowVersion, reason string) entitywire.LifecycleRequest {
	return entitywire.LifecycleRequest{RowVersion: rowVersion, Reason: reason, Expect: e.expect}
}

// Archive takes a record out of use. It stays readable, and frees its unique values.
func (e *Entity[T]) Archive(ctx context.Context, id uuid.UUID, rowVersion, reason string) (T, error) {
	return e.record(ctx, http.MethodPost, "/"+id.String()+"/archive", e.because(rowVersion, reason))
}

// Restore makes an archived record active again.
func (e *Entity[T]) Restore(ctx context.Context, id uuid.UUID, rowVersion, reason string) (T, error) {
	return e.record(ctx, http.MethodPost, "/"+id.String()+"/restore", e.because(rowVersion, reason))
}

// Delete removes an archived record for good.
func (e *Entity[T]) Delete(ctx context.Context, id uuid.UUID, rowVersion, reason string) error {
	return Call(ctx, http.MethodDelete, e.path("/"+id.String()), e.because(rowVersion, reason), nil)
}

// Move puts a record directly after one neighbour in the manual order or, if that is zero, directly
// before the other. With neither, it goes to the end.
func (e *Entity[T]) Move(ctx context.Context, id uuid.UUID, rowVersion string, after, before uuid.UUID) (T, error) {
	return e.record(ctx, http.MethodPost, "/"+id.String()+"/move", entitywire.MoveRequest{RowVersion: rowVersion, AfterID: after, BeforeID: before, Expect: e.expect})
}

// Merge points every reference to the sources at the target, and archives the sources. change, if
// not nil, edits the target in the same step.
func (e *Entity[T]) Merge(ctx context.Context, target T, sources []T, reason string, change func(*T)) (_ T, err error) {
	request := entitywire.MergeRequest{Sources: make([]entitywire.Item, len(sources)), Reason: reason, Expect: e.expect}
	for i := range sources {
		request.Sources[i], _ = e.changed(&sources[i], nil)
	}
	if request.Target, err = e.changed(&target, change); err != nil {
		return target, err
	}
	return e.record(ctx, http.MethodPost, "/merge", request)
}

// Trial is what a save would give.
type Trial[T any] struct {
	Record T
	Errors []wire.Problem
	// Required and ReadOnly list the keys of the fields that are so for this state of the record.
	Required, ReadOnly []string
}

// DryRun tries a save and writes nothing: a create if change is nil, and else that change to a
// record that was read before.
func (e *Entity[T]) DryRun(ctx context.Context, record T, change func(*T)) (trial Trial[T], _ error) {
	item, err := e.created(&record)
	if change != nil {
		item, err = e.changed(&record, change)
	}
	var answer Trial[json.RawMessage]
	if err == nil {
		err = Call(ctx, http.MethodPost, e.path("/validate"), entitywire.DryRunRequest{Item: item, Expect: e.expect}, &answer)
	}
	if trial.Errors, trial.Required, trial.ReadOnly = answer.Errors, answer.Required, answer.ReadOnly; err == nil {
		err = e.decode(answer.Record, &trial.Record)
	}
	return trial, err
}
