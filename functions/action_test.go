package functions_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/google/uuid"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/sdk/wire/functionwire"
	"github.com/purlin/purlin/sdk/wire/jobwire"
)

func offeredAt(c *Client, path string) string {
	var keys []string
	for _, action := range Data[wire.Page[functionwire.OfferedAction]](c.Get(path)).Items {
		keys = append(keys, action.Key)
	}
	return strings.Join(keys, " ")
}

func resultOf(a *Answer) sdk.ActionResult { return Data[sdk.ActionResult](a) }

func createInvoices(ws *Workspace, n int, values Values) (ids []uuid.UUID) {
	for _, item := range Data[entitywire.BulkResult](ws.Post(invoices+"/bulk-create", Values{"Items": slices.Repeat([]Values{{"Values": values}}, n)})).Items {
		ids = append(ids, item.ID)
	}
	return ids
}

func TestActions(t *testing.T) {
	t.Parallel()
	ws := newLedger(t)
	clerk, reader, nobody := ws.User("clerk", "clerk"), ws.User("reader", "finance"), ws.User("nobody")
	hidden, archived := ws.Create("invoice", Values{"secret": true}), ws.Archive(ws.Create("invoice", Values{"title": "Old"}))
	count := func(filter string) int64 {
		return *ws.Query("invoice", Values{"Filter": filter, "Count": true, "Limit": 1}).TotalCount
	}

	t.Run("lists", func(t *testing.T) {
		open, posted := ws.Create("invoice", nil), ws.Create("invoice", Values{"posted": true})
		enable(t, ws, "frozen", nil)
		Equal(t, []string{"draft echo", "echo"}, []string{offeredAt(clerk, "actions"), offeredAt(nobody, "actions")})
		Equal(t, []string{"post peek list bump", "peek list bump", ""},
			[]string{offeredAt(clerk, "entity/invoice/actions"), offeredAt(reader, "entity/invoice/actions"), offeredAt(clerk, "entity/account/actions")})
		Equal(t, []string{"post peek list", "peek", "peek"},
			[]string{offeredAt(clerk, open.Path()+"/actions"), offeredAt(clerk, posted.Path()+"/actions"), offeredAt(clerk, archived.Path()+"/actions")})
		nobody.Get("entity/invoice/actions").Fails(403, "security.forbidden")
		clerk.Get(hidden.Path()+"/actions").Fails(404, "instances.notFound")
		clerk.Get(invoices+"/nonsense/actions").Fails(404, "instances.notFound")

		ws.Do(http.MethodPut, "admin/functions/draft", Values{"Enabled": false}).OK()
		Equal(t, "echo", offeredAt(clerk, "actions"))
		clerk.Post("actions/draft", nil).Fails(409, "functions.disabled")
		ws.Do(http.MethodDelete, "admin/functions/draft", nil).OK()
	})

	t.Run("a global action, its result and its run", func(t *testing.T) {
		result := resultOf(clerk.Post("actions/draft", nil))
		Equal(t, []string{"Drafted Draft", "invoice"}, []string{result.Message, result.Open.Entity})
		clerk.Get(invoices + "/" + result.Open.ID.String()).OK()
		run := Data[wire.Page[jobwire.Run]](ws.Get("admin/runs?Kind=Action")).Items[0]
		Equal(t, []string{"draft", "clerk"}, []string{run.Name, run.Origin.ActorID})
		Equal(t, sdk.ActionResult{Message: "Drafted Draft"}, resultOf(clerk.Post("actions/draft", Values{"Input": Values{"Secret": true}})))
		reader.Post("actions/draft", nil).Fails(403, "security.forbidden")
		clerk.Post("commands/draft", nil).Fails(404, "functions.notFound")
		clerk.Post("actions/remind", nil).Fails(404, "functions.notFound")
	})

	t.Run("input", func(t *testing.T) {
		echo := func(input Values) *Answer { return clerk.Post("actions/echo", Values{"Input": input}) }
		Equal(t, sdk.ActionResult{Message: `{"Lines":[{"Qty":9007199254740993},{"Qty":1,"Next":{"Qty":1}}],"Mode":"fast"}`},
			resultOf(echo(Values{"Lines": []Values{{"Qty": 9007199254740993}, {"Next": Values{}}}})))
		echo(Values{"Mode": "odd", "Lines": []Values{{"Qty": 0}}}).Fails(422, "functions.arguments.invalid@Input.Lines[0].Qty", "functions.arguments.invalid@Input.Mode")
		echo(Values{"Lines": []Values{{"Qty": 0}}}).Says("it must be at least 1.")
		Equal(t, 400, echo(Values{"Other": 1}).Status)
		clerk.Post("actions/echo", Values{"Input": 3}).Fails(422, "functions.arguments.invalid@Input")

		seen, secret := ws.Create("account", nil), ws.Create("account", Values{"secret": true})
		naming := func(id uuid.UUID) Values {
			return Values{"Lines": []Values{{"Next": Values{"Accounts": []any{seen.ID, id}}}}}
		}
		echo(naming(seen.ID)).OK()
		Equal(t, echo(naming(uuid.New())).Body, echo(naming(secret.ID)).Fails(422, "field.reference.notFound@Input.Lines[0].Next.Accounts[1]").Body)
		Equal(t, 422, nobody.Post("actions/echo", Values{"Input": naming(seen.ID)}).Status)
	})

	t.Run("on a record", func(t *testing.T) {
		invoice := ws.Create("invoice", Values{"title": "One", "margin": 12})
		on := func(c *Client, key string, r Record) *Answer { return c.Post("actions/"+key, Values{"Id": r.ID}) }
		Equal(t, []string{"One null", "One 12", "Old null"},
			[]string{resultOf(on(clerk, "peek", invoice)).Message, resultOf(on(reader, "peek", invoice)).Message, resultOf(on(clerk, "peek", archived)).Message})
		absent := clerk.Post("actions/peek", Values{"Id": uuid.New()}).Fails(404, "instances.notFound").Body
		Equal(t, []string{absent, absent}, []string{on(clerk, "peek", hidden).Body, on(nobody, "peek", invoice).Body})
		on(clerk, "post", archived).Fails(409, "instances.archived")
		Equal(t, "security.concurrency.staleRowVersion", clerk.Post("actions/post", Values{"Id": invoice.ID, "RowVersion": "7"}).Errors[0].Code)
		clerk.Post("actions/post", Values{"Id": invoice.ID, "RowVersion": "1"}).OK()
		Equal(t, "clerk", ws.Read(invoice).UpdatedBy)
	})

	t.Run("the target must suit the scope", func(*testing.T) {
		one := []any{hidden.ID}
		for key, requests := range map[string][]Values{
			"echo": {{"Id": hidden.ID}, {"Query": Values{}}, {"RowVersion": "1"}},
			"peek": {{}, {"Ids": one}, {"Id": hidden.ID, "Ids": one}},
			"list": {{}, {"Ids": []any{}}, {"Ids": []any{hidden.ID, hidden.ID}}},
			"bump": {{}, {"Ids": one}},
		} {
			for _, request := range requests {
				ws.Post("actions/"+key, request).Fails(400, "actions.target.invalid")
			}
		}
	})

	t.Run("a retry finishes, although its first attempt made an invariant deny it", func(t *testing.T) {
		invoice := ws.Create("invoice", nil)
		enable(t, ws, "frozen", nil)
		request := Values{"Id": invoice.ID, "RowVersion": "1", "Input": Values{"Once": once(t)[1:]}}
		clerk.Key("post").Post("actions/post", request).Fails(422, "functions.failed")
		clerk.Key("post").Post("actions/post", request).OK()
		again := clerk.Key("post").Post("actions/post", request)
		Equal(t, []any{true, "Posted", "1"}, []any{again.Replayed(), resultOf(again).Message, ws.Read(invoice).Text("count")})
		denied := clerk.Key("other").Post("actions/post", Values{"Id": invoice.ID}).Fails(422, "ledger.posted")
		Equal(t, Values{"Operation": "function.post", "Invariant": "frozen"}, denied.Errors[0].Metadata)
	})

	t.Run("on a selection", func(t *testing.T) {
		a, b := ws.Create("invoice", Values{"title": "A"}), ws.Create("invoice", Values{"title": "B", "posted": true})
		list := func(ids ...uuid.UUID) *Answer { return clerk.Post("actions/list", Values{"Ids": ids}) }
		Equal(t, "B A", resultOf(list(b.ID, a.ID)).Message)
		list(a.ID, hidden.ID, archived.ID).Fails(404, "instances.notFound@Ids[1]", "instances.archived@Ids[2]")
		enable(t, ws, "frozen", nil)
		list(a.ID, b.ID).Fails(422, "ledger.posted@Ids[1]")
		most := createInvoices(ws, 1000, Values{"title": "x"})
		Equal(t, 1000, strings.Count(resultOf(list(most...)).Message, "x"))
		list(append(most, a.ID)...).Fails(400, "actions.target.invalid")
	})

	t.Run("on a collection", func(t *testing.T) {
		createInvoices(ws, 700, Values{"title": "many"})
		createInvoices(ws, 600, Values{"title": "many", "posted": true})
		createInvoices(ws, 3, Values{"title": "many", "secret": true})
		enable(t, ws, "frozen", nil)
		request := Values{"Query": Values{"Filter": "record.title == params.title", "Params": Values{"title": "many"}}, "Input": Values{"Once": once(t)[1:]}}
		clerk.Key("bump").Post("actions/bump", request).Fails(422, "functions.failed")
		Equal(t, sdk.ActionResult{Message: "700 of 1300", Skipped: 600}, resultOf(clerk.Key("bump").Post("actions/bump", request)))
		Equal(t, []int64{700, 605}, []int64{count("record.title == 'many' && record.count == 1"), count("record.title == 'many' && record.count == 0")})

		bump := func(c *Client, query Values) *Answer { return c.Post("actions/bump", Values{"Query": query}) }
		Equal(t, "0 of 0", resultOf(bump(clerk, Values{"Filter": "record.title == 'none'"})).Message)
		bump(clerk, Values{"Filter": "record.margin > 0"}).Fails(400, "query.filter.invalid@Query.Filter")
		bump(clerk, Values{"Archived": "Only"}).Fails(400, "actions.target.invalid@Query.Archived")
		bump(nobody, Values{}).Fails(403, "security.forbidden")
		ws.Create("invoice", Values{"title": "undeclared"})
		enable(t, ws, "faulty", nil)
		bump(clerk, Values{"Filter": "record.title == 'undeclared'"}).Fails(422, "functions.failed")
	})

	t.Run("through the SDK", func(t *testing.T) {
		ctx := sdk.WithClient(t.Context(), &sdk.Client{URL: ws.URL, Token: clerk.Token})
		handle := sdk.NewEntity[struct {
			ID         uuid.UUID
			RowVersion string
		}]("invoice")
		drafted, err := sdk.Actions.Launch(ctx, "draft", sdk.Target{}, Values{"Title": "Mine"})
		Equal(t, nil, err)
		bumped, err := sdk.Actions.Launch(ctx, "bump", sdk.Target{Query: &sdk.Query{Filter: "record.Id == params.id", Params: Values{"id": drafted.Open.ID}}}, nil)
		Equal(t, "1 of 1 <nil>", fmt.Sprint(bumped.Message, " ", err))
		global, _ := sdk.Actions.Global(ctx)
		all, _ := sdk.Actions.Of(ctx, handle)
		some, _ := sdk.Actions.For(ctx, handle, drafted.Open.ID)
		Equal(t, []any{"Draft an invoice", 4, 3}, []any{global[0].Name, len(all), len(some)})
	})

	t.Run("callers use today's keys, and the build its own", func(t *testing.T) {
		ws.Create("invoice", Values{"title": "renamed"})
		for _, key := range []string{"invoice", "account"} {
			definition := ws.Definition(key)
			definition.Key, definition.Fields[0].Key = "new_"+key, "label"
			ws.Do(http.MethodPut, "admin/entity-definitions/"+key, definition).OK()
		}
		Equal(t, "1 of 1", resultOf(clerk.Post("actions/bump", Values{"Query": Values{"Filter": "record.label == 'renamed'"}})).Message)
		Equal(t, []string{"1", "0"}, ws.Column("new_invoice", "count", Values{"Filter": "record.label == 'renamed'"}))
		Equal(t, "new_invoice", resultOf(clerk.Post("actions/draft", nil)).Open.Entity)
		Equal(t, "post peek list bump", offeredAt(clerk, "entity/new_invoice/actions"))
		Equal(t, true, strings.Contains(clerk.Get("actions").Body, `"x-reference":"new_account"`))
	})
}

func TestHelpdeskActionsAndInvariant(t *testing.T) {
	t.Parallel()
	ws := New(t)
	ws.Apply(Files(t, "../examples/helpdesk", map[string]string{"invariants.yaml": "- {Id: ticket.settled, Enabled: true, Parameters: {Days: 14}}"})).OK()
	ann := ws.User("ann")
	ticket := ann.Create("ticket", Values{"title": "Printer"})
	ticket = ann.Update(ticket, Values{"status": "closed", "closed_at": "2020-01-01T00:00:00Z"})
	ann.TryUpdate(ticket, Values{"status": "open"}).Fails(422, "ticket.settled").Says("closed for 14 days")
	Equal(t, "Opened T-2.", resultOf(ann.Post("actions/ticket.followUp", Values{"Id": ticket.ID, "Input": Values{"Note": "Order toner"}})).Message)
	Equal(t, sdk.ActionResult{Message: "Postponed: 1. Refused: 0.", Skipped: 1},
		resultOf(ann.Post("actions/ticket.postpone", Values{"Query": Values{}, "Input": Values{"Until": "2030-01-01"}})))
}
