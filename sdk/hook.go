package sdk

import (
	"context"
	"encoding/json"

	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/sdk/wire/functionwire"
	"github.com/purlin/purlin/sdk/wire/link"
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
		record := save.New
		changed, err := entity.codec.changes(record, func() error {
			err := hook(ctx, save)
			if save.New != nil { // The hook may have put another record in its place.
				*record = *save.New
			}
			return err
		})
		if err != nil || len(changed) == 0 {
			return nil, err
		}
		return json.Marshal(changed)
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
	f.run = func(ctx context.Context, input []byte) (_ []byte, err error) {
		var sent link.Save
		if err := json.Unmarshal(input, &sent); err != nil {
			return nil, err
		}
		save := &Save[T]{Kind: sent.Kind, Reason: sent.Reason}
		if save.Old, err = e.codec.decode(sent.Old); err != nil {
			return nil, err
		}
		if save.New, err = e.codec.decode(sent.New); err != nil {
			return nil, err
		}
		return run(ctx, save)
	}
	return f
}
