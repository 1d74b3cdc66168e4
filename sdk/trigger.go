package sdk

import (
	"cmp"
	"context"
	"encoding/json"
	"time"

	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/functionwire"
)

// Change is a save that has committed. Old and New are the record just before and after it, whatever
// has happened to it since.
type Change[T any] struct {
	Save[T]
	At     time.Time
	Origin wire.Origin
}

// Trigger declares a function that runs in the background after each save of a record: at least
// once, and in order for one record. It acts as the system, and is tried as a [Job] is.
//
// What a function writes starts no trigger, unless that trigger has [AlsoFunctionWrites].
func Trigger[T any](key string, entity *Entity[T], trigger func(context.Context, *Change[T]) error, options ...Option) Function {
	f := declare(key, functionwire.Trigger, options)
	f.declared.Entity = entity.key
	f.run = inBackground(func(ctx context.Context, input []byte) error {
		var about struct {
			At     time.Time
			Origin wire.Origin
		}
		save, err := entity.readSave(input)
		if err = cmp.Or(err, json.Unmarshal(input, &about)); err != nil {
			return err
		}
		return trigger(ctx, &Change[T]{*save, about.At, about.Origin})
	})
	return f
}

// AlsoFunctionWrites lets the writes of functions start a trigger too, its own among them. A chain of
// triggers stops at depth 8, with a failed delivery.
func AlsoFunctionWrites() Option {
	return func(f *functionwire.Function) { f.FunctionWrites = true }
}
