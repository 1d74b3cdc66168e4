package sdk

import (
	"context"
	"fmt"
	"reflect"
	"sync"

	"github.com/google/uuid"
)

// handles holds the *Entity[T] of each record type T.
var handles sync.Map

// Ref is a member of a form that names a record of the type T, as in Ref[schema.Customer]. In JSON it
// is the record's id. An action is not launched with one that its caller may not see.
type Ref[T any] struct{ ID uuid.UUID }

func (Ref[T]) entity() *Entity[T] {
	found, _ := handles.Load(reflect.TypeFor[T]())
	entity, _ := found.(*Entity[T])
	return entity
}

// Get returns the record.
func (r Ref[T]) Get(ctx context.Context) (record T, _ error) {
	if r.entity() == nil {
		return record, fmt.Errorf("sdk: %T is the record type of no definition", record)
	}
	return r.entity().Get(ctx, r.ID)
}

// JSONFormat names the id's format in a JSON Schema.
func (Ref[T]) JSONFormat() string { return "uuid" }

// JSONReference names the record's definition in a JSON Schema.
func (r Ref[T]) JSONReference() string {
	if r.entity() == nil {
		return reflect.TypeFor[T]().String() // The host refuses the build, and names the type.
	}
	return r.entity().key
}

// MarshalText implements [encoding.TextMarshaler].
func (r Ref[T]) MarshalText() ([]byte, error) { return r.ID.MarshalText() }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (r *Ref[T]) UnmarshalText(text []byte) error { return r.ID.UnmarshalText(text) }
