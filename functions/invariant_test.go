package functions_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/google/uuid"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/sdk"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/sdk/wire/functionwire"
	"github.com/purlin/purlin/sdk/wire/workspacewire"
)

const (
	ledger   = "testdata/ledger"
	invoices = "entity/invoice/instances"
)

func newLedger(t *testing.T) *Workspace {
	t.Helper()
	ws := New(t)
	ws.Apply(Files(t, ledger, nil)).OK()
	return ws
}

func setInvariant(c *Client, id string, setting Values) *Answer {
	return c.Do(http.MethodPut, "admin/invariants/"+id, setting)
}

// enable lasts until the test ends.
func enable(t *testing.T, ws *Workspace, id string, parameters Values) {
	t.Helper()
	setInvariant(ws.Client, id, Values{"Enabled": true, "Parameters": parameters}).OK()
	t.Cleanup(func() { setInvariant(ws.Client, id, Values{"Enabled": false}).OK() })
}

func itemOf(r Record, values Values) Values {
	return Values{"Id": r.ID, "RowVersion": r.RowVersion, "Values": values}
}

// outcomes gives, for each item of a bulk write, its outcome or the code of its refusal.
func outcomes(a *Answer) (all []string) {
	for _, item := range Data[entitywire.BulkResult](a).Items {
		if all = append(all, string(item.Outcome)); item.Outcome == entitywire.Refused {
			all[len(all)-1] = item.Errors[0].Code
		}
	}
	return all
}

func mergeInto(c *Client, target, source Record) *Answer {
	return c.Post("entity/"+target.Entity+"/instances/merge", Values{"Target": itemOf(target, nil), "Sources": []Values{itemOf(source, nil)}, "Reason": "A test"})
}

func actionsOn(c *Client, r Record) string {
	return fmt.Sprint(Data[entitywire.Record](c.Get(r.Path() + "?WithActions=true")).Actions)
}

func TestInvariants(t *testing.T) {
	t.Parallel()
	ws := newLedger(t)
	clerk, auditor := ws.User("clerk", "clerk"), ws.User("auditor", "clerk", "finance")
	posted := func() Record { return ws.Create("invoice", Values{"posted": true}) }
	change := Values{"title": "Changed"}

	t.Run("inert until enabled, and then on every host", func(t *testing.T) {
		other := ws.Another()
		invoice := other.Update(posted(), change)
		enable(t, ws, "frozen", nil)
		a := other.TryUpdate(invoice, change).Fails(422, "ledger.posted").Says("The invoice is posted.")
		Equal(t, Values{"Operation": "record.Update", "Invariant": "frozen"}, a.Errors[0].Metadata)
		ws.Do(http.MethodDelete, "admin/invariants/frozen", nil).OK()
		other.TryUpdate(invoice, change).OK()
	})

	t.Run("every route to a stored record", func(t *testing.T) {
		archived, account := ws.Archive(posted()), ws.Create("account", nil)
		invoice, open := ws.Create("invoice", Values{"posted": true, "code": "P1", "account": account.ID}), ws.Create("invoice", nil)
		enable(t, ws, "frozen", nil)
		for operation, a := range map[string]*Answer{
			"record.Update by patch":     ws.TryUpdate(invoice, Values{"posted": false}),
			"record.Update by move":      ws.Post(invoice.Path()+"/move", Values{"RowVersion": invoice.RowVersion}),
			"record.Update by composite": ws.Composite(UpdateStep(open, change), UpdateStep(invoice, change)),
			"record.Update as system":    clerk.Post("commands/force", invoice.ID),
			"record.Update as referrer":  mergeInto(ws.Client, ws.Create("account", nil), account),
			"record.Merge as target":     mergeInto(ws.Client, invoice, open),
			"record.Merge as source":     mergeInto(ws.Client, open, invoice),
			"record.Archive":             ws.TryArchive(invoice),
			"record.Restore":             ws.TryRestore(archived),
			"record.Delete":              ws.TryDelete(archived),
			"record.Assign": ws.Do(http.MethodPut, invoice.Path()+"/responsibilities/team",
				Values{"RowVersion": "0", "Subjects": []Values{{"UserId": "clerk"}}, "Reason": "A test"}),
			"record.Assign on create": ws.TryCreate("invoice", Values{"posted": true, "team": []Values{{"UserId": "clerk"}}}),
			"function.remind":         clerk.Post("commands/remind", invoice.ID),
		} {
			if a.Status != 422 || a.Errors[0].Code != "ledger.posted" || a.Errors[0].Metadata["Operation"] != strings.Fields(operation)[0] {
				t.Errorf("%s: %d %s", operation, a.Status, a.Body)
			}
		}
		Equal(t, []string{"1", "1"}, []string{ws.Read(invoice).RowVersion, ws.Read(open).RowVersion})
		Equal(t, "ledger.posted", Data[entitywire.DryRun](ws.Post(invoices+"/validate", itemOf(invoice, change))).Errors[0].Code)
		Equal(t, []string{"ledger.posted", "Updated"}, outcomes(ws.Post(invoices+"/bulk-update", Values{"Items": []Values{itemOf(invoice, change), itemOf(open, change)}})))
		upsert := func(values Values) []string {
			return outcomes(ws.Post(invoices+"/bulk-upsert", Values{"MatchOn": "code", "Items": []Values{{"Values": values}}}))
		}
		Equal(t, []string{"ledger.posted"}, upsert(Values{"code": "P1", "title": "Changed"}))
		Equal(t, []string{"Unchanged"}, upsert(Values{"code": "P1"}))
		past := func(archived bool) Values {
			return Values{"Versions": []Values{{"At": "2020-01-01T00:00:00Z", "Values": Values{"posted": true}}, {"At": "2020-01-02T00:00:00Z", "Archived": archived}}}
		}
		Equal(t, []string{"Created", "ledger.posted"}, outcomes(ws.Post(invoices+"/import-history", Values{"Items": []Values{past(false), past(true)}})))
		clerk.Post("commands/remind", open.ID).OK()
		ws.Composite(Values{"StepId": "a", "Kind": "Assert", "Entity": "invoice", "Id": invoice.ID, "RowVersion": "1"}).OK()
	})

	t.Run("every route to a new record", func(t *testing.T) {
		bad := Values{"account": ws.Create("account", Values{"blocked": true}).ID, "code": "B1"}
		enable(t, ws, "unblocked", nil)
		ws.TryCreate("invoice", bad).Fails(422, "ledger.blocked")
		ws.Composite(CreateStep("invoice", bad)).Fails(422, "ledger.blocked@Steps[0]")
		clerk.Post("actions/draft", Values{"Input": Values{"Account": bad["account"]}}).Fails(422, "ledger.blocked")
		Equal(t, []string{"ledger.blocked", "Created"}, outcomes(ws.Post(invoices+"/bulk-create", Values{"Items": []Values{{"Values": bad}, {"Values": Values{}}}})))
		Equal(t, []string{"ledger.blocked"}, outcomes(ws.Post(invoices+"/bulk-upsert", Values{"MatchOn": "code", "Items": []Values{{"Values": bad}}})))
		Equal(t, []string{"ledger.blocked"}, outcomes(ws.Post(invoices+"/import-history",
			Values{"Items": []Values{{"Versions": []Values{{"At": "2020-01-01T00:00:00Z", "Values": bad}}}}})))
		id := uuid.New() // A step sees the one before it.
		first := CreateStep("account", Values{"blocked": true})
		first["Id"] = id
		ws.Composite(first, CreateStep("invoice", Values{"account": id})).Fails(422, "ledger.blocked@Steps[1]")
	})

	t.Run("access comes first, and every invariant has its say", func(t *testing.T) {
		hidden := ws.Create("invoice", Values{"posted": true, "secret": true})
		both := ws.Create("invoice", Values{"posted": true, "account": ws.Create("account", Values{"blocked": true}).ID})
		enable(t, ws, "frozen", nil)
		enable(t, ws, "unblocked", nil)
		clerk.TryUpdate(hidden, change).Fails(404, "instances.notFound")
		clerk.Post("commands/remind", hidden.ID).Fails(404, "instances.notFound")
		clerk.TryUpdate(both, change).Fails(422, "ledger.posted", "ledger.blocked")
	})

	t.Run("what is offered", func(t *testing.T) {
		invoice, open := posted(), ws.Create("invoice", nil)
		blocked := ws.Create("invoice", Values{"account": ws.Create("account", Values{"blocked": true}).ID})
		const all = "[View Update Archive Merge Comment Assign]"
		Equal(t, all, actionsOn(clerk, invoice))
		enable(t, ws, "frozen", Values{"Exempt": "finance"})
		enable(t, ws, "unblocked", nil)
		Equal(t, []string{"[View Comment]", all, all}, []string{actionsOn(clerk, invoice), actionsOn(clerk, open), actionsOn(auditor, invoice)})
		page := clerk.Query("invoice", Values{"WithActions": true, "Sort": []string{"-Number"}, "Limit": 3, "Select": []string{"title"}})
		Equal(t, "[View Archive Merge Comment Assign] "+all+" [View Comment]", fmt.Sprint(page.Items[0].Actions, page.Items[1].Actions, page.Items[2].Actions))
		saved := clerk.Do(http.MethodPatch, open.Path(), Values{"RowVersion": "1", "Values": Values{"posted": true}, "WithActions": true})
		Equal(t, "[View Comment]", fmt.Sprint(Data[entitywire.Record](saved).Actions))

		verdict := Data[entitywire.Explanation](ws.Get(blocked.Path() + "/access?UserId=clerk&Action=Update")).Actions[0]
		Equal(t, []any{false, "The invariant unblocked denies it: The account is blocked.", "ledger.blocked"}, []any{verdict.Allowed, verdict.Reason, verdict.Denials[0].Code})
		Equal(t, true, Data[entitywire.Explanation](ws.Get(invoice.Path() + "/access?UserId=auditor&Action=Update")).Actions[0].Allowed)
		auditor.TryUpdate(invoice, change).OK()
	})

	t.Run("asking", func(t *testing.T) {
		ids := []uuid.UUID{posted().ID, ws.Create("invoice", nil).ID, ws.Create("invoice", Values{"secret": true}).ID, uuid.New()}
		enable(t, ws, "frozen", nil)
		ask := func(c *Client, operation string) *Answer {
			return c.Post(invoices+"/guard", Values{"Operation": operation, "Ids": ids})
		}
		statuses := func(a *Answer) (all []int) {
			for _, denied := range Data[functionwire.GuardResult](a).Denied {
				all = append(all, denied.Status)
			}
			return all
		}
		Equal(t, []int{422, 404, 404}, statuses(ask(clerk, "record.Archive")))
		Equal(t, []int{404, 404}, statuses(ask(clerk, "record.Comment")))
		Equal(t, []int{403, 403, 404, 404}, statuses(ask(clerk, "record.Tag")))
		ask(ws.User("reader", "finance"), "function.post").Fails(403, "security.forbidden")
		for _, operation := range []string{"function.pots", "function.frozen", "record.Create", "record.*", "Update", ""} {
			ask(clerk, operation).Fails(400, "invariants.operation.invalid@Operation")
		}
		ids = slices.Repeat(ids, 251)
		ask(clerk, "record.Update").Fails(400, "invariants.operation.invalid@Ids")
	})

	t.Run("one that fails refuses, and tells nothing", func(t *testing.T) {
		enable(t, ws, "faulty", nil)
		for title, failure := range map[string]string{
			"write": "functions.failed", "read": "functions.failed", "reject": "functions.failed", "undeclared": "functions.failed",
			"panic": "functions.panicked", "exit": "functions.crashed",
		} {
			invoice := ws.Create("invoice", Values{"title": title, "margin": 4711})
			a := clerk.TryUpdate(invoice, change)
			Equal(t, []any{failure, "faulty", false}, []any{a.Errors[0].Code, a.Errors[0].Metadata["Invariant"], strings.Contains(a.Body, "is 4711")})
			Equal(t, "[View Archive Merge Comment Assign]", actionsOn(clerk, invoice))
			if title == "read" && !strings.Contains(ws.TryUpdate(invoice, change).Body, "sdk.ReadsByID") {
				t.Error("An owner is not told what to declare.")
			}
		}
	})

	t.Run("one that runs out of time refuses, and pages still load", func(t *testing.T) {
		invoice := ws.Create("invoice", nil)
		createInvoices(ws, 200, nil)
		enable(t, ws, "endless", nil)
		for range 5 { // The time may end in a read, or between two.
			ws.TryUpdate(invoice, change).Fails(504, "functions.timedOut")
			ws.Do(http.MethodPut, invoice.Path()+"/responsibilities/team", Values{"RowVersion": "0", "Subjects": []Values{{"UserId": "clerk"}}, "Reason": "A test"}).
				Fails(504, "functions.timedOut")
			page := clerk.Query("invoice", Values{"WithActions": true, "Sort": []string{"-Number"}, "Limit": 200})
			Equal(t, "[View Archive Merge Comment]", fmt.Sprint(page.Items[199].Actions))
		}
	})

	t.Run("a quota holds under fifty creates at once", func(t *testing.T) {
		other, most := ws.Another(), ws.Count("invoice")+5
		enable(t, ws, "quota", Values{"Most": most})
		answers := Together(50, func(i int) *Answer { return []*Workspace{ws, other}[i%2].TryCreate("invoice", nil) })
		Equal(t, map[int]int{200: 5, 422: 45}, Statuses(answers))
		ws.TryCreate("invoice", nil).Says(fmt.Sprintf("There are %d invoices already.", most))
		setInvariant(ws.Client, "quota", Values{"Enabled": true, "Parameters": Values{"Most": most + 1}, "Messages": Values{"ledger.full": "No more {What}."}}).OK()
		Equal(t, []string{"Created", "ledger.full"}, outcomes(ws.Post(invoices+"/bulk-create", Values{"Items": []Values{{}, {}}})))
		ws.TryCreate("invoice", nil).Says("No more invoices.")
	})

	t.Run("what it read stays as it is until the commit, and a forecast locks nothing", func(t *testing.T) {
		account, meeting := ws.Create("account", nil), newMeeting(t)
		invoice := ws.Create("invoice", Values{"account": account.ID, "code": meeting.file})
		enable(t, ws, "unblocked", nil)
		forecast := Later(func() *Answer {
			return ws.Post(invoices+"/guard", Values{"Operation": "record.Update", "Ids": []any{invoice.ID}})
		})
		meeting.await()
		account = ws.Update(account, Values{"name": "Free"})
		meeting.release()
		forecast().OK()

		saving := Later(func() *Answer { return ws.TryUpdate(invoice, change) })
		meeting.await()
		blocking := Later(func() *Answer { return ws.TryUpdate(account, Values{"blocked": true}) })
		pgtest.Eventually(t, "the account's writer to wait", func() bool {
			return ws.DB.Int(`SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`) > 0
		})
		meeting.release()
		saving().OK()
		blocking().OK()
	})

	t.Run("settings", func(t *testing.T) {
		on := func(id string, parameters Values) *Answer {
			return setInvariant(ws.Client, id, Values{"Enabled": true, "Parameters": parameters})
		}
		on("quota", nil).Fails(422, "functions.arguments.invalid@Parameters.Most")
		on("quota", Values{"Most": 0}).Fails(422, "functions.arguments.invalid@Parameters.Most")
		Equal(t, 400, on("quota", Values{"Most": 1, "Least": 1}).Status)
		on("post", nil).Fails(404, "functions.notFound@Id")
		setInvariant(ws.Client, "frozen", Values{}).Fails(422, "invariants.setting.invalid@Enabled")
		for _, messages := range []Values{{"ledger.other": "No."}, {"ledger.posted": "{Missing}"}, {"ledger.posted": ""}} {
			setInvariant(ws.Client, "frozen", Values{"Enabled": true, "Messages": messages}).Fails(422, "invariants.setting.invalid@Messages")
		}
		setInvariant(clerk, "frozen", Values{"Enabled": false}).Fails(403, "security.forbidden")
		ws.Do(http.MethodPut, "admin/functions/frozen", Values{"Enabled": true}).Fails(404, "functions.notFound@Id").Says("invariants.yaml")

		ctx := sdk.WithClient(t.Context(), &sdk.Client{URL: ws.URL, Token: ws.Token})
		Equal(t, nil, sdk.Invariants.Enable(ctx, "unused", nil))
		listed, err := sdk.Invariants.List(ctx)
		Equal(t, nil, err)
		entry := listed[slices.IndexFunc(listed, func(e functionwire.InvariantEntry) bool { return e.Setting.IsEnabled() })]
		Equal(t, "unused account [record.Archive] ledger.used", fmt.Sprint(entry.ID, " ", entry.Entity, " ", entry.Operations, " ", entry.Denials[0].Code))
		account := ws.Create("account", nil)
		ws.Create("invoice", Values{"account": account.ID})
		ws.TryArchive(account).Fails(422, "ledger.used")
		Equal(t, nil, sdk.Invariants.Disable(ctx, "unused"))
		ws.TryArchive(account).OK()
	})
}

func TestNoDeployEndsAnInvariantUnnoticed(t *testing.T) {
	t.Parallel()
	ws, files := New(t), Files(t, ledger, nil)
	files["invariants.yaml"] = "- Id: quota\n  Enabled: true\n  Parameters:\n    Most: many\n"
	ws.Apply(files).Says("invariants.yaml:4")
	files["invariants.yaml"] = "- {Id: quota, Enabled: true, Parameters: {Most: 1}}"
	ws.Apply(files).OK()
	first := Data[wire.Page[functionwire.Build]](ws.Get("admin/project/builds")).Items[0]
	ws.Create("invoice", nil)
	holds := func() { ws.TryCreate("invoice", nil).Fails(422, "ledger.full") }
	holds()

	copied := New(t)
	copied.Apply(Data[workspacewire.Files](ws.Get("admin/workspace/export")).Files).OK()
	Equal(t, ws.Get("admin/invariants").Body, copied.Get("admin/invariants").Body)

	files["changing.go"] = strings.ReplaceAll(files["changing.go"], "Most", "Limit")
	code := Values{"Files": Values{"main.go": files["main.go"], "actions.go": files["actions.go"], "invariants.go": files["invariants.go"], "changing.go": files["changing.go"]}}
	ws.Post("admin/project/deploy", code).Fails(409, "invariants.inUse").Says("quota")
	checked := Data[functionwire.CheckResult](ws.Post("admin/project/check", code))
	Equal(t, []any{false, "invariants.inUse"}, []any{checked.Passed, checked.Diagnostics[0].Code})
	ws.Apply(files).Fails(409, "invariants.inUse")
	holds()

	files["invariants.yaml"] = "- {Id: quota, Enabled: true, Parameters: {Limit: 1}}"
	ws.Apply(files).OK()
	ws.Post("admin/project/builds/"+first.ID.String()+"/activate", nil).Fails(409, "invariants.inUse")
	files["changing.go"] = strings.Replace(files["changing.go"], `"quota"`, `"renamed"`, 1)
	ws.Apply(files).Fails(409, "invariants.inUse")
	holds()

	files["invariants.yaml"] = "- {Id: quota, Enabled: false}"
	ws.Apply(files).OK()
	ws.Create("invoice", nil)
}

func TestMistakesInActionsAndInvariantsFailTheBuild(t *testing.T) {
	t.Parallel()
	mistakes := [][2]string{
		{`sdk.Invariant("a", e, allow, no)`, "must name its operations"},
		{`sdk.Invariant("b", e, allow, all)`, "must declare what it answers"},
		{`sdk.Invariant("c", e, allow, no, sdk.Guards("record.Updaet"))`, "record.Updaet"},
		{`sdk.Invariant("d", e, allow, no, sdk.Guards("function.absent"))`, "function.absent"},
		{`sdk.Invariant("e", e, allow, no, all, sdk.Except("record.View"))`, "record.View"},
		{`sdk.Invariant("f", e, allow, no, no, all)`, "a code of its own"},
		{`sdk.Invariant("g", e, allow, all, sdk.Denies(sdk.Denial{Code: "x", Message: "{Days}"}))`, "names no parameter"},
		{`sdk.Invariant("h", e, allow, no, all, anyone)`, "takes no access declaration"},
		{`sdk.GlobalAction("i", act[struct{}])`, "who may call it"},
		{`sdk.GlobalAction("j", act[struct{}], anyone, sdk.AlsoArchived())`, "takes no sdk.AlsoArchived"},
		{`sdk.GlobalAction("k", act[struct{ To sdk.Ref[string] }], anyone)`, "needs a record type"},
		{`sdk.GlobalAction("l", act[struct{ N []struct{ Qty int "default:\"0\" minimum:\"1\"" } }], anyone)`, "the default of Qty"},
	}
	source := `package main
import ("context"; "workspace/schema"; "github.com/purlin/purlin/sdk")
func allow(context.Context, sdk.Operation[schema.Note], struct{}) error { return nil }
func act[T any](context.Context, T) (r sdk.ActionResult, _ error) { return r, nil }
func main() {
	e, anyone, all, no := schema.NoteEntity, sdk.AnyAuthenticatedUser(), sdk.Guards("record.*"), sdk.Denies(sdk.Denial{Code: "no", Message: "No."})
	sdk.Serve(
`
	for _, mistake := range mistakes {
		source += mistake[0] + ",\n"
	}
	a := New(t).Apply(map[string]string{"entities/note.yaml": "{Key: note, Fields: [{Key: text, Type: String}]}", "main.go": source + ")}"})
	Equal(t, len(mistakes), len(a.Errors))
	for i, problem := range a.Errors {
		if !strings.HasPrefix(problem.Message, fmt.Sprintf("main.go:%d:", 8+i)) || !strings.Contains(problem.Message, mistakes[i][1]) {
			t.Errorf("%s gives: %s", mistakes[i][0], problem.Message)
		}
	}
}
