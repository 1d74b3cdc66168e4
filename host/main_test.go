package host_test

import (
	"encoding/json"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/sdk/wire"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

// operation is one method of one declared route.
type operation struct {
	name, method, path   string
	route                *regexp.Regexp
	public, keyed, takes bool
	// forUsers is set if its declaration asks for no role or permission.
	forUsers bool
}

func (o operation) String() string { return o.name + " (" + o.method + ")" }

func (o operation) isRead() bool { return !o.keyed || o.method == http.MethodGet }

// declared lists every operation that the host serves.
func declared(t *testing.T, c *Client) (all []operation) {
	t.Helper()
	var document struct {
		Paths map[string]map[string]struct {
			OperationID, Description string
			Security                 []any
			Parameters               []struct{ Name string }
			RequestBody              any
		}
	}
	if err := json.Unmarshal([]byte(c.Get("openapi.json").OK().Body), &document); err != nil || len(document.Paths) == 0 {
		t.Fatalf("openapi.json has no paths: %v", err)
	}
	for _, path := range slices.Sorted(maps.Keys(document.Paths)) {
		for _, method := range slices.Sorted(maps.Keys(document.Paths[path])) {
			d := document.Paths[path][method]
			o := operation{name: d.OperationID, method: strings.ToUpper(method), path: path[1:], public: len(d.Security) == 0, takes: d.RequestBody != nil}
			if strings.Count(o.name, ".") > 1 { // One that takes any method is listed for each.
				o.name = strings.TrimSuffix(o.name, "."+method)
			}
			o.route = regexp.MustCompile(`^` + regexp.MustCompile(`\{\w+\}`).ReplaceAllString(o.path, `[^/?]+`) + `(\?|$)`)
			o.keyed = slices.ContainsFunc(d.Parameters, func(p struct{ Name string }) bool { return p.Name == wire.KeyHeader })
			o.forUsers = o.public || strings.Contains(d.Description, "any signed-in user")
			all = append(all, o)
		}
	}
	return all
}

// request is a call of the operation that has the name. Its path may be left out if it has no parameters.
type request struct {
	name, path string
	body       any
}

// isOf reports whether the request is a call of the operation, and fills in its path.
func (r *request) isOf(t *testing.T, o operation) bool {
	t.Helper()
	if r.name != o.name {
		return false
	} else if r.path == "" {
		r.path = o.path
	}
	if strings.Contains(r.path, "{") || !o.route.MatchString(r.path) || o.takes && r.body == nil {
		t.Fatalf("%v needs a path that fits %s, and a body if it takes one. It has %s and %v.", o, o.path, r.path, r.body)
	}
	return true
}

// current is written as the RowVersion that the resource has when a request is sent.
type current struct {
	ws   *Workspace
	path string
}

func (c current) MarshalJSON() ([]byte, error) {
	return Data[map[string]json.RawMessage](c.ws.Get(c.path))["RowVersion"], nil
}

// newOffice starts a host with the workspace that both walks use. Whatever is named veil… is hidden
// from those who are not in finance, as are the closed records.
func newOffice(t *testing.T) *Workspace {
	t.Helper()
	ws := New(t)
	ws.Do(http.MethodPut, "admin/secrets/token", Values{"Value": "mksecret-4471"}).OK()
	ws.Apply(office).OK()
	return ws
}

const officeAccess = `
Access:
  - {Role: staff, Allow: [View, ViewHistory, Create, Update, Archive, Restore, Delete, Merge, Assign, Comment, Tag], Where: record.closed != true}
  - {Role: finance, Allow: [View, ViewHistory, Create, Update, Archive, Restore, Delete, Merge, Assign, Comment, Tag]}`

var office = map[string]string{
	"roles.yaml": `[{Id: staff, Name: Staff}, {Id: finance, Name: Finance}]`,
	"entities/customer.yaml": `
Key: customer
DisplayTemplate: "{name} {veilrating}"
Parent: parent
Fields:
  - {Key: name, Type: String}
  - {Key: closed, Type: Boolean}
  - {Key: parent, Type: Reference, Target: customer}
  - {Key: veilrating, Type: String, ViewRoles: [finance]}
  - {Key: deals, Type: InverseReference, Target: deal, Via: customer}
  - {Key: veilbacked, Type: InverseReference, Target: deal, Via: veilbacker}
Search: [DisplayName]` + officeAccess,
	"entities/deal.yaml": `
Key: deal
DisplayTemplate: "{title} {veilplain} {veilmoney.Amount} {veilnote} {veilcomputed}"
ManualOrder: true
Tags: true
Fields:
  - {Key: title, Type: String}
  - {Key: code, Type: String, Unique: true}
  - {Key: closed, Type: Boolean}
  - {Key: customer, Type: Reference, Target: customer, Hierarchy: [parent]}
  - {Key: team, Type: Responsibility}
  - {Key: veilplain, Type: String, ViewRoles: [finance], Default: mkdefault}
  - {Key: veilmoney, Type: Money, Currency: EUR, Scale: 2, ViewRoles: [finance]}
  - {Key: veilscan, Type: File, ViewRoles: [finance]}
  - {Key: veilnote, Type: Markdown, ViewRoles: [finance]}
  - {Key: veilbacker, Type: Reference, Target: customer, ViewRoles: [finance]}
  - {Key: veilteam, Type: Responsibility, ViewRoles: [finance]}
  - {Key: veilcomputed, Type: String, Computed: "record.veilplain + ' mkcomputed'"}
  - {Key: veilneeded, Type: String, ViewRoles: [finance], RequiredWhen: "record.title == 'needy'"}
  - {Key: veilunique, Type: String, ViewRoles: [finance], Unique: true}
  - {Key: veilpair, Type: String, ViewRoles: [finance]}
  - {Key: veiltable, Type: Table, ViewRoles: [finance], Fields: [{Key: veilrow, Type: String}]}
  - Key: lines
    Type: Table
    Fields:
      - {Key: item, Type: String}
      - {Key: supplier, Type: Reference, Target: customer}
      - {Key: veilcell, Type: String, ViewRoles: [finance], Unique: true, Default: mkdefault}
Search: [title, veilplain, veilnote, lines.veilcell, customer.DisplayName]
Statements: [{Key: veilstatement, Check: "record.veilplain == 'mkplain'"}]
Uniques: [{Fields: [title, veilpair]}]
Changes:
  - {Field: veilunique, Value: record.title, When: "record.title == 'twin'"}
  - {Field: veilpair, Value: record.title, When: "record.title == 'pair'"}
Rules: [{Code: deal.ruled, Check: "record.title != 'ruled'", Field: veilplain, Message: Not so.}]` + officeAccess,
	"boards/sales.yaml":     salesBoard,
	"task-forms/brief.yaml": choreForm,
	"task-definitions.yaml": chores,
	"task-queues.yaml":      choreQueues,
	"main.go":               officeCode,
}

const officeCode = `package main

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strings"

	"github.com/google/uuid"
	"github.com/purlin/purlin/sdk"
	"github.com/purlin/purlin/sdk/actor"
	"workspace/schema"
)
` + officeActions + officeSaga + `
func main() {
	anyone := sdk.AnyAuthenticatedUser()
	sdk.Serve(append(actions(),
		sdk.Command("relay", relay, anyone),
		sdk.Command("get", get, anyone),
		sdk.Command("spill", spill, anyone),
		sdk.Endpoint("peek", http.HandlerFunc(serve), anyone),
		sdk.Command("reveal", reveal, sdk.Permission("office.reveal")),
		sdk.Endpoint("guarded", http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}), sdk.Permission("office.reveal")),
		sdk.Job("idle", func(context.Context, struct{ Text *string }) error { return nil }, sdk.Permission("office.reveal")),
		sdk.Validation("check", schema.DealEntity, check),
		sdk.Saga(errands, sdk.Permission("office.reveal")),
		sdk.Actor(clerks, sdk.Permission("office.reveal")),
	)...)
}

func relay(ctx context.Context, r struct{ Method, Path, Body string }) (answer json.RawMessage, err error) {
	var body any
	if r.Body != "null" {
		body = json.RawMessage(r.Body)
	}
	err = sdk.Call(ctx, r.Method, r.Path, body, &answer)
	return answer, err
}

// The generated struct has the hidden fields' keys, so get answers with their values alone.
func get(ctx context.Context, r struct{ Deal uuid.UUID }) ([]any, error) {
	d, err := schema.DealEntity.Get(ctx, r.Deal)
	return []any{d.DisplayName, d.Veilplain, d.Veilmoney, d.Veilbacker, d.Veilteam, d.Veilcomputed, len(d.Veiltable)}, err
}

func serve(w http.ResponseWriter, r *http.Request) {
	d, _ := schema.DealEntity.Get(r.Context(), uuid.MustParse(strings.TrimPrefix(r.URL.Path, "/")+r.URL.RawQuery))
	w.Header().Set("X-Deal", d.DisplayName)
}

func reveal(ctx context.Context, _ struct{}) (string, error) { return sdk.Secret(ctx, "token") }

func spill(ctx context.Context, r struct{ How string }) (bool, error) {
	secret, _ := sdk.Secret(ctx, "token")
	switch r.How {
	case "refuse":
		return false, sdk.Reject(secret, "office.spilt", secret)
	case "panic":
		panic(secret)
	}
	return false, errors.New(secret)
}

func check(_ context.Context, save *sdk.Save[schema.Deal]) error {
	switch title := save.New.Title; {
	case title == nil:
	case *title == "cell":
		return sdk.Reject("lines[0].veilcell", "deal.hooked", "Not so.")
	case *title == "part":
		return sdk.Reject("veilmoney.Amount", "deal.hooked", "Not so.")
	case *title == "fail":
		return errors.New(*save.New.Veilplain)
	}
	return nil
}
`
