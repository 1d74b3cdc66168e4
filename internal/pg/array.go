package pg

import (
	"encoding/binary"
	"slices"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/purlin/purlin/internal/value"
)

// Array is an array parameter in PostgreSQL's binary form. The statements that write a batch
// bind dozens of them, and pgx's general encoder would box every element.
type Array struct {
	length   int
	elements []byte
}

// NewArray makes an array with room for about so many elements.
func NewArray(expected int) *Array { return &Array{elements: make([]byte, 0, 20*expected)} }

// Len returns the number of elements.
func (a *Array) Len() int { return a.length }

// Add appends a value. A Decimal is sent as its text.
func (a *Array) Add(v value.Value) {
	a.grow()
	start := len(a.elements)
	if a.elements = append(a.elements, 0xff, 0xff, 0xff, 0xff); !v.IsNull() { // A length of -1 is NULL.
		a.elements = v.AppendBinary(a.elements)
		binary.BigEndian.PutUint32(a.elements[start:], uint32(len(a.elements)-start-4))
	}
}

// AddBytes appends an element that is in its binary form already, as a text or a bytea is.
func (a *Array) AddBytes(element []byte) {
	a.grow()
	a.elements = append(binary.BigEndian.AppendUint32(a.elements, uint32(len(element))), element...)
}

// grow counts an element, and makes room for it. Doubling copies less than append's own steps do.
func (a *Array) grow() {
	const firstRoom = 256
	if a.length++; cap(a.elements)-len(a.elements) <= len(a.elements)/a.length {
		a.elements = slices.Grow(a.elements, max(len(a.elements), firstRoom))
	}
}

// AddID appends an id. The zero id is NULL.
func (a *Array) AddID(id uuid.UUID) {
	if id == uuid.Nil {
		a.Add(value.Value{})
	} else {
		a.AddBytes(id[:])
	}
}

// IDs makes an array of ids.
func IDs(ids []uuid.UUID) *Array {
	a := NewArray(len(ids))
	for _, id := range ids {
		a.AddID(id)
	}
	return a
}

func registerArrays(types *pgtype.Map) {
	for _, name := range []string{"bool", "int8", "text", "date", "time", "timestamptz", "uuid", "bytea", "json", "tid"} {
		element, _ := types.TypeForName(name)
		array, _ := types.TypeForName("_" + name)
		types.RegisterType(&pgtype.Type{Name: array.Name, OID: array.OID, Codec: arrayCodec{&pgtype.ArrayCodec{ElementType: element}}})
	}
}

type arrayCodec struct{ *pgtype.ArrayCodec }

func (c arrayCodec) PlanEncode(types *pgtype.Map, oid uint32, format int16, v any) pgtype.EncodePlan {
	if _, ok := v.(*Array); ok && format == pgtype.BinaryFormatCode {
		return c
	}
	return c.ArrayCodec.PlanEncode(types, oid, format, v)
}

// PreferredFormat is binary even for json, whose binary form is its text.
func (arrayCodec) PreferredFormat() int16 { return pgtype.BinaryFormatCode }

func (c arrayCodec) Encode(v any, buf []byte) ([]byte, error) {
	a, _ := v.(*Array)
	const dimensions, mayHaveNulls, lowerBound = 1, 1, 1
	for _, n := range [...]uint32{dimensions, mayHaveNulls, c.ElementType.OID, uint32(a.length), lowerBound} {
		buf = binary.BigEndian.AppendUint32(buf, n)
	}
	return append(buf, a.elements...), nil
}
