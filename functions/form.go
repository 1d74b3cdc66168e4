package functions

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"encoding/json/jsontext"
	"encoding/json/v2"

	"github.com/google/uuid"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/strictjson"
	"github.com/purlin/purlin/sdk/wire/typeschema"
)

// form is what the host acts on in the schema of an action's input or an invariant's parameters, or in a part of one.
type form struct {
	Definitions map[string]*form `json:"$defs"`
	Ref         string           `json:"$ref"`
	AnyOf       []*form          `json:"anyOf"`
	Properties  map[string]*form `json:"properties"`
	Others      *form            `json:"additionalProperties"`
	Items       *form            `json:"items"`
	Default     jsontext.Value   `json:"default"`
	Reference   string           `json:"x-reference"`
}

// booleanSchemas reads the schemas true and false, which have nothing to act on.
var booleanSchemas = json.WithUnmarshalers(json.UnmarshalFromFunc(func(decoder *jsontext.Decoder, _ *form) error {
	if decoder.PeekKind() == '{' {
		return errors.ErrUnsupported
	}
	return decoder.SkipValue()
}))

// referenceKeyword finds a definition's key in a schema. Within a text, the quotes would be escaped.
var referenceKeyword = regexp.MustCompile(`("` + typeschema.ReferenceKeyword + `":\s*)"([^"]*)"`)

// compileForm checks a function's schema, the definitions that it refers to, and its defaults.
func (a *active) compileForm(f *function) error {
	if err := cmp.Or(f.compileArguments(), json.Unmarshal(f.Arguments, &f.form, booleanSchemas)); err != nil {
		return err
	}
	for _, found := range referenceKeyword.FindAllSubmatch(f.Arguments, -1) {
		if a.names.Entities[string(found[2])].ID == "" {
			return fmt.Errorf("an sdk.Ref needs a record type from workspace/schema, and not %s", found[2])
		}
	}
	if unfit := f.arguments.UnfitDefaults(); unfit != nil {
		return fmt.Errorf("the default of %s is not valid: %s", unfit[0].Path, unfit[0].Reason)
	}
	return nil
}

// schemaFor writes a function's schema with the keys by which a call knows the definitions.
func (a *active) schemaFor(call *op.Call, f *function) []byte {
	return referenceKeyword.ReplaceAllFunc(f.Arguments, func(keyword []byte) []byte {
		found := referenceKeyword.FindSubmatch(keyword)
		return fmt.Appendf(nil, "%s%q", found[1], a.keyFor(call, string(found[2])))
	})
}

// keyFor turns the build's key of a definition into the one that a call knows, or "".
func (a *active) keyFor(call *op.Call, key string) string {
	if d := model.Part.In(call.Config).ByID(a.names.Entities[key].ID); d != nil && d.Through(call.Names) != nil {
		return d.Through(call.Names).Key
	}
	return ""
}

// filled is a form's values with its defaults.
type filled struct {
	values     jsontext.Value
	references []reference
}

// reference is a record that a form's values name, with the build's key of its definition.
type reference struct {
	entity, path string
	id           uuid.UUID
}

// fill checks well-formed values, which may be missing, and adds the defaults.
func (f *function) fill(values []byte) (result filled, _ error) {
	if len(values) == 0 || string(values) == "null" {
		values = []byte("{}")
	}
	if err := f.checkArguments(values); err != nil {
		return result, err
	}
	result.values = result.walk(f.form, f.form, values, "", nil)
	return result, nil
}

// walk takes a value that fits its schema, so nothing can fail to be read or written. defaulted holds the
// members within whose defaults the value lies, since a type may hold itself.
func (r *filled) walk(root, part *form, value jsontext.Value, path string, defaulted []*form) jsontext.Value {
	switch kind := value.Kind(); {
	case part == nil:
	case part.Ref != "":
		return r.walk(root, root.Definitions[strings.TrimPrefix(part.Ref, "#/$defs/")], value, path, defaulted)
	case part.AnyOf != nil:
		return r.walk(root, part.AnyOf[0], value, path, defaulted)
	case kind == '"' && part.Reference != "":
		found := reference{entity: part.Reference, path: path}
		_ = json.Unmarshal(value, &found.id)
		r.references = append(r.references, found)
	case kind == '[' && part.Items != nil:
		var items []jsontext.Value
		_ = json.Unmarshal(value, &items)
		for i, item := range items {
			items[i] = r.walk(root, part.Items, item, strictjson.Descend(path, strconv.Itoa(i)), defaulted)
		}
		value, _ = json.Marshal(items)
	case kind == '{' && part.Others != nil:
		var members map[string]jsontext.Value
		_ = json.Unmarshal(value, &members)
		for _, name := range slices.Sorted(maps.Keys(members)) {
			members[name] = r.walk(root, cmp.Or(part.Properties[name], part.Others), members[name], strictjson.Descend(path, name), defaulted)
		}
		for _, name := range slices.Sorted(maps.Keys(part.Properties)) {
			if member := part.Properties[name]; members[name] == nil && member.Default != nil && !slices.Contains(defaulted, member) {
				members[name] = r.walk(root, member, member.Default, strictjson.Descend(path, name), append(defaulted, member))
			}
		}
		value, _ = json.Marshal(members, json.Deterministic(true))
	}
	return value
}
