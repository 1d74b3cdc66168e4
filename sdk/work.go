package sdk

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strconv"

	"github.com/google/uuid"

	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// Work is a unit of work: up to 100 saves that commit together or not at all. Stage them with
// the Stage methods of their entities, each record once, and then call Commit.
type Work struct {
	ctx   context.Context //nolint:containedctx // Staging needs it for ids that are the same on every attempt.
	steps []entitywire.Step
	fills []func(record []byte) error
	err   error
}

// NewWork starts a unit of work that acts with the context's rights.
func NewWork(ctx context.Context) *Work { return &Work{ctx: ctx} }

// Commit saves what was staged, and fills in the records that staging returned.
func (w *Work) Commit() error {
	if w.err != nil || len(w.steps) == 0 {
		return w.err
	}
	var result struct{ Steps []json.RawMessage }
	if err := Call(w.ctx, http.MethodPost, "composite-mutations", entitywire.CompositeRequest{Steps: w.steps}, &result); err != nil {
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

func (e *Entity[T]) stage(w *Work, record *T, step entitywire.Step, err error) *T {
	step.StepID, step.Entity, step.ID = strconv.Itoa(len(w.steps)), e.key, *e.codec.idOf(record)
	if step.Kind != entitywire.SaveCreate {
		step.RowVersion = e.codec.versionOf(record)
	}
	w.steps, w.err = append(w.steps, step), errors.Join(w.err, err)
	w.fills = append(w.fills, func(saved []byte) error { return e.codec.decode(saved, record) })
	return record
}

// StageCreate adds a new record. The result has its ID at once, so other staged records can refer to it.
func (e *Entity[T]) StageCreate(w *Work, record T) *T {
	values, err := e.codec.encodeNew(&record)
	if id := e.codec.idOf(&record); *id == uuid.Nil {
		content, _ := json.Marshal(values) // Its members are JSON already.
		*id = NewID(w.ctx, e.key+string(content))
	}
	return e.stage(w, &record, entitywire.Step{Kind: entitywire.SaveCreate, Values: values}, err)
}

// StageUpdate adds the changes that change makes to a record that was read before.
func (e *Entity[T]) StageUpdate(w *Work, record T, change func(*T)) *T {
	values, err := e.codec.changes(&record, func() error { change(&record); return nil })
	return e.stage(w, &record, entitywire.Step{Kind: entitywire.SaveUpdate, Values: values}, err)
}

// StageArchive adds the archiving of a record that was read before.
func (e *Entity[T]) StageArchive(w *Work, record T, reason string) *T {
	return e.stage(w, &record, entitywire.Step{Kind: entitywire.SaveArchive, Reason: reason}, nil)
}

// StageRestore adds the restoring of an archived record that was read before.
func (e *Entity[T]) StageRestore(w *Work, record T, reason string) *T {
	return e.stage(w, &record, entitywire.Step{Kind: entitywire.SaveRestore, Reason: reason}, nil)
}

// StageDelete adds the deleting of an archived record that was read before.
func (e *Entity[T]) StageDelete(w *Work, record T, reason string) {
	e.stage(w, &record, entitywire.Step{Kind: entitywire.SaveDelete, Reason: reason}, nil)
}
