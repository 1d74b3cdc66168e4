package host_test

import (
	"net/http"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
)

func actionSamples(_ *testing.T, ws *Workspace) []request {
	const setting = "admin/invariants/sealed"
	ws.Do(http.MethodPut, setting, Values{"Enabled": true}).OK()
	deal := ws.Create("deal", Values{})
	return []request{
		{name: "actions.global"},
		{"actions.ofDefinition", "entity/deal/actions", nil},
		{"actions.ofRecord", deal.Path() + "/actions", nil},
		{"actions.launch", "actions/guardedAction", Values{}},
		{"invariants.guard", "entity/deal/instances/guard", Values{"Operation": "record.Update", "Ids": []any{deal.ID}}},
		{name: "project.invariants"},
		{name: "invariants.list"},
		{"invariants.get", setting, nil},
		{"invariants.put", setting, Values{"Enabled": true}},
		{"invariants.delete", setting, nil},
	}
}

// actionProbes enables an invariant that tells of a hidden field when it fails.
func actionProbes(ws *Workspace, deal, hidden, closed Record) []request {
	ws.Do(http.MethodPut, "admin/invariants/sealed", Values{"Enabled": true}).OK()
	faulty := ws.Create("deal", Values{"title": "faulty", "veilplain": "mkplain"})
	return []request{
		{"actions.launch", "actions/show", Values{"Id": deal.ID}},
		{"actions.launch", "actions/show", Values{"Id": hidden.ID}},
		{"actions.launch", "actions/show", Values{"Id": faulty.ID}},
		{"actions.launch", "actions/show", Values{"Id": deal.ID, "Input": Values{"Customer": closed.ID}}},
		{"actions.launch", "actions/showSome", Values{"Ids": []any{deal.ID, hidden.ID}}},
		{"actions.launch", "actions/showAll", Values{"Query": Values{}}},
		{"actions.launch", "actions/showAll", Values{"Query": Values{"Filter": "record.veilplain != null"}}},
		{"actions.ofRecord", faulty.Path() + "/actions", nil},
		{"actions.ofRecord", hidden.Path() + "/actions", nil},
		{"invariants.guard", "entity/deal/instances/guard", Values{"Operation": "record.Update", "Ids": []any{faulty.ID, hidden.ID}}},
		{"records.get", faulty.Path() + "?WithActions=true", nil},
		{"records.update", faulty.Path(), Values{"RowVersion": faulty.RowVersion, "Values": Values{}}},
	}
}

// officeActions is a part of officeCode.
const officeActions = `
func actions() []sdk.Function {
	anyone, deals := sdk.AnyAuthenticatedUser(), schema.DealEntity
	return []sdk.Function{
		sdk.GlobalAction("guardedAction", func(context.Context, struct{}) (r sdk.ActionResult, _ error) { return r, nil }, sdk.Permission("office.reveal")),
		sdk.RecordAction("show", deals, show, anyone),
		sdk.SelectionAction("showSome", deals, showSome, anyone),
		sdk.CollectionAction("showAll", deals, showAll, anyone),
		sdk.Invariant("sealed", deals, sealed, sdk.Guards("record.Update", "function.show"), sdk.Denies(sdk.Denial{Code: "deal.sealed", Message: "Not so."})),
	}
}

func show(ctx context.Context, d schema.Deal, in struct{ Customer *sdk.Ref[schema.Customer] }) (sdk.ActionResult, error) {
	if in.Customer != nil {
		customer, err := in.Customer.Get(sdk.AsSystem(ctx))
		return sdk.ActionResult{Message: customer.DisplayName}, err
	}
	return showSome(ctx, []schema.Deal{d}, struct{}{})
}

func showSome(_ context.Context, deals []schema.Deal, _ struct{}) (result sdk.ActionResult, _ error) {
	for _, d := range deals {
		text, _ := json.Marshal([]any{d.DisplayName, d.Veilteam, d.Veilmoney, d.Veilbacker})
		result.Message += string(text)
	}
	return result, nil
}

func showAll(ctx context.Context, all sdk.Collection[schema.Deal], _ struct{}) (result sdk.ActionResult, _ error) {
	for d, err := range all.All(sdk.AsSystem(ctx)) {
		if result.Message += d.DisplayName; err != nil {
			return result, err
		}
	}
	return result, nil
}

func sealed(_ context.Context, on sdk.Operation[schema.Deal], _ struct{}) error {
	if title := on.Record.Title; title != nil && *title == "faulty" {
		return sdk.Reject("", "deal.sealed", *on.Record.Veilplain)
	}
	return nil
}
`
