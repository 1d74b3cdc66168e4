package sdk

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/google/uuid"

	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// codec moves values between a generated struct and the wire form of a record, or of a table's row.
type codec struct {
	// members holds the index in the struct of each member of a record, and values each of its values.
	members map[string]int
	values  map[string]*codecField
	fields  []*codecField
}

type codecField struct {
	key   string
	index int
	// zeroIsEmpty is set for a required field whose zero value is no value at all.
	zeroIsEmpty bool
	// rows is set for a table.
	rows *codec
}

var null = json.RawMessage("null")

func newCodec(t reflect.Type) *codec {
	c := &codec{members: map[string]int{}, values: map[string]*codecField{}}
	for f := range t.Fields() {
		key, isValue := f.Tag.Lookup("purlin")
		switch {
		case isValue:
			field := &codecField{key: key, index: f.Index[0]}
			field.zeroIsEmpty = slices.Contains([]reflect.Type{reflect.TypeFor[uuid.UUID](), reflect.TypeFor[Date](), reflect.TypeFor[time.Time]()}, f.Type)
			if f.Type.Kind() == reflect.Slice && f.Type.Elem().Kind() == reflect.Struct && f.Type != reflect.TypeFor[Assignments]() {
				field.rows = newCodec(f.Type.Elem())
			}
			c.fields, c.values[key] = append(c.fields, field), field
		case f.Name == "ID":
			c.members["Id"] = f.Index[0]
		case f.IsExported():
			c.members[f.Name] = f.Index[0]
		}
	}
	if _, hasID := c.members["Id"]; !hasID {
		panic("sdk: the struct of a record or a row needs the field ID")
	}
	return c
}

func (c *codec) idOf(record reflect.Value) *uuid.UUID {
	id, _ := reflect.TypeAssert[*uuid.UUID](record.Field(c.members["Id"]).Addr())
	return id
}

// decode replaces a struct by an entitywire.Record, or by a row.
func (c *codec) decode(record []byte, to reflect.Value) (err error) {
	to.SetZero()
	for name, raw := range members(record) {
		if index, known := c.members[string(name)]; known {
			err = setField(to.Field(index), raw)
		} else if string(name) == "Values" {
			err = c.decodeValues(raw, to)
		} else if f := c.values[string(name)]; f != nil { // A board item's details stand beside its Values.
			err = setField(to.Field(f.index), raw)
		}
		if err != nil {
			return fmt.Errorf("read %s: %w", name, err)
		}
	}
	return nil
}

func (c *codec) decodeValues(values []byte, to reflect.Value) (err error) {
	for key, raw := range members(values) {
		switch f := c.values[string(key)]; {
		case f == nil:
		case f.rows == nil:
			err = setField(to.Field(f.index), raw)
		default:
			table := to.Field(f.index)
			for row := range items(raw) {
				table.Set(reflect.Append(table, reflect.Zero(table.Type().Elem())))
				err = cmp.Or(err, f.rows.decode(row, table.Index(table.Len()-1)))
			}
		}
		if err != nil {
			return fmt.Errorf("%s: %w", key, err)
		}
	}
	return nil
}

// snapshot is a struct's values at one moment.
type snapshot struct {
	id     uuid.UUID
	values entitywire.Values
	tables map[string][]snapshot
}

func (c *codec) snapshot(from reflect.Value) (s snapshot, err error) {
	s.id, s.values = *c.idOf(from), make(entitywire.Values, len(c.fields))
	for _, f := range c.fields {
		field := from.Field(f.index)
		switch plain := reflect.Indirect(field); {
		case f.rows != nil:
			if s.tables == nil {
				s.tables = map[string][]snapshot{}
			}
			s.tables[f.key] = make([]snapshot, field.Len())
			for i := range field.Len() {
				if s.tables[f.key][i], err = f.rows.snapshot(field.Index(i)); err != nil {
					return s, err
				}
			}
		case f.zeroIsEmpty && field.IsZero():
			s.values[f.key] = null
		case hasBrokenText(plain): // JSON would quietly mend it.
			return s, Reject(f.key, "field.type", "The text is not valid UTF-8, as after cutting a string in the middle of a character.")
		default:
			v := field.Addr().Interface()
			if plain.IsValid() && plain.Type() == reflect.TypeFor[time.Time]() { // RFC 3339 would drop the seconds of a zone's offset.
				moment, _ := reflect.TypeAssert[time.Time](plain)
				v = moment.UTC()
			}
			if s.values[f.key], err = json.Marshal(v); err != nil {
				return s, fmt.Errorf("write the field %s: %w", f.key, err)
			}
		}
	}
	return s, nil
}

// hasBrokenText reports whether a string, or a part of an address, is not valid UTF-8.
func hasBrokenText(v reflect.Value) bool {
	if v.IsValid() && v.Type() == reflect.TypeFor[Address]() {
		for _, field := range v.Fields() {
			if hasBrokenText(field) {
				return true
			}
		}
	}
	return v.Kind() == reflect.String && !utf8.ValidString(v.String())
}

// since returns the values that differ from before. For something new that is a zero snapshot, so
// what is empty is left out and takes its default. Sending nothing else is what keeps a function
// from wiping a field that it cannot see or does not know.
func (s snapshot) since(before snapshot) entitywire.Values {
	changed := entitywire.Values{}
	for key, raw := range s.values {
		if was, known := before.values[key]; known && !bytes.Equal(raw, was) || !known && !bytes.Equal(raw, null) {
			changed[key] = raw
		}
	}
	for key, rows := range s.tables {
		old, sent := before.tables[key], make([]entitywire.Item, len(rows))
		byID, differs := make(map[uuid.UUID]snapshot, len(old)), len(rows) != len(old)
		for _, row := range old {
			byID[row.id] = row
		}
		delete(byID, uuid.Nil) // To the host a row with no id is new, so it needs all its values.
		for i, row := range rows {
			sent[i] = entitywire.Item{ID: row.id, Values: row.since(byID[row.id])}
			differs = differs || row.id != old[i].id || len(row.since(old[i])) > 0
		}
		if differs {
			changed[key], _ = json.Marshal(sent) // Its values are JSON already.
		}
	}
	return changed
}
