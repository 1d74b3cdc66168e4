package sdk

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"time"

	"github.com/google/uuid"

	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// codec moves values between a generated struct and a record's wire form.
type codec[T any] struct {
	// system holds, for each member of the wire record that T has, its index there and in T.
	system [][2]int
	fields []codecField
	id     int
	// version is the index of RowVersion.
	version int
}

type codecField struct {
	key   string
	index int
	// zeroIsEmpty is set for a required field whose zero value is no value at all.
	zeroIsEmpty bool
}

var null = json.RawMessage("null")

func newCodec[T any]() codec[T] {
	var c codec[T]
	for f := range reflect.TypeFor[T]().Fields() {
		if key, ok := f.Tag.Lookup("purlin"); ok {
			zeroIsEmpty := f.Type == reflect.TypeFor[uuid.UUID]() || f.Type == reflect.TypeFor[Date]() || f.Type == reflect.TypeFor[time.Time]()
			c.fields = append(c.fields, codecField{key, f.Index[0], zeroIsEmpty})
		} else if member, ok := reflect.TypeFor[entitywire.Record]().FieldByName(f.Name); ok && member.Type == f.Type {
			c.system = append(c.system, [2]int{member.Index[0], f.Index[0]})
		}
	}
	id, hasID := reflect.TypeFor[T]().FieldByName("ID")
	version, hasVersion := reflect.TypeFor[T]().FieldByName("RowVersion")
	if !hasID || !hasVersion {
		panic("sdk: a record's struct needs the fields ID and RowVersion")
	}
	c.id, c.version = id.Index[0], version.Index[0]
	return c
}

func (c *codec[T]) idOf(t *T) *uuid.UUID {
	id, _ := reflect.TypeAssert[*uuid.UUID](reflect.ValueOf(t).Elem().Field(c.id).Addr())
	return id
}

func (c *codec[T]) versionOf(t *T) string { return reflect.ValueOf(t).Elem().Field(c.version).String() }

// decode returns nil for a nil record.
func (c *codec[T]) decode(record *entitywire.Record) (*T, error) {
	if record == nil {
		return nil, nil //nolint:nilnil // A save has no old record on create, and no new one on delete.
	}
	t := new(T)
	from, to := reflect.ValueOf(record).Elem(), reflect.ValueOf(t).Elem()
	for _, index := range c.system {
		to.Field(index[1]).Set(from.Field(index[0]))
	}
	for _, f := range c.fields {
		if raw, ok := record.Values[f.key]; ok && !bytes.Equal(raw, null) {
			if err := json.Unmarshal(raw, to.Field(f.index).Addr().Interface()); err != nil {
				return nil, fmt.Errorf("read the field %s: %w", f.key, err)
			}
		}
	}
	return t, nil
}

// encode returns every field's value.
func (c *codec[T]) encode(t *T) (entitywire.Values, error) {
	values, from := make(entitywire.Values, len(c.fields)), reflect.ValueOf(t).Elem()
	for _, f := range c.fields {
		field := from.Field(f.index)
		if f.zeroIsEmpty && field.IsZero() {
			values[f.key] = null
			continue
		}
		raw, err := json.Marshal(field.Addr().Interface())
		if err != nil {
			return nil, fmt.Errorf("write the field %s: %w", f.key, err)
		}
		values[f.key] = raw
	}
	return values, nil
}

// encodeNew leaves out what is empty, so that it takes its default.
func (c *codec[T]) encodeNew(t *T) (entitywire.Values, error) {
	values, err := c.encode(t)
	maps.DeleteFunc(values, func(_ string, raw json.RawMessage) bool { return bytes.Equal(raw, null) })
	return values, err
}

// changes runs edit, and returns only the values that it changed. Sending no others is what
// keeps a function from wiping a field that it cannot see or does not know.
func (c *codec[T]) changes(t *T, edit func() error) (entitywire.Values, error) {
	before, err := c.encode(t)
	if err != nil {
		return nil, err
	}
	if err := edit(); err != nil {
		return nil, err
	}
	after, err := c.encode(t)
	maps.DeleteFunc(after, func(key string, raw json.RawMessage) bool { return bytes.Equal(raw, before[key]) })
	return after, err
}
