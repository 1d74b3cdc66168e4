package agents

import (
	"cmp"
	"maps"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strings"

	"encoding/json/jsontext"
	"encoding/json/v2"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/strictjson"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/typeschema"
)

// tool gives an operation a place of its own in an agent's list. advice follows the operation's summary.
type tool struct{ name, operation, advice string }

var tools = []tool{
	{"list_record_types", "records.types", "Start here."},
	{"describe_record_type", "records.form", "key is the record type's."},
	{"query_records", "records.query", `A Filter is an expression, as in "record.status == params.s && record.amount > 10", with its values in Params. Sort takes keys, with - for descending.`},
	{"get_record", "records.get", ""},
	{"create_record", "records.create", "Values go by field key. Send a decimal as a string, and a reference as an id."},
	{"update_record", "records.update", "It needs the RowVersion that you last read. A missing key keeps its value, and null clears it."},
	{"list_commands", "commands.list", ""},
	{"call_command", "commands.call", "Body is the arguments."},
	{"export_workspace", "workspace.export", "It has the YAML and the Go source. Change those, and pass them all to plan_workspace."},
	{"describe_go_sdk", "project.surface", ""},
	{"plan_workspace", "workspace.plan", "It also compiles the code."},
	{"apply_workspace", "workspace.apply", "That deploys the code too. What an earlier apply brought and these files lack is removed, so plan first."},
}

// The arguments of a tool are the operation's parameters by name, and these.
const (
	bodyArgument = "Body"
	keyArgument  = "OperationKey"
)

// isJSON reports whether an operation is for signed-in callers, and takes and gives plain JSON.
func isJSON(o *op.Operation) bool {
	return !o.Access.IsPublic() && !o.Raw && !o.Streams && !o.Serves && o.Gate == nil
}

func hasBody(o *op.Operation) bool {
	return o.Method != http.MethodGet && o.Request != reflect.TypeFor[wire.None]()
}

// argumentsOf returns the JSON Schema of an operation's arguments.
func argumentsOf(o *op.Operation) (_ typeschema.Schema, err error) {
	types, members, required := typeschema.NewReflector("#/$defs/"), map[string]any{}, o.PathParameters()
	for _, name := range required {
		members[name] = typeschema.Schema{"type": "string"}
	}
	for _, member := range o.QueryMembers() {
		if members[member.Name], err = types.Of(member.Type); err != nil {
			return nil, err
		}
	}
	if hasBody(o) {
		members[bodyArgument], err = types.Of(o.Request)
	}
	if o.Journalled {
		members[keyArgument] = typeschema.Schema{"type": "string", "description": "Any unique text. Sent again with it, the same request is not done twice."}
	}
	return typeschema.Schema{"type": "object", "properties": members, "required": append([]string{}, required...), "additionalProperties": false, "$defs": types.Definitions}, err
}

// requestFor turns a tool's arguments into a request. No number passes through a float.
func requestFor(o *op.Operation, arguments map[string]jsontext.Value) (op.Request, *fault.Error) {
	request, query, parameters := op.Request{Method: o.Method, Path: o.Path}, url.Values{}, o.PathParameters()
	for _, name := range parameters {
		text := textOf(arguments[name])
		if text == "" {
			return request, strictjson.ErrMalformed.Msgf("The argument %s is required.", name).At(name)
		}
		request.Path = strings.Replace(request.Path, "{"+name+"}", url.PathEscape(text), 1)
	}
	for _, name := range slices.Sorted(maps.Keys(arguments)) {
		switch value := arguments[name]; {
		case slices.Contains(parameters, name), value.Kind() == 'n':
		case name == bodyArgument && hasBody(o):
			request.Body = value
		case name == keyArgument:
			request.OperationKey = textOf(value)
		default:
			query.Set(name, textOf(value))
		}
	}
	request.Query = query.Encode()
	if len(query) > 0 && len(o.QueryMembers()) == 0 {
		return request, strictjson.Unknown(slices.Min(slices.Collect(maps.Keys(query))))
	}
	return request, nil
}

// textOf writes a value as a URL has it: a string bare, and a list of them with commas.
func textOf(value jsontext.Value) string {
	var text string
	var list []string
	if json.Unmarshal(value, &text) == nil {
		return text
	} else if json.Unmarshal(value, &list) == nil {
		return strings.Join(list, ",")
	}
	return string(value)
}

func describe(o *op.Operation, advice string) string {
	return strings.TrimSpace(cmp.Or(o.Summary, o.Name) + ". " + advice)
}
