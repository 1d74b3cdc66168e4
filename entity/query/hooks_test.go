package query_test

import (
	"encoding/json"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
)

// Saving a probe runs its query on the orders, within a hook, and keeps what that found.
const probeHooks = `package main

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/purlin/purlin/sdk"
	"workspace/schema"
)

func main() {
	sdk.Serve(sdk.BeforeSave("probe.ask", schema.ProbeEntity, ask, sdk.Reads(schema.OrderEntity), sdk.Reads(schema.CustomerEntity)))
}

func ask(ctx context.Context, save *sdk.Save[schema.Probe]) error {
	var query sdk.Query
	if err := json.Unmarshal([]byte(save.New.Query), &query); err != nil {
		return err
	}
	page, err := schema.OrderEntity.Query(ctx, query)
	if err != nil {
		return err
	}
	var found []string
	for _, order := range page.Items {
		buyers, err := schema.CustomerEntity.In(order.Included, "customer")
		if err != nil {
			return err
		}
		found = append(found, *order.Title)
		for _, buyer := range buyers {
			found = append(found, *buyer.Name)
		}
	}
	save.New.Found = new(strings.Join(found, " "))
	return nil
}
`

func TestHookQueriesThroughTheReferencesThatItDeclares(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.Apply(map[string]string{
		"entities/vault.yaml": vaults, "entities/audit.yaml": audits, "entities/customer.yaml": customers, "entities/product.yaml": products,
		"entities/order.yaml": orders, "main.go": probeHooks,
		"entities/probe.yaml": `{Key: probe, Fields: [{Key: query, Type: Text, Required: true}, {Key: found, Type: Text}], Access: [{Role: everyone, Allow: [View, Create]}]}`,
	}).OK()
	probe := func(query Values) Values {
		text, _ := json.Marshal(query)
		return Values{"query": string(text)}
	}
	// A hook reads as the system, whoever saves.
	for want, query := range map[string]Values{
		"b":               {"Filter": "record.customer.credit > 50"},
		"a b":             {"Filter": "statement.both", "Select": []string{"title", "lines.qty"}},
		"b Shadow e Acme": {"Filter": "record.customer != null", "Sort": []string{"-customer.name"}, "Include": []string{"customer"}, "Limit": 2},
	} {
		expect(t, query, want, s.ann.Create("probe", probe(query)).Text("found"))
	}
	for _, query := range []Values{
		{"Filter": "any(record.lines, .product.name == 'Bolt')"}, {"Filter": "statement.guarded"}, {"Filter": "len(record.audits) == 0"},
		{"Sort": []string{"vault.code"}}, {"Include": []string{"customer.orders.lines.product"}}, {"Search": "bolt"},
	} {
		s.TryCreate("probe", probe(query)).Fails(422, "functions.undeclaredRead").Says("Add sdk.Reads,")
	}

	// A composite's hook sees the steps before it.
	s.Composite(UpdateStep(s.acme, Values{"credit": 77}), CreateStep("probe", probe(Values{"Filter": "record.customer.credit == 77"}))).OK()
	Equal(t, "a c e", s.Query("probe", Values{"Sort": []string{"-Number"}}).Items[0].Text("found"))
}
