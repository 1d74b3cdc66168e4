package api

import (
	"errors"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"encoding/json/v2"

	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/typeschema"
)

type object = map[string]any

// describer writes the OpenAPI document, and keeps the first error that it meets.
type describer struct {
	types *typeschema.Reflector
	err   error
}

func (d *describer) schema(t reflect.Type) typeschema.Schema {
	schema, err := d.types.Of(t)
	d.err = errors.Join(d.err, err)
	return schema
}

func openAPI(operations []*op.Operation) ([]byte, error) {
	d := &describer{types: typeschema.NewReflector("#/components/schemas/")}
	paths := map[string]object{}
	for _, o := range operations {
		path := "/" + strings.Replace(o.Path, "*", "{path}", 1)
		if paths[path] == nil {
			paths[path] = object{}
		}
		if o.Method != op.AnyMethod {
			paths[path][strings.ToLower(o.Method)] = d.operation(o, o.Name, o.Method)
			continue
		}
		for _, method := range op.Methods {
			paths[path][strings.ToLower(method)] = d.operation(o, o.Name+"."+strings.ToLower(method), method)
		}
	}
	document, err := json.Marshal(object{
		"openapi": "3.1.0",
		"info":    object{"title": "Purlin", "version": "1"},
		"servers": []object{{"url": strings.TrimSuffix(wire.BasePath, "/")}},
		"paths":   paths,
		"components": object{
			"schemas":         d.types.Definitions,
			"securitySchemes": object{"bearer": object{"type": "http", "scheme": "bearer"}},
		},
	}, json.Deterministic(true))
	return document, errors.Join(d.err, err)
}

func (d *describer) operation(o *op.Operation, id, method string) object {
	tag, _, _ := strings.Cut(o.Name, ".")
	described := object{
		"operationId": id, "summary": o.Summary, "description": "For " + o.Access.Name + ".", "tags": []string{tag},
		"parameters": d.parameters(o), "responses": d.responses(o), "security": []object{},
	}
	if !o.Access.IsPublic() {
		described["security"] = []object{{"bearer": []string{}}}
	}
	if o.Streams {
		described["requestBody"] = object{"content": object{"*/*": object{}}}
	} else if method != http.MethodGet && o.Request != reflect.TypeFor[wire.None]() {
		described["requestBody"] = object{"content": jsonContent(d.schema(o.Request))}
	}
	return described
}

func (d *describer) parameters(o *op.Operation) []object {
	var parameters []object
	for _, name := range o.PathParameters() {
		parameters = append(parameters, object{"name": name, "in": "path", "required": true, "schema": object{"type": "string"}})
	}
	for _, member := range o.QueryMembers() {
		parameters = append(parameters, object{"name": member.Name, "in": "query", "schema": d.schema(member.Type)})
	}
	if o.Events != "" {
		parameters = append(parameters, object{
			"name": "Last-Event-ID", "in": "header", "description": "The last id that a stream gave, to resume after it.", "schema": object{"type": "string"},
		})
	}
	if o.Journalled {
		parameters = append(parameters, object{
			"name": wire.KeyHeader, "in": "header", "description": "An operation key, which makes the request safe to send again.",
			"schema": object{"type": "string", "minLength": 1, "maxLength": op.MaxKeyLength},
		})
	}
	return parameters
}

func (d *describer) responses(o *op.Operation) object {
	responses := object{"200": object{"description": "Done.", "content": object{"*/*": object{}}}}
	if !o.Raw && !o.Serves {
		responses["200"] = object{"description": "Done.", "content": jsonContent(d.envelope(d.schema(o.Response)))}
	}
	if o.Events != "" {
		content := jsonContent(d.envelope(d.schema(o.Response)))
		content["text/event-stream"] = object{"schema": object{"type": "string", "description": o.Events}}
		responses["200"] = object{"description": "Done.", "content": content}
	}
	codes := map[int][]string{}
	for _, code := range errorsOf(o) {
		codes[code.Status] = append(codes[code.Status], code.Name)
	}
	failure := jsonContent(d.schema(reflect.TypeFor[wire.Envelope]()))
	for status, names := range codes {
		slices.Sort(names)
		responses[strconv.Itoa(status)] = object{"description": strings.Join(slices.Compact(names), ", "), "content": failure}
	}
	responses["default"] = object{"description": "Any other failure, such as a refusal by the workspace's own code.", "content": failure}
	return responses
}

func (d *describer) envelope(data typeschema.Schema) object {
	problems := object{"type": "array", "items": d.schema(reflect.TypeFor[wire.Problem]())}
	return object{
		"type": "object", "required": []string{"Success", "Data", "Warnings", "Errors"},
		"properties": object{"Success": object{"const": true}, "Data": data, "Warnings": problems, "Errors": problems},
	}
}

func jsonContent(schema object) object { return object{"application/json": object{"schema": schema}} }
