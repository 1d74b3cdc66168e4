// Package jsoncheck checks JSON against a JSON Schema, with exact numbers and no outside references.
package jsoncheck

import (
	"bytes"
	stdjson "encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"

	"encoding/json/jsontext"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/purlin/purlin/internal/strictjson"
)

// The limits of a number. Checking one takes exact arithmetic, whose cost grows with its exponent.
const (
	maxNumberLength   = 100
	maxExponentLength = len("e-308")
)

var errHugeNumber = errors.New("a number is too long, or its exponent too large")

var english = message.NewPrinter(language.English)

// Schema is a compiled schema.
type Schema struct{ compiled *jsonschema.Schema }

// Compile reads a schema from well-formed JSON.
func Compile(schema []byte) (*Schema, error) {
	document, err := readExact(jsontext.NewDecoder(bytes.NewBuffer(schema)))
	if err != nil {
		return nil, err
	}
	const location = "purlin:///schema" // Against a URN, every relative reference would mean the schema itself.
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(jsonschema.SchemeURLLoader{}) // No reference may reach a file or the network.
	compiler.AssertFormat()
	if err := compiler.AddResource(location, document); err != nil {
		return nil, err
	}
	compiled, err := compiler.Compile(location)
	return &Schema{compiled}, err
}

// Mismatch is one way in which a value does not fit.
type Mismatch struct {
	// Path leads to the member, as in "Lines[2].Qty".
	Path, Reason string
	// Unknown is the name of a member that the schema does not allow.
	Unknown string
}

// Check takes well-formed JSON, and returns its mismatches by path.
func (s *Schema) Check(data []byte) (mismatches []Mismatch) {
	document, err := readExact(jsontext.NewDecoder(bytes.NewBuffer(data)))
	if err != nil {
		return []Mismatch{{Reason: err.Error()}}
	}
	if invalid, failed := errors.AsType[*jsonschema.ValidationError](s.compiled.Validate(document)); failed {
		mismatches = explain(invalid, nil)
		slices.SortStableFunc(mismatches, func(a, b Mismatch) int { return strings.Compare(a.Path, b.Path) })
	}
	return mismatches
}

func explain(e *jsonschema.ValidationError, found []Mismatch) []Mismatch {
	path := ""
	for _, token := range e.InstanceLocation {
		path = strictjson.Descend(path, token)
	}
	switch k := e.ErrorKind.(type) {
	case *kind.AdditionalProperties:
		for _, name := range k.Properties {
			found = append(found, Mismatch{strictjson.Descend(path, name), "it is not allowed", name})
		}
	case *kind.Required:
		for _, name := range k.Missing {
			found = append(found, Mismatch{Path: strictjson.Descend(path, name), Reason: "it is required"})
		}
	case *kind.AnyOf: // Mostly a value or null, so the first choice is the one to explain.
		found = explain(e.Causes[0], found)
	default:
		for _, cause := range e.Causes {
			found = explain(cause, found)
		}
		if len(e.Causes) == 0 {
			found = append(found, Mismatch{Path: path, Reason: fmt.Sprintf("%.300s", reason(k))})
		}
	}
	return found
}

// reason words the limits that people meet in forms. The library's own words name the keyword.
func reason(failed jsonschema.ErrorKind) string {
	number := func(r *big.Rat) string { places, _ := r.FloatPrec(); return r.FloatString(places) }
	switch k := failed.(type) {
	case *kind.Minimum:
		return "it must be at least " + number(k.Want)
	case *kind.Maximum:
		return "it must be at most " + number(k.Want)
	case *kind.MinLength:
		return fmt.Sprint("its length must be at least ", k.Want)
	case *kind.MaxLength:
		return fmt.Sprint("its length must be at most ", k.Want)
	case *kind.MinItems:
		return fmt.Sprint("its number of items must be at least ", k.Want)
	case *kind.MaxItems:
		return fmt.Sprint("its number of items must be at most ", k.Want)
	}
	return failed.LocalizedString(english)
}

// readExact reads a value as the validator wants it, with numbers as their digits.
func readExact(decoder *jsontext.Decoder) (any, error) {
	token, err := decoder.ReadToken()
	switch token.Kind() {
	case 't', 'f':
		return token.Bool(), nil
	case '"':
		return token.String(), nil
	case '0':
		digits := token.String()
		if i := strings.IndexAny(digits, "eE"); len(digits) > maxNumberLength || i >= 0 && len(digits)-i > maxExponentLength {
			return nil, errHugeNumber
		}
		return stdjson.Number(digits), nil
	case '[':
		list := []any{}
		for err == nil && decoder.PeekKind() != ']' {
			var item any
			item, err = readExact(decoder)
			list = append(list, item)
		}
		return list, closeValue(decoder, err)
	case '{':
		object := map[string]any{}
		for err == nil && decoder.PeekKind() != '}' {
			if token, err = decoder.ReadToken(); err == nil {
				name := token.String()
				object[name], err = readExact(decoder)
			}
		}
		return object, closeValue(decoder, err)
	}
	return nil, err
}

func closeValue(decoder *jsontext.Decoder, err error) error {
	if err == nil {
		_, err = decoder.ReadToken()
	}
	return err
}

// UnfitDefaults returns how the defaults of members do not fit their own schemas, by the members' names.
func (s *Schema) UnfitDefaults() (mismatches []Mismatch) {
	seen := map[*jsonschema.Schema]bool{nil: true}
	var visit func(schema *jsonschema.Schema, name string)
	visit = func(schema *jsonschema.Schema, name string) {
		if seen[schema] {
			return
		}
		if seen[schema] = true; schema.Default != nil {
			if invalid, failed := errors.AsType[*jsonschema.ValidationError](schema.Validate(*schema.Default)); failed {
				mismatches = append(mismatches, Mismatch{Path: name, Reason: explain(invalid, nil)[0].Reason})
			}
		}
		others, _ := schema.AdditionalProperties.(*jsonschema.Schema)
		for _, inner := range append([]*jsonschema.Schema{schema.Ref, schema.Items2020, others}, schema.AnyOf...) {
			visit(inner, name)
		}
		for _, member := range slices.Sorted(maps.Keys(schema.Properties)) {
			visit(schema.Properties[member], member)
		}
	}
	visit(s.compiled, "")
	return mismatches
}
