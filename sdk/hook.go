package sdk

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"

	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/sdk/wire/functionwire"
)

// SaveKind says what a save does to its record.
type SaveKind = entitywire.SaveKind

// The kinds of save.
const (
	Create  = entitywire.SaveCreate
	Update  = entitywire.SaveUpdate
	Archive = entitywire.SaveArchive
	Restore = entitywire.SaveRestore
	Delete  = entitywire.SaveDelete
)

// Save is a record on its way to the database.
type Save[T any] struct {
	Kind SaveKind
	// Reason is given with an archive, a restore or a delete.
	Reason string
	// Old is nil on create, and New is nil on delete.
	Old, New *T
}

// BeforeSave declares a hook that may change the fields of save.New, before they are checked.
//
// A hook runs on every path by which a record is saved. It may run more than once for one save,
// so it must have no effect of its own; it cannot write.
func BeforeSave[T any](key string, entity *Entity[T], hook func(context.Context, *Save[T]) error, options ...Option) Function {
	return entity.bind(declare(key, functionwire.BeforeSave, options), func(ctx context.Context, save *Save[T]) ([]byte, error) {
		var failure error
		changed, err := entity.changed(save.New, func(record *T) {
			if failure = hook(ctx, save); save.New != nil { // The hook may have put another record in its place.
				*record = *save.New
			}
		})
		if err = cmp.Or(failure, err); err != nil || len(changed.Values) == 0 {
			return nil, err
		}
		return json.Marshal(changed.Values)
	})
}

// Validation declares a hook that sees a save's final values, and refuses it with [Reject].
// It runs even when field checks have failed, so that the caller learns of every refusal at once.
func Validation[T any](key string, entity *Entity[T], hook func(context.Context, *Save[T]) error, options ...Option) Function {
	return entity.bind(declare(key, functionwire.Validation, options), func(ctx context.Context, save *Save[T]) ([]byte, error) {
		return nil, hook(ctx, save)
	})
}

func (e *Entity[T]) bind(f Function, run func(context.Context, *Save[T]) ([]byte, error)) Function {
	f.declared.Entity = e.key
	f.run = func(ctx context.Context, input []byte) ([]byte, error) {
		save, err := e.readSave(input)
		if err != nil {
			return nil, err
		}
		return run(ctx, save)
	}
	return f
}

func (e *Entity[T]) readSave(input []byte) (_ *Save[T], err error) {
	save := &Save[T]{}
	for name, raw := range members(input) {
		switch string(name) {
		case "Kind":
			save.Kind = SaveKind(bytes.Trim(raw, `"`))
		case "Reason":
			err = json.Unmarshal(raw, &save.Reason)
		case "Old":
			save.Old = new(T)
			err = e.decode(raw, save.Old)
		case "New":
			save.New = new(T)
			err = e.decode(raw, save.New)
		}
		if err != nil {
			return nil, err
		}
	}
	return save, nil
}
