package typeschema

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode"
)

// The keywords that a form's schema has beside the standard ones.
const (
	// ReferenceKeyword names the definition of the record whose id a string holds.
	ReferenceKeyword = "x-reference"
	// OrderKeyword gives a member's place in its struct, from 0.
	OrderKeyword = "x-order"
	// MultilineKeyword marks a text of several lines.
	MultilineKeyword = "x-multiline"
)

// Reference is a type that holds the id of a record. It returns the key of the record's definition.
type Reference interface{ JSONReference() string }

// Form is Document for a struct that people fill in. Its members' tags give them titles,
// descriptions, defaults, choices and limits.
func Form(t reflect.Type) (json.RawMessage, error) {
	if t.Kind() != reflect.Struct || special(t) != nil {
		return nil, fmt.Errorf("a form is a struct with a member for each of its fields, or struct{} for none, and not %s", t)
	}
	r := NewReflector("#/$defs/")
	r.forForm = true
	schema, err := r.object(t)
	if err != nil {
		return nil, err
	}
	if len(r.Definitions) > 0 {
		schema["$defs"] = r.Definitions
	}
	return json.Marshal(schema)
}

// limits lists the tags that hold a number, with the one JSON type that each can limit.
var limits = [][2]string{
	{"minimum", "number"}, {"maximum", "number"}, {"minLength", "string"}, {"maxLength", "string"}, {"minItems", "array"}, {"maxItems", "array"},
}

func annotate(schema Schema, m Member, tag reflect.StructTag, place int) error {
	schema[OrderKeyword], schema["title"] = place, titleOf(m.Name)
	for _, keyword := range []string{"title", "description"} {
		if text, given := tag.Lookup(keyword); given {
			schema[keyword] = text
		}
	}
	types := typesOf(schema)
	isOnly := func(name string) bool {
		return slices.Equal(types, []string{name}) || name == "number" && slices.Equal(types, []string{"integer"})
	}
	for _, limit := range limits {
		if text, given := tag.Lookup(limit[0]); given {
			var number json.Number
			if json.Unmarshal([]byte(text), &number) != nil || !isOnly(limit[1]) {
				return fmt.Errorf("the tag %s takes a number, and suits only a member that is a JSON %s", limit[0], limit[1])
			}
			schema[limit[0]] = number
		}
	}
	if tag.Get("multiline") == "true" {
		schema[MultilineKeyword] = true
	}
	if text, given := tag.Lookup("enum"); given {
		if !isOnly("string") {
			return errors.New("the tag enum suits only a string")
		}
		var choices []any
		for choice := range strings.SplitSeq(text, ",") {
			choices = append(choices, strings.TrimSpace(choice))
		}
		if schema["enum"] = choices; m.Type.Kind() == reflect.Pointer {
			schema["enum"] = append(choices, nil)
		}
	}
	text, given := tag.Lookup("default")
	switch {
	case !given:
	case slices.Contains(types, "string"):
		schema["default"] = text
	case json.Valid([]byte(text)):
		schema["default"] = json.RawMessage(text)
	default:
		return fmt.Errorf("the default %q is not JSON", text)
	}
	return nil
}

// typesOf lists the JSON types of a schema's values, but for null.
func typesOf(schema Schema) []string {
	if choices, optional := schema["anyOf"].([]Schema); optional {
		return typesOf(choices[0])
	} else if name, single := schema["type"].(string); single {
		return []string{name}
	}
	names, _ := schema["type"].([]string)
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == "null" })
}

// titleOf turns DueDate into "Due date", and keeps an initialism such as the one in CustomerID.
func titleOf(name string) string {
	letters := []rune(strings.ReplaceAll(name, "_", " "))
	title := []rune{unicode.ToUpper(letters[0])}
	for i := 1; i < len(letters); i++ {
		letter, startsWord := letters[i], i+1 < len(letters) && unicode.IsLower(letters[i+1])
		if unicode.IsUpper(letter) && letters[i-1] != ' ' && (startsWord || !unicode.IsUpper(letters[i-1])) {
			if title = append(title, ' '); startsWord {
				letter = unicode.ToLower(letter)
			}
		}
		title = append(title, letter)
	}
	return string(title)
}
