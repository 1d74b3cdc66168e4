// Package typeschema derives JSON Schemas from Go types, as encoding/json reads them. It serves
// both the OpenAPI document and the arguments of commands.
package typeschema

import (
	"cmp"
	"encoding"
	"encoding/json"
	jsonv2 "encoding/json/v2"
	"fmt"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/shopspring/decimal"
)

// Schema is a JSON Schema, draft 2020-12.
type Schema = map[string]any

// Formatted is a type that is written as a string of a JSON Schema format.
type Formatted interface{ JSONFormat() string }

// Reflector derives schemas that share their definitions of named structs.
type Reflector struct {
	// Definitions holds each named struct met so far.
	Definitions map[string]Schema
	prefix      string
	names       map[reflect.Type]string
	// forForm is set if the schemas are to describe a form.
	forForm bool
}

// NewReflector makes a reflector whose references start with prefix.
func NewReflector(prefix string) *Reflector {
	return &Reflector{Definitions: map[string]Schema{}, prefix: prefix, names: map[reflect.Type]string{}}
}

// Document returns the schema of t as a document of its own.
func Document(t reflect.Type) (json.RawMessage, error) {
	r := NewReflector("#/$defs/")
	schema, err := r.Of(t)
	if err != nil {
		return nil, err
	}
	schema["$defs"] = r.Definitions
	return json.Marshal(schema)
}

// Of returns the schema of t.
func (r *Reflector) Of(t reflect.Type) (Schema, error) {
	if schema := special(t); schema != nil {
		if reference, refers := reflect.New(t).Interface().(Reference); refers {
			schema[ReferenceKeyword] = reference.JSONReference()
		}
		return schema, nil
	}
	switch t.Kind() {
	case reflect.Bool:
		return Schema{"type": "boolean"}, nil
	case reflect.String:
		return Schema{"type": "string"}, nil
	case reflect.Int, reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64:
		limit := int64(math.MaxInt64) >> (64 - t.Bits())
		return Schema{"type": "integer", "minimum": -limit - 1, "maximum": limit}, nil
	case reflect.Uint, reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64:
		return Schema{"type": "integer", "minimum": 0, "maximum": uint64(math.MaxUint64) >> (64 - t.Bits())}, nil
	case reflect.Float32, reflect.Float64:
		return Schema{"type": "number"}, nil
	case reflect.Interface:
		return Schema{}, nil
	case reflect.Struct:
		return r.named(t)
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		return r.container(t)
	default:
		return nil, fmt.Errorf("the type %s has no JSON form", t)
	}
}

func special(t reflect.Type) Schema {
	switch t {
	case reflect.TypeFor[time.Time]():
		return Schema{"type": "string", "format": "date-time"}
	case reflect.TypeFor[uuid.UUID]():
		return Schema{"type": "string", "format": "uuid"}
	case reflect.TypeFor[decimal.Decimal]():
		return Schema{"type": []string{"string", "number"}, "pattern": `^-?[0-9]+(\.[0-9]+)?$`}
	case reflect.TypeFor[json.Number]():
		return Schema{"type": "number"}
	case reflect.TypeFor[[]byte]():
		return Schema{"type": []string{"string", "null"}, "contentEncoding": "base64"}
	}
	pointer := reflect.New(t)
	if enum := pointer.MethodByName("Enum"); enum.IsValid() && t.Kind() == reflect.String {
		return Schema{"type": "string", "enum": enum.Call(nil)[0].Interface()}
	}
	switch v := pointer.Interface().(type) {
	case Formatted:
		return Schema{"type": "string", "format": v.JSONFormat()}
	case json.Unmarshaler, jsonv2.UnmarshalerFrom:
		return Schema{}
	case encoding.TextUnmarshaler:
		return Schema{"type": "string"}
	}
	return nil
}

func (r *Reflector) container(t reflect.Type) (Schema, error) {
	element, err := r.Of(t.Elem())
	if err != nil {
		return nil, err
	}
	switch t.Kind() {
	case reflect.Slice:
		return Schema{"type": []string{"array", "null"}, "items": element}, nil
	case reflect.Array:
		return Schema{"type": "array", "items": element, "minItems": t.Len(), "maxItems": t.Len()}, nil
	case reflect.Map:
		return Schema{"type": []string{"object", "null"}, "additionalProperties": element}, nil
	}
	if name, plain := element["type"].(string); plain && element["enum"] == nil {
		element["type"] = []string{name, "null"}
		return element, nil
	}
	return Schema{"anyOf": []Schema{element, {"type": "null"}}}, nil
}

// packagePath matches the qualifiers in the name of an instantiated generic type.
var packagePath = regexp.MustCompile(`[^\[,]*\.|[^\pL\pN_]`)

func (r *Reflector) named(t reflect.Type) (Schema, error) {
	if t.Name() == "" {
		return r.object(t)
	}
	name, known := r.names[t]
	if !known {
		base := packagePath.ReplaceAllString(t.Name(), "")
		name = base
		for n := 2; r.Definitions[name] != nil; n++ {
			name = base + strconv.Itoa(n)
		}
		r.names[t], r.Definitions[name] = name, Schema{} // Reserved first, for types that hold themselves.
		schema, err := r.object(t)
		if err != nil {
			return nil, err
		}
		r.Definitions[name] = schema
	}
	return Schema{"$ref": r.prefix + name}, nil
}

func (r *Reflector) object(t reflect.Type) (Schema, error) {
	properties, required, others := Schema{}, []string{}, any(false)
	for _, m := range Members(t) {
		if m.takesRest {
			others = true
			continue
		}
		schema, err := r.Of(m.Type)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", m.Name, err)
		}
		if m.quoted {
			schema = Schema{"type": "string"}
		}
		if r.forForm {
			if err := annotate(schema, m, t.FieldByIndex(m.Index).Tag, len(properties)); err != nil {
				return nil, fmt.Errorf("%s: %w", m.Name, err)
			}
		}
		properties[m.Name] = schema
		if m.Required && schema["default"] == nil {
			required = append(required, m.Name)
		}
	}
	return Schema{"type": "object", "properties": properties, "required": required, "additionalProperties": others}, nil
}

// Member is one member of the JSON form of a struct.
type Member struct {
	Name  string
	Type  reflect.Type
	Index []int
	// Required is false for a type that can be nil, and with omitempty or omitzero.
	Required bool
	quoted   bool
	tagged   bool
	// takesRest is set for a map or raw JSON that is tagged embed, and so holds the members that no other does.
	takesRest bool
}

// Members lists the JSON members of a struct, those of embedded structs included.
func Members(t reflect.Type) []Member {
	all := appendMembers(nil, t, nil, nil)
	return slices.DeleteFunc(slices.Clone(all), func(m Member) bool {
		return slices.ContainsFunc(all, func(other Member) bool { // Of one name, the shallowest stays, then a tagged one, and else none.
			deeper := len(m.Index) - len(other.Index)
			return other.Name == m.Name && !slices.Equal(other.Index, m.Index) && (deeper > 0 || deeper == 0 && (other.tagged || !m.tagged))
		})
	})
}

// appendMembers adds those of a struct that is at an index, within the structs that embed it.
func appendMembers(members []Member, t reflect.Type, at []int, within []reflect.Type) []Member {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if slices.Contains(within, t) {
		return members
	}
	for f := range t.Fields() {
		tag, index := f.Tag.Get("json"), slices.Concat(at, f.Index)
		options := strings.Split(tag, ",")
		has := func(option string) bool { return slices.Contains(options[1:], option) }
		nilable := slices.Contains([]reflect.Kind{reflect.Pointer, reflect.Slice, reflect.Map, reflect.Interface}, f.Type.Kind())
		switch name := options[0]; {
		case name == "" && isStruct(f.Type) && (f.Anonymous || f.IsExported() && has("embed")):
			members = appendMembers(members, f.Type, index, append(within, t))
		case tag != "-" && f.Tag.Get("schema") != "-" && f.IsExported():
			members = append(members, Member{
				Name: cmp.Or(name, f.Name), Type: f.Type, Index: index, quoted: has("string"), tagged: name != "", takesRest: name == "" && has("embed"),
				Required: !nilable && !has("omitempty") && !has("omitzero"),
			})
		}
	}
	return members
}

func isStruct(t reflect.Type) bool {
	return t.Kind() == reflect.Struct || t.Kind() == reflect.Pointer && t.Elem().Kind() == reflect.Struct
}
