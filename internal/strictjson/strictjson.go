// Package strictjson reads callers' JSON: names must match exactly, and an unknown or repeated
// member, invalid Unicode or deep nesting is an error that says where.
package strictjson

import (
	"bytes"
	"errors"
	"reflect"
	"strconv"
	"time"

	"encoding/json/jsontext"
	"encoding/json/v2"

	"github.com/google/uuid"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/sdk/wire/typeschema"
)

// MaxDepth is how deeply a body may nest.
const MaxDepth = 64

// The errors of reading JSON.
var (
	ErrMalformed     = fault.Malformed("request.malformed", "The request is not well-formed, or a member has the wrong type.")
	ErrUnknownMember = fault.Malformed("request.unknownMember", "The request has a member that the operation does not know.")
)

var rejectUnknown = json.RejectUnknownMembers(true)

// Decode reads data into the value that target points to.
func Decode(data []byte, target any) *fault.Error {
	if tooDeep(data) {
		return ErrMalformed.Msgf("The JSON is nested more than %d deep.", MaxDepth)
	}
	err := json.Unmarshal(data, target, rejectUnknown)
	if err == nil {
		return nil
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return ErrMalformed.Msgf("The JSON is not well-formed at byte %d: %v.", syntax.ByteOffset, syntax.Err).At(pathOf(syntax.JSONPointer))
	}
	semantic, ok := errors.AsType[*json.SemanticError](err)
	if !ok {
		return ErrMalformed.Msgf("The JSON is not well-formed.")
	}
	path := pathOf(semantic.JSONPointer)
	if errors.Is(err, json.ErrUnknownName) {
		problem := Unknown(semantic.JSONPointer.LastToken()).At(path)
		if names := memberNames(semantic.GoType); len(names) > 0 {
			problem.Problems[0].Message += " The members here are " + fault.Choices(names) + "."
		}
		return problem
	}
	if path == "" {
		return ErrMalformed.Msgf("The content must be %s.", describe(semantic.GoType))
	}
	return ErrMalformed.Msgf("%s must be %s.", path, describe(semantic.GoType)).At(path)
}

// Unknown is the error for a member that does not exist.
func Unknown(name string) *fault.Error {
	return ErrUnknownMember.Msgf("There is no member %s. Names are case-sensitive.", fault.Quote(name))
}

func tooDeep(data []byte) bool {
	if bytes.Count(data, []byte("{"))+bytes.Count(data, []byte("[")) <= MaxDepth {
		return false
	}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(data))
	for decoder.StackDepth() <= MaxDepth {
		if _, err := decoder.ReadToken(); err != nil {
			return false
		}
	}
	return true
}

func pathOf(pointer jsontext.Pointer) string {
	path := ""
	for token := range pointer.Tokens() {
		path = Descend(path, token)
	}
	return path
}

// Descend extends a path such as "Fields[2].Key" by a member's name or an item's index.
func Descend(path, token string) string {
	if _, err := strconv.Atoi(token); err == nil {
		return path + "[" + token + "]"
	}
	if path == "" {
		return token
	}
	return path + "." + token
}

func memberNames(t reflect.Type) (names []string) {
	if t != nil && t.Kind() == reflect.Struct {
		for _, member := range typeschema.Members(t) {
			names = append(names, member.Name)
		}
	}
	return names
}

func describe(t reflect.Type) string {
	if t == reflect.TypeFor[uuid.UUID]() {
		return "a UUID"
	}
	if t == nil {
		return "of another type"
	}
	switch t.Kind() {
	case reflect.String:
		return "text, in quotes"
	case reflect.Bool:
		return "true or false"
	case reflect.Int, reflect.Int64:
		return "a whole number"
	case reflect.Slice:
		return "a list"
	case reflect.Struct:
		if t == reflect.TypeFor[time.Time]() {
			return "a date and time with an offset"
		}
		return "an object with members such as " + fault.Choices(memberNames(t))
	default:
		return "an object"
	}
}

// Canonical returns data without spacing and with members in order. Numbers keep their digits.
// Anything that is not JSON is returned as it is.
func Canonical(data []byte) []byte {
	if tooDeep(data) {
		return data
	}
	canonical, err := jsontext.AppendFormat(make([]byte, 0, len(data)), data, jsontext.ReorderRawObjects(true))
	if err != nil {
		return data
	}
	return canonical
}
