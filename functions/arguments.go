package functions

import (
	"bytes"
	stdjson "encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/strictjson"
	"github.com/purlin/purlin/sdk/wire"
)

// The limits of a number among a command's arguments. Checking one takes exact arithmetic, whose
// cost grows with its exponent.
const (
	maxNumberLength   = 100
	maxExponentLength = len("e-308")
)

// ErrBadArguments reports arguments that do not fit a command.
var ErrBadArguments = fault.Refused("functions.arguments.invalid", "An argument is missing, or does not fit its type.")

var errHugeNumber = errors.New("a number is too long, or its exponent too large")

var english = message.NewPrinter(language.English)

func compileArguments(schema []byte) (*jsonschema.Schema, error) {
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(schema))
	if err != nil {
		return nil, err
	}
	const location = "urn:purlin:arguments"
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(jsonschema.SchemeURLLoader{}) // No reference may reach a file or the network.
	compiler.AssertFormat()
	if err := compiler.AddResource(location, document); err != nil {
		return nil, err
	}
	return compiler.Compile(location)
}

// checkArguments takes well-formed JSON.
func (f *function) checkArguments(arguments []byte) error {
	document, err := readExact(jsontext.NewDecoder(bytes.NewBuffer(arguments)))
	if err != nil {
		return ErrBadArguments.Msgf("The arguments are not valid: %v.", err)
	}
	invalid, failed := errors.AsType[*jsonschema.ValidationError](f.arguments.Validate(document))
	if !failed {
		return nil
	}
	var unknown, unfit fault.List
	explainArguments(invalid, &unknown, &unfit)
	problems := unknown.Fault()
	if problems == nil {
		problems = unfit.Fault()
	}
	slices.SortStableFunc(problems.Problems, func(a, b wire.Problem) int { return strings.Compare(a.Field, b.Field) })
	return problems
}

func explainArguments(e *jsonschema.ValidationError, unknown, unfit *fault.List) {
	path := ""
	for _, token := range e.InstanceLocation {
		path = strictjson.Descend(path, token)
	}
	switch k := e.ErrorKind.(type) {
	case *kind.AdditionalProperties:
		for _, name := range k.Properties {
			unknown.Add(strictjson.Unknown(name).At(strictjson.Descend(path, name)))
		}
	case *kind.Required:
		for _, name := range k.Missing {
			unfit.Add(ErrBadArguments.Msgf("The argument %s is required.", name).At(strictjson.Descend(path, name)))
		}
	case *kind.AnyOf: // A pointer: its other choice is only null.
		explainArguments(e.Causes[0], unknown, unfit)
	default:
		for _, cause := range e.Causes {
			explainArguments(cause, unknown, unfit)
		}
		if len(e.Causes) == 0 {
			unfit.Add(ErrBadArguments.Msgf("An argument is not valid: %.300s.", k.LocalizedString(english)).At(path))
		}
	}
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
