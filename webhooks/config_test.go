package webhooks_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/sdk"
	"github.com/purlin/purlin/sdk/wire/webhookwire"
	"github.com/purlin/purlin/sdk/wire/workspacewire"
	"github.com/purlin/purlin/workspace"
)

func TestMistakesAreNamed(t *testing.T) {
	t.Parallel()
	s, url := newSender(t), newReceiver(t, nil).URL
	for _, c := range []struct {
		field, says string
		given       Values
	}{
		{"Url", "https://", Values{"Url": ""}},
		{"Url", "https://", Values{"Url": "example.test/in"}},
		{"Url", "https://", Values{"Url": "file:///in"}},
		{"Url", "placeholder is written", Values{"Url": url + "/${token}"}},
		{"Url", "no place for a password", Values{"Url": "https://bot:pass@example.test"}},
		{"Url", "2000 bytes", Values{"Url": url + "/" + strings.Repeat("x", 2000)}},
		{"Headers.Authorization", "no place for a token", Values{"Headers": Values{"Authorization": "Bearer abc"}}},
		{"Headers.Webhook-Id", "itself", Values{"Headers": Values{"Webhook-Id": "1"}}},
		{"Headers.Host", "itself", Values{"Headers": Values{"Host": "inner"}}},
		{"Headers.X Y", "name of a header", Values{"Headers": Values{"X Y": "1"}}},
		{"Headers.x", "twice", Values{"Headers": Values{"X": "1", "x": "2"}}},
		{"Headers.X", "one line", Values{"Headers": Values{"X": "1\r\nY: 2"}}},
		{"Secrets", "1 to 4", Values{"Secrets": []string{}}},
		{"Secrets", "not their values", Values{"Secrets": []string{"whsec_AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA"}}},
		{"UserId", "service user", Values{"UserId": ""}},
		{"Types", "1 to 100", Values{"Types": []string{}}},
		{"Types[1]", "Create", Values{"Types": []string{"record.Create", "record.created"}}},
		{"Types[0]", "is written", Values{"Types": []string{"*"}}},
		{"Context", "no definition", Values{"Context": "items"}},
		{"Attempts", "1 to 100", Values{"Attempts": 101}},
		{"TimeoutSeconds", "1 to 60", Values{"TimeoutSeconds": 61}},
		{"BackoffSeconds", "3600", Values{"BackoffSeconds": -1}},
	} {
		s.put("crm", url, c.given).Fails(422, "webhooks.invalid@"+c.field).Says(c.says)
	}
	s.Post("admin/webhooks/crm/test", nil).Fails(404, "configuration.notFound")
	s.Apply(map[string]string{"webhooks.yaml": "- Key: crm\n  Url: ${variable:crm}\n  Secrets: [signing]\n  UserId: system\n  Types: [record.Created]"}).
		Fails(422, "webhooks.invalid@[0].Types[0]").Says("webhooks.yaml:5:")
}

func TestWebhooksInTheSDK(t *testing.T) {
	t.Parallel()
	r, s := newReceiver(t, nil), newSender(t, allowLoopback)
	s.User("cora", "configurator")
	client, err := sdk.Login(t.Context(), s.URL, "cora", Password)
	Equal(t, nil, err)
	ctx := sdk.WithClient(t.Context(), client)
	want := webhookwire.Webhook{Key: "crm", URL: r.URL, Secrets: []string{"signing"}, UserID: "system", Types: []string{"record"}, Context: "item", Disabled: true}
	put, err := sdk.Webhooks.Put(ctx, want)
	Equal(t, []any{want, nil}, []any{put, err})
	got, err := sdk.Webhooks.Get(ctx, "crm")
	Equal(t, []any{want, nil}, []any{got, err})
	run, err := sdk.Webhooks.Test(ctx, "crm")
	Equal(t, []any{200, "cora", nil}, []any{run.Status, run.Origin.ActorID, err})
	Equal(t, nil, sdk.Webhooks.Delete(ctx, "crm"))
	all, err := sdk.Webhooks.List(ctx)
	Equal(t, []any{0, nil}, []any{len(all), err})
}

func TestFilesRoundTripAndFollowARename(t *testing.T) {
	t.Parallel()
	r, s := newReceiver(t, nil), newSender(t, allowLoopback)
	files := map[string]string{"entities/item.yaml": item, "webhooks.yaml": `
- Key: crm
  Url: ${variable:crm.url}/in
  Secrets: [signing.old, signing]
  UserId: system
  Types: [record.Create]
  Context: item
- Key: erp
  Url: https://${variable:erp.host}/in
  Headers:
    Authorization: Bearer ${secret:erp.token}
  Secrets: [erp.signing, erp.next]
  UserId: erp
  Types: [order]
`}
	plan := Data[workspacewire.Plan](s.Apply(files))
	Equal(t, []string{"set webhook crm", "set webhook erp"}, plan.Changes)
	Equal(t, []string{"variable crm.url", "variable erp.host", "secret erp.signing", "secret erp.token", "user erp"}, plan.Missing)
	Equal(t, []string{}, Data[workspacewire.Plan](s.Apply(files)).Changes)
	s.set("variables/crm.url", r.URL)

	renamed := s.Definition("item")
	renamed.Key = "thing"
	s.Do(http.MethodPut, "admin/entity-definitions/item", renamed).OK()
	s.Post("admin/entity-definitions", Values{"Key": "item", "Fields": []Values{{"Key": "title", "Type": "String"}}}).OK()
	s.Create("item", Values{"title": "of the new item"})
	s.Create("thing", Values{"title": "of the thing"})
	s.settled("crm")
	Equal(t, []string{"of the thing"}, r.titles("/in"))

	exported := Data[workspacewire.Files](s.Get(workspace.ExportPath)).Files
	Equal(t, true, strings.Contains(exported["webhooks.yaml"], "Context: thing"))
	fresh := New(t)
	fresh.Apply(exported).OK()
	Equal(t, s.Get("admin/webhooks").Body, fresh.Get("admin/webhooks").Body)
	Equal(t, []string{}, Data[workspacewire.Plan](s.Apply(exported)).Changes)
}

func TestApplyOfCodeAndWebhooksNeitherLosesNorReplays(t *testing.T) {
	t.Parallel()
	r, s := newReceiver(t, nil), newSender(t, allowLoopback)
	apply := func(option, settings string, keys ...string) {
		t.Helper()
		files := map[string]string{"entities/item.yaml": item, "functions.yaml": settings, "main.go": `package main
			import ("context"; "workspace/schema"; "github.com/purlin/purlin/sdk")
			func main() { sdk.Serve(sdk.Trigger("watch", schema.ItemEntity, func(context.Context, *sdk.Change[schema.Item]) error { return nil }, ` + option + `)) }`}
		for _, key := range keys {
			files["webhooks.yaml"] += fmt.Sprintf("- {Key: %s, Url: '%s/%[1]s', Secrets: [signing], UserId: system, Types: [record]}\n", key, r.URL)
		}
		s.Apply(files).OK()
	}
	triggered := func() int { return s.DB.Int(`SELECT count(*) FROM purlin.jobs WHERE kind = 'Trigger'`) }
	s.Create("item", Values{"title": "first"})
	apply("", "[]", "stays", "goes")
	s.Create("item", Values{"title": "sent"})
	s.settled("stays")
	s.settled("goes")

	// The host falls behind, and stays so over an apply that on its way has the trigger disabled.
	s.DB.Run(`CREATE FUNCTION public.refuse() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE ''behind''; END'`)
	s.DB.Run(`CREATE TRIGGER behind BEFORE INSERT ON purlin.jobs FOR EACH ROW EXECUTE FUNCTION public.refuse()`)
	s.Create("item", Values{"title": "pending"})
	apply("sdk.DisabledByDefault()", "[{Id: watch, Enabled: true}]", "stays", "comes")
	s.Create("item", Values{"title": "last"})
	s.DB.Run(`DROP TRIGGER behind ON purlin.jobs`)
	s.settled("stays")
	s.settled("comes")
	Equal(t, []string{"last", "pending", "sent"}, sorted(r.titles("/stays")))
	Equal(t, []any{[]string{"last"}, []string{"sent"}, 3}, []any{r.titles("/comes"), r.titles("/goes"), triggered()})

	// Under load, a new webhook gets everything from some record on.
	var made atomic.Int64
	var stop atomic.Bool
	writer := Later(func() (last *Answer) {
		for last == nil || last.Status == http.StatusOK && !stop.Load() {
			last = s.TryCreate("item", Values{"title": fmt.Sprintf("n%06d", made.Add(1))})
		}
		return last
	})
	apply("", "[]", "stays", "goes")
	switched := made.Load()
	pgtest.Eventually(t, "more records", func() bool { return made.Load() > switched+3 })
	stop.Store(true)
	writer().OK()
	s.caughtUp("stays")
	pgtest.Eventually(t, "the deliveries", func() bool { return s.DB.Int(`SELECT count(*) FROM purlin.jobs WHERE finished_at IS NULL`) == 0 })
	all, late := sorted(r.titles("/stays")), sorted(r.titles("/goes"))
	Equal(t, []int{int(made.Load()) + 3, len(all), len(all)}, []int{len(all), len(slices.Compact(slices.Clone(all))), triggered()})
	Equal(t, all[len(all)-len(late)-1:len(all)-2], late[:len(late)-1]) // "pending" and "sent" come after the numbers.
	if len(late) < 4 {
		t.Errorf("the new webhook got only %v", late)
	}
}
