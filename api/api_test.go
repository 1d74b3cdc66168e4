package api_test

import (
	"bytes"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/sdk/wire"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func TestAnswersMatchTheOpenAPIDocument(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(`{Key: thing, Fields: [{Key: name, Type: String, Required: true}]}`)
	text := ws.Get("openapi.json").OK().Body
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	compiler := jsonschema.NewCompiler()
	Equal(t, []error{nil, nil}, []error{err, compiler.AddResource("urn:api", document)})
	for _, reference := range regexp.MustCompile(`"\$ref":"([^"]+)"`).FindAllStringSubmatch(text, -1) {
		compiler.MustCompile("urn:api" + reference[1])
	}

	record := ws.Create("thing", Values{"name": "a"})
	for route, answer := range map[string]*Answer{
		"get 200 /entity/{key}/instances/{id}":         ws.Get(record.Path()),
		"get 200 /entity/{key}/instances/{id}/changes": ws.Get(record.Path() + "/changes"),
		"post 200 /entity/{key}/instances/query":       ws.TryQuery("thing", Values{"Count": true}),
		"post 422 /entity/{key}/instances":             ws.TryCreate("thing", Values{}),
		"post 200 /composite-mutations":                ws.Composite(CreateStep("thing", Values{"name": "b"})),
		"get 200 /admin/entity-definitions":            ws.Get("admin/entity-definitions"),
		"get 200 /admin/changes":                       ws.Get("admin/changes"),
		"get 200 /auth/me":                             ws.Get("auth/me"),
	} {
		part := strings.Fields(route)
		path := strings.NewReplacer("/", "~1", "{", "%7B", "}", "%7D").Replace(part[2])
		schema := compiler.MustCompile("urn:api#/paths/" + path + "/" + part[0] + "/responses/" + part[1] + "/content/application~1json/schema")
		body, _ := jsonschema.UnmarshalJSON(bytes.NewReader([]byte(answer.Body)))
		if err := schema.Validate(body); err != nil {
			t.Errorf("%s: %v", route, err)
		}
	}
}

func TestErrorCatalog(t *testing.T) {
	t.Parallel()
	entries := Data[wire.Page[wire.CatalogEntry]](New(t).WithToken("").Get("error-catalog")).Items
	i := slices.IndexFunc(entries, func(e wire.CatalogEntry) bool { return e.Code == "instances.notFound" })
	Equal(t, []any{404, true}, []any{entries[i].Status, slices.Contains(entries[i].Operations, "records.get")})
}

func TestMalformedRequests(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(`{Key: thing, Fields: [{Key: text, Type: Text}]}`)
	const things = "entity/thing/instances"
	ws.Get("nothing").Fails(404, "route.notFound")
	ws.Get("entity/a%00/instances/1").Fails(404, "route.notFound")
	ws.Get(things+"/not-an-id").Fails(404, "instances.notFound")
	ws.Do(http.MethodPut, things, nil).Fails(405, "route.methodNotAllowed")
	ws.Get("admin/users?limit=1").Fails(400, "request.unknownMember")
	ws.Get("admin/users?Limit=many").Fails(400, "request.malformed@Limit")
	ws.Get("admin/users?Cursor=%00").Fails(400, "request.badText")
	ws.Post(things+"?DryRun=true", nil).Fails(400, "request.unknownMember")
	ws.Post(things, `{"values": {}}`).Fails(400, "request.unknownMember@values").Says("case-sensitive")
	ws.Post(things, `{"Id": 7}`).Fails(400, "request.malformed@Id").Says("UUID")
	ws.Post(things, `[]`).Fails(400, "request.malformed")
	ws.Post(things, `{} {}`).Fails(400, "request.malformed")
	ws.Post(things, "{\"Values\": {\"text\": \"\xff\"}}").Fails(400, "request.malformed@Values.text")

	nested := func(depth int) string {
		return `{"text":` + strings.Repeat("[", depth-2) + strings.Repeat("]", depth-2) + "}"
	}
	ws.TryCreate("thing", nested(64)).Fails(422, "field.type@text")
	ws.Key("k").TryCreate("thing", nested(65)).Fails(400, "request.malformed").Says("nested")
	ws.Post(things, "{}"+strings.Repeat(" ", op.DefaultMaxBody-2)).OK()
	ws.Post(things, "{}"+strings.Repeat(" ", op.DefaultMaxBody-1)).Fails(413, "request.tooLarge")
}
