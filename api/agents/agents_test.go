package agents_test

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

type bearer string

func (b bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+string(b))
	return http.DefaultTransport.RoundTrip(r)
}

// agent is the protocol's official client.
type agent struct {
	*mcp.ClientSession
	t *testing.T
}

func connect(t *testing.T, c *Client) agent {
	transport := &mcp.StreamableClientTransport{Endpoint: c.URL + "/api/workspace/mcp", HTTPClient: &http.Client{Transport: bearer(c.Token)}}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close(); http.DefaultClient.CloseIdleConnections() })
	return agent{session, t}
}

// use returns a tool's Data, or else its first error's code.
func (a agent) use(tool string, arguments Values) string {
	a.t.Helper()
	result, err := a.CallTool(a.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		a.t.Fatal(err)
	}
	var answer Answer
	Equal(a.t, nil, json.Unmarshal([]byte(result.Content[0].(*mcp.TextContent).Text), &answer.Envelope))
	if Equal(a.t, !answer.Success, result.IsError); result.IsError {
		return answer.Errors[0].Code
	}
	return string(answer.Data)
}

func (a agent) gets(want, tool string, arguments Values) string {
	a.t.Helper()
	got := a.use(tool, arguments)
	if !strings.Contains(got, want) {
		a.t.Fatalf("%s: got %.600s, want %s", tool, got, want)
	}
	return got
}

func (a agent) tools() (names []string) {
	for tool, err := range a.Tools(a.t.Context(), nil) {
		Equal(a.t, nil, err)
		names = append(names, tool.Name)
	}
	return names
}

var files = map[string]string{
	"entities/deal.yaml": `{Key: deal, Fields: [{Key: amount, Type: Decimal, Scale: 4}, {Key: margin, Type: Integer, ViewRoles: [admin]}],
  Access: [{Role: everyone, Allow: [View, Create, Update, Archive, ViewHistory], Where: "record.CreatedBy == user.Id"}]}`,
	"main.go": `package main
import ("context"; "github.com/purlin/purlin/sdk")
func greet(_ context.Context, a struct{ Name string }) (string, error) { return "Hello " + a.Name, nil }
func main() { sdk.Serve(sdk.Command("greet", greet, sdk.AnyAuthenticatedUser()), sdk.Command("guarded", greet, sdk.Permission("deal.guard"))) }`,
}

func TestAnAgentBuildsAWorkspaceAndAnotherWorksInIt(t *testing.T) {
	t.Parallel()
	ws := New(t)
	builder := connect(t, ws.Client)
	builder.gets("create definition deal", "plan_workspace", Values{"Body": Values{"Files": files}})
	builder.gets("deploy code", "apply_workspace", Values{"Body": Values{"Files": files}})
	builder.gets("func greet", "export_workspace", nil)
	hidden := ws.Create("deal", Values{"margin": 7})

	user := ws.User("ann")
	ann := connect(t, user)
	Equal(t, []any{14, 10, false}, []any{len(builder.tools()), len(ann.tools()), slices.Contains(ann.tools(), "apply_workspace")})
	ann.gets(`"Key":"deal"`, "list_record_types", nil)
	Equal(t, false, strings.Contains(ann.gets("amount", "describe_record_type", Values{"key": "deal"}), "margin"))
	Equal(t, false, strings.Contains(ann.gets(`"greet"`, "list_commands", nil), "guarded"))
	ann.gets("Hello Ann", "call_command", Values{"key": "greet", "Body": Values{"Name": "Ann"}})

	create := Values{"key": "deal", "OperationKey": "once", "Body": Values{"Values": Values{"amount": json.Number("987654321098765432.1098")}}}
	Equal(t, ann.gets(`"987654321098765432.1098"`, "create_record", create), ann.use("create_record", create))
	own := user.Query("deal", nil).Items[0]
	ann.gets(`"1.0000"`, "update_record", Values{"key": "deal", "id": own.ID, "Body": Values{"RowVersion": own.RowVersion, "Values": Values{"amount": "1"}}})
	ann.gets(`"TotalCount":1`, "query_records", Values{"key": "deal", "Body": Values{"Count": true}})
	ann.gets(`"RowVersion"`, "find_operations", Values{"Words": "records.archive"})
	ann.gets(`"ArchivedAt":"`, "call_operation", Values{"Name": "records.archive", "Arguments": Values{"key": "deal", "id": own.ID, "Body": Values{"RowVersion": "2", "Reason": "Lost"}}})
	ann.gets(`"NextCursor":"`, "call_operation", Values{"Name": "records.changes", "Arguments": Values{"key": "deal", "id": own.ID, "Limit": 1}})

	for want, got := range map[string]string{
		"instances.notFound":    ann.use("get_record", Values{"key": "deal", "id": hidden.ID}),
		"security.forbidden":    ann.use("call_operation", Values{"Name": "workspace.export"}),
		"route.notFound":        ann.use("call_operation", Values{"Name": "auth.login"}),
		"request.unknownMember": ann.use("call_command", Values{"key": "greet", "Name": "Ann"}),
		"request.malformed":     ann.use("get_record", Values{"key": "deal"}),
	} {
		Equal(t, want, got)
	}
	user.Post("auth/logout", nil).OK()
	user.Post("mcp", "{}").Fails(401, "auth.invalidToken")
	ws.WithToken("").Post("mcp", "{}").Fails(401, "auth.required")
}
