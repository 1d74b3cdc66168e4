package field

import (
	"fmt"
	"maps"
	"slices"

	"encoding/json/jsontext"
	"encoding/json/v2"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/value"
)

// Money and Address are objects of named parts, stored as JSON with their parts in a fixed order.

// addPart adds a part that is text or a number.
func (f *Field) addPart(name string, kind value.Kind, places int) {
	part := System(name, "", kind, false)
	part.ID, part.Places, part.Source = "", places, f
	part.Extract = func(whole value.Value) value.Value {
		var members map[string]jsontext.Value
		_ = json.Unmarshal([]byte(whole.Text()), &members) // writeParts wrote it.
		v, _ := value.ParseJSON(kind, members[name])
		return v
	}
	part.read = func(qualifier string) string {
		if kind == value.Decimal {
			return "((" + qualifier + f.Column + " ->> '" + name + "')::numeric)"
		}
		return "((" + qualifier + f.Column + " ->> '" + name + `') COLLATE "C")`
	}
	f.Parts = append(f.Parts, part)
}

// readParts returns the parts of an object, in the order of f.Parts.
func (f *Field) readParts(object value.Value) ([]value.Value, error) {
	var members map[string]jsontext.Value
	names := make([]string, len(f.Parts))
	for i, part := range f.Parts {
		names[i] = part.Key
	}
	if json.Unmarshal([]byte(object.Text()), &members) != nil {
		return nil, fmt.Errorf("must be an object of %s", fault.Choices(names))
	}
	for _, name := range slices.Sorted(maps.Keys(members)) {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("has no part %s; its parts are %s", fault.Quote(name), fault.Choices(names))
		}
	}
	parts := make([]value.Value, len(f.Parts))
	for i, part := range f.Parts {
		if raw, given := members[part.Key]; given {
			var err error
			if parts[i], err = value.ParseJSON(part.Kind, raw); err != nil {
				return nil, fmt.Errorf("has a part %s that %w", part.Key, err)
			}
		}
	}
	return parts, nil
}

// writeParts leaves out the empty parts. With no other, the whole is empty.
func (f *Field) writeParts(parts []value.Value) value.Value {
	var object []byte
	for i, part := range f.Parts {
		if !parts[i].IsNull() {
			object = part.AppendJSON(append(object, `,"`+part.Key+`":`...), parts[i])
		}
	}
	if object == nil {
		return value.Value{}
	}
	object[0] = '{'
	return value.OfJSON(append(object, '}'))
}
