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
	// members holds the index in T of each member of a record, and values that of each value.
	members, values map[string]int
	fields          []codecField
	id              int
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
	c := codec[T]{members: map[string]int{}, values: map[string]int{}}
	for f := range reflect.TypeFor[T]().Fields() {
		if key, ok := f.Tag.Lookup("purlin"); ok {
			zeroIsEmpty := f.Type == reflect.TypeFor[uuid.UUID]() || f.Type == reflect.TypeFor[Date]() || f.Type == reflect.TypeFor[time.Time]()
			c.fields, c.values[key] = append(c.fields, codecField{key, f.Index[0], zeroIsEmpty}), f.Index[0]
		} else if f.Name == "ID" {
			c.members["Id"] = f.Index[0]
		} else if f.IsExported() {
			c.members[f.Name] = f.Index[0]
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

// decode replaces target by an entitywire.Record.
func (c *codec[T]) decode(record []byte, target *T) error {
	to := reflect.ValueOf(target).Elem()
	to.SetZero()
	return c.fill(to, record, c.members)
}

func (c *codec[T]) fill(to reflect.Value, object []byte, indexes map[string]int) (err error) {
	for name, raw := range members(object) {
		if index, known := indexes[string(name)]; known {
			err = setField(to.Field(index), raw)
		} else if string(name) == "Values" {
			err = c.fill(to, raw, c.values)
		}
		if err != nil {
			return fmt.Errorf("read %s: %w", name, err)
		}
	}
	return nil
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
