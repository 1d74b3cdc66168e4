package actor

import (
	"cmp"
	textual "encoding"
	"encoding/json"
	"encoding/json/jsontext"
	jsonv2 "encoding/json/v2"
	"errors"
	"fmt"
	"reflect"
	"slices"
)

// reading is how package json reads, but for two things. A member that the Go type lacks is refused, or a renamed
// field would silently lose what was stored in it. And a number that lands in an interface is a json.Number, not a float.
var reading = jsonv2.JoinOptions(json.DefaultOptionsV1(), jsonv2.RejectUnknownMembers(true), jsonv2.WithUnmarshalers(
	jsonv2.UnmarshalFromFunc(func(decoder *jsontext.Decoder, target *any) error {
		if decoder.PeekKind() != '0' {
			return errors.ErrUnsupported
		}
		number, err := decoder.ReadValue()
		*target = json.Number(number)
		return err
	}),
))

// readsItself reports whether a type has its own way to be read from JSON.
func readsItself(t reflect.Type) bool {
	return slices.ContainsFunc([]reflect.Type{
		reflect.TypeFor[json.Unmarshaler](), reflect.TypeFor[jsonv2.UnmarshalerFrom](), reflect.TypeFor[textual.TextUnmarshaler](),
	}, reflect.PointerTo(t).Implements)
}

func isHidden(field reflect.StructField) bool {
	return !field.IsExported() && (!field.Anonymous || field.Type.Kind() != reflect.Struct)
}

// findHidden fails for a type with a field that JSON would silently leave out, unless its tag asks for that.
func findHidden(t reflect.Type, seen map[reflect.Type]bool) (err error) {
	if seen[t] || readsItself(t) {
		return nil
	}
	switch seen[t] = true; t.Kind() {
	case reflect.Map, reflect.Pointer, reflect.Slice, reflect.Array:
		return findHidden(t.Elem(), seen)
	case reflect.Struct:
		for field := range t.Fields() {
			if field.Tag.Get("json") == "-" {
				continue
			} else if isHidden(field) {
				return fmt.Errorf("JSON leaves out the field %s of %v; export it", field.Name, t)
			}
			err = cmp.Or(err, findHidden(field.Type, seen))
		}
	}
	return err
}

func encode(value any) ([]byte, error) { return json.Marshal(value) }

func decode[T any](data []byte) (value T, err error) {
	err = jsonv2.Unmarshal(data, &value, reading)
	return value, err
}
