package model

import (
	"strconv"

	"github.com/google/uuid"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/internal/expr"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/value"
)

// ErrUnknownField reports a key that names no field.
var ErrUnknownField = fault.Malformed("field.unknown", "The definition has no such field.")

// View is a definition as one caller knows it: by today's keys, or by those of a build.
// Whatever a caller names or is shown goes through a view.
type View struct {
	*Definition
	// Key is the definition's key in this view.
	Key   string
	names *op.Names
	byKey map[string]*field.Field
	// keys holds each column's key by slot, and "" for a field that the view does not have.
	keys []string
}

func newView(d *Definition, key string, keyOf func(*field.Field) string) *View {
	v := &View{Definition: d, Key: key, byKey: map[string]*field.Field{}, keys: make([]string, len(d.Columns))}
	for _, f := range d.Columns {
		if v.keys[f.Slot] = f.Key; f.Slot >= firstFieldSlot {
			v.keys[f.Slot] = keyOf(f)
		}
		if v.keys[f.Slot] != "" {
			v.byKey[v.keys[f.Slot]] = f
		}
	}
	return v
}

func (d *Definition) viewThrough(names *op.Names, key string) *View {
	if v := d.lastNamed.Load(); v != nil && v.names == names {
		return v
	}
	keys := map[string]string{}
	for fieldKey, id := range names.Entities[key].Fields {
		keys[id] = fieldKey
	}
	v := newView(d, key, func(f *field.Field) string { return keys[f.ID] })
	v.names = names
	d.lastNamed.Store(v)
	return v
}

// Column finds a field or a system column. It returns nil if there is none.
func (v *View) Column(key string) *field.Field { return v.byKey[key] }

// Field finds a field. It returns nil if there is none.
func (v *View) Field(key string) *field.Field {
	if f := v.byKey[key]; f != nil && f.Slot >= firstFieldSlot {
		return f
	}
	return nil
}

// KeyOf returns a column's key, or "" if the view does not have it.
func (v *View) KeyOf(f *field.Field) string { return v.keys[f.Slot] }

// Unknown is the error for a key that the view does not have.
func (v *View) Unknown(key string) *fault.Error {
	return ErrUnknownField.Msgf("The definition %s has no field %s.", v.Key, fault.Quote(key))
}

// ExprColumn is Column for the scope of an expression.
func (v *View) ExprColumn(key string) (expr.Column, bool) {
	f := v.byKey[key]
	if f == nil {
		return expr.Column{}, false
	}
	return expr.Column{Kind: f.Kind, Slot: f.Slot, SQL: f.Column, Literal: f.Literal}, true
}

// AppendRecord writes a row as an entitywire.Record. Reflection would cost more than the query.
func (v *View) AppendRecord(dst []byte, row Row) []byte {
	dst = appendIdentity(dst, row[SlotID], row.Version())
	var number value.Value
	if !row[SlotNumber].IsNull() { // A hook sees a new record before it has its number.
		number = value.OfText(v.Declared.NumberPrefix + strconv.FormatInt(row[SlotNumber].Int(), 10))
		dst = number.AppendJSON(append(dst, `,"Number":`...), 0)
	}
	if name := v.displayName(row, number); !name.IsNull() {
		dst = name.AppendJSON(append(dst, `,"DisplayName":`...), 0)
	}
	for slot := SlotCreatedAt; slot <= SlotArchivedAt; slot++ {
		dst = row[slot].AppendJSON(appendName(append(dst, ','), v.keys[slot]), 0)
	}
	dst = append(dst, `,"Values":{`...)
	for _, f := range v.Fields {
		if key := v.keys[f.Slot]; key != "" {
			dst = f.AppendJSON(appendName(Separate(dst), key), row[f.Slot])
		}
	}
	return append(dst, "}}"...)
}

func (v *View) displayName(row Row, number value.Value) value.Value {
	switch f := v.display; {
	case f == nil || row[f.Slot].IsNull() || row[f.Slot] == value.OfText(""):
		return number
	case f.Kind == value.Text:
		return row[f.Slot]
	default:
		return value.OfText(string(row[f.Slot].AppendText(nil, f.Places)))
	}
}

// AppendBare writes an entitywire.Record that holds only its id and version.
func AppendBare(dst []byte, id uuid.UUID, version int64) []byte {
	return append(appendIdentity(dst, value.OfID(id), version), `,"ArchivedAt":null,"Values":{}}`...)
}

func appendIdentity(dst []byte, id value.Value, version int64) []byte {
	dst = id.AppendJSON(append(dst, `{"Id":`...), 0)
	return append(strconv.AppendInt(append(dst, `,"RowVersion":"`...), version, 10), '"')
}

// appendName writes a member's name, which must be a key or an id and so needs no escapes.
func appendName(dst []byte, name string) []byte {
	return append(append(append(dst, '"'), name...), `":`...)
}

// Separate adds a comma to JSON, unless an object or a list has only just begun.
func Separate(dst []byte) []byte {
	if last := dst[len(dst)-1]; last == '{' || last == '[' {
		return dst
	}
	return append(dst, ',')
}
