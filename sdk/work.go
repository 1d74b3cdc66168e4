package sdk

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"

	"github.com/google/uuid"

	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// Work is a unit of work: up to 100 saves, and 100 jobs and events, that commit together or not at all. Stage them with
// the Stage methods of their entities, each record once, and then call Commit.
type Work struct {
	ctx   context.Context //nolint:containedctx // Staging needs it for ids that are the same on every attempt.
	steps []entitywire.Step
	with  []wire.Joined
	fills []func(record []byte) error
	err   error
}

// NewWork starts a unit of work that acts with the context's rights.
func NewWork(ctx context.Context) *Work { return &Work{ctx: ctx} }

// Commit saves what was staged, and fills in the records that staging returned.
func (w *Work) Commit() error {
	if w.err != nil || len(w.steps)+len(w.with) == 0 {
		return w.err
	}
	var result struct{ Steps []json.RawMessage }
	if err := Call(w.ctx, http.MethodPost, "composite-mutations", entitywire.CompositeRequest{Steps: w.steps, With: w.with}, &result); err != nil {
		return err
	}
	w.err = errors.New("sdk: this unit of work is committed already")
	for i, step := range result.Steps {
		if err := w.fills[i](step); err != nil {
			return err
		}
	}
	return nil
}

// newID returns an id for what is staged next.
func (w *Work) newID(content string) uuid.UUID {
	if key := scopeOf(w.ctx).key; key != "" { // The same work under the same key must be the same request.
		return uuid.NewSHA1(uuid.NameSpaceOID, fmt.Appendf(nil, "%q %q %d %s", Caller(w.ctx).ID, key, len(w.steps)+len(w.with), content))
	}
	return NewID(w.ctx, content)
}

func (w *Work) join(path string, request any) {
	joined := wire.Joined{Path: path}
	if request != nil {
		var err error
		joined.Body, err = json.Marshal(request)
		w.err = errors.Join(w.err, err)
	}
	w.with = append(w.with, joined)
}

func (e *Entity[T]) stage(w *Work, kind SaveKind, record *T, reason string, item entitywire.Item, err error) *T {
	w.steps, w.err = append(w.steps, entitywire.Step{
		StepID: strconv.Itoa(len(w.steps)), Kind: kind, Entity: e.key, ID: item.ID, RowVersion: item.RowVersion, Values: item.Values,
		Reason: reason, Expect: e.expect,
	}), errors.Join(w.err, err)
	w.fills = append(w.fills, func(saved []byte) error { return e.decode(saved, record) })
	return record
}

func (e *Entity[T]) stageChange(w *Work, kind SaveKind, record T, reason string, change func(*T)) *T {
	item, err := e.changed(&record, change)
	return e.stage(w, kind, &record, reason, item, err)
}

// StageCreate adds a new record. The result has its ID at once, so other staged records can refer to it.
func (e *Entity[T]) StageCreate(w *Work, record T) *T {
	item, err := e.created(&record)
	if item.ID == uuid.Nil {
		content, _ := json.Marshal(item.Values) // Its members are JSON already.
		item.ID = w.newID(e.key + string(content))
		*e.idOf(&record) = item.ID
	}
	return e.stage(w, Create, &record, "", item, err)
}

// StageUpdate adds the changes that change makes to a record that was read before.
func (e *Entity[T]) StageUpdate(w *Work, record T, change func(*T)) *T {
	return e.stageChange(w, Update, record, "", change)
}

// StageArchive adds the archiving of a record that was read before.
func (e *Entity[T]) StageArchive(w *Work, record T, reason string) *T {
	return e.stageChange(w, Archive, record, reason, nil)
}

// StageRestore adds the restoring of an archived record that was read before.
func (e *Entity[T]) StageRestore(w *Work, record T, reason string) *T {
	return e.stageChange(w, Restore, record, reason, nil)
}

// StageDelete adds the deleting of an archived record that was read before.
func (e *Entity[T]) StageDelete(w *Work, record T, reason string) {
	e.stageChange(w, Delete, record, reason, nil)
}

// StageAssert makes the work fail unless a record is still as it was read. It writes nothing.
func (e *Entity[T]) StageAssert(w *Work, record T) {
	e.stageChange(w, entitywire.SaveAssert, record, "", nil)
}
