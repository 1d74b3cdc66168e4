package workspace_test

import (
	"net/http"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk/wire/workspacewire"
)

var needy = files{
	"settings.yaml": "Requires: {Secrets: [Mail.Token, sms.token, old.token], Users: [robot, team], Groups: [team]}",
	"main.go": `package main

import (
	"context"

	"github.com/purlin/purlin/sdk"
	"workspace/partner"
)

func Secret(context.Context, string) {}

func run(ctx context.Context, key string) (string, error) {
	// sdk.Secret(ctx, "in.a.comment")
	Secret(ctx, "not.the.sdk")
	partner.Greet(ctx)
	sdk.Secret(ctx, key)
	sdk.Secret(ctx, "prefix."+key)
	sdk.Variable(ctx, "mail.url")
	return sdk.Secret(sdk.AsSystem(ctx), "mail.token")
}

func main() { sdk.Serve() }
`,
	"partner/call.go": "package partner\nimport (\"context\"; p \"github.com/purlin/purlin/sdk\")\nfunc Greet(ctx context.Context) { p.Secret(ctx, `partner.key`) }\n",
	"partner/dot.go":  "package partner\nimport . \"github.com/purlin/purlin/sdk\"\nfunc _() { Variable(nil, \"partner.url\"); Secret(nil, \"partner key\") }\n",
}

func TestPlanNamesWhatIsMissing(t *testing.T) {
	t.Parallel()
	ws := New(t)
	Equal(t, []string{
		"variable mail.url", "variable partner.url",
		"secret mail.token", "secret old.token", "secret partner key (no valid key)", "secret partner.key", "secret sms.token",
		"user robot", "user team", "group team",
	}, Data[workspacewire.Plan](ws.Apply(needy)).Missing)

	for _, path := range []string{"variables/mail.url", "secrets/MAIL.token", "secrets/partner.key", "secrets/sms.token", "secrets/old.token"} {
		ws.Do(http.MethodPut, "admin/"+path, Values{"Value": "a value"}).OK()
	}
	ws.Post("admin/secrets/sms.token/disable", nil).OK()
	ws.Post("admin/secrets/old.token/retire", nil).OK()
	ws.User("robot")
	ws.Post("admin/groups", Values{"Id": "team", "Name": "Team"}).OK()
	Equal(t, []string{
		"variable partner.url", "secret old.token (retired)", "secret partner key (no valid key)", "secret sms.token (disabled)", "user team",
	}, plan(ws, needy).Missing)
}
