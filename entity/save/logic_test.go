package save_test

import (
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

const products = `
Key: product
Fields:
  - {Key: price, Type: Decimal, Scale: 2}
Access:
  - {Role: everyone, Allow: [View, Create], Where: record.CreatedBy == user.Id}
`

const orders = `
Key: order
Fields:
  - {Key: gross, Type: Decimal, Scale: 2, Computed: "record.total * 2"}
  - {Key: total, Type: Decimal, Scale: 2, Computed: "sum(record.lines, .amount)"}
  - {Key: review, Type: Boolean}
  - {Key: code, Type: String, Unique: true, MaxLength: 3}
  - {Key: status, Type: Select, Options: [{Key: open}, {Key: closed}], Default: open}
  - {Key: outcome, Type: String, RequiredWhen: statement.closed}
  - Key: lines
    Type: Table
    EditableWhen: "!statement.closed"
    Fields:
      - {Key: product, Type: Reference, Target: product}
      - {Key: qty, Type: Integer}
      - {Key: price, Type: Decimal, Scale: 2}
      - {Key: amount, Type: Decimal, Scale: 2, Computed: "row.qty * row.price"}
Statements:
  - {Key: closed, Check: "record.status == 'closed'"}
Changes:
  - {Field: lines.price, Value: row.product.price}
  - {Field: review, Value: "record.gross > 100"}
Rules:
  - {Code: order.large, Check: "!(record.total > 1000)", Message: Too large.}
Access:
  - {Role: everyone, Allow: [View, Create, Update], Where: record.CreatedBy == user.Id}
`

func lines(qty int) []Values { return items(Values{"qty": qty, "price": "5"}) }

func TestComputedFieldsFollowTheirInputsUntilTakenOver(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(products, orders)
	product := ws.Create("product", Values{"price": "30.10"})
	sums := func(r Record) []string { return texts(ws.Read(r), "total", "gross", "review") }
	order := ws.Create("order", Values{"lines": items(Values{"product": product.ID, "qty": 2}, Values{"product": product.ID, "qty": 1, "price": "1"})})
	Equal(t, []string{"61.20", "122.40", "true"}, sums(order))

	order = ws.Update(order, Values{"lines": lines(1), "total": "61.20"}) // A form sends back what it was given.
	Equal(t, []string{"5.00", "10.00", "false"}, sums(order))
	order = ws.Update(ws.Update(order, Values{"total": "4", "review": true}), Values{"lines": lines(2)})
	Equal(t, []string{"4.00", "8.00", "true"}, sums(order))
	order = ws.Update(order, Values{"total": nil, "review": nil})
	Equal(t, []string{"10.00", "20.00", "false"}, sums(order))
	ws.TryUpdate(order, Values{"lines": lines(300)}).Fails(422, "order.large")
}

func TestComputedFieldThatCouldGoStaleIsRefused(t *testing.T) {
	t.Parallel()
	ws := New(t)
	for _, source := range []string{"record.Number", "record.n + 1", "record.up.n"} {
		ws.Post("admin/entity-definitions", Values{"Key": "thing", "Fields": []Values{
			{"Key": "n", "Type": "Integer", "Computed": source}, {"Key": "up", "Type": "Reference", "Target": "thing"},
		}}).Fails(422, "definitions.invalid@Fields[0].Computed")
	}
}

func TestSendingTheDefaultDoesNotTakeOverAReadOnlyField(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(`
Key: claim
Fields:
  - {Key: amount, Type: Integer}
  - {Key: review, Type: Boolean, Default: false, ReadOnly: true}
Changes:
  - {Field: review, Value: "record.amount > 100"}
`)
	Equal(t, "true", ws.Create("claim", Values{"amount": 500, "review": false}).Text("review"))
	ws.TryCreate("claim", Values{"review": true}).Fails(422, "field.readOnly@review")
}

func TestRequiredWhenAndEditableWhen(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(products, orders)
	order := ws.Create("order", Values{"lines": lines(1)})
	ws.TryUpdate(order, Values{"status": "closed", "outcome": " "}).Fails(422, "field.required@outcome")
	order = ws.Update(order, Values{"status": "closed", "outcome": "sent", "lines": lines(2)})
	ws.TryUpdate(order, Values{"outcome": nil}).Fails(422, "field.required@outcome")
	ws.TryUpdate(order, Values{"lines": nil}).Fails(422, "field.readOnly@lines")
	ws.TryUpdate(order, Values{"status": "open", "lines": lines(3)}).Fails(422, "field.readOnly@lines")
	ws.Update(order, Values{"code": "a", "lines": order.Values["lines"]})
	Equal(t, []string{"10.00"}, ws.Column("order", "total", Values{"Filter": "statement.closed"}))
}

func TestDryRunGivesValuesAndAllErrorsAndWritesNothing(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(products, orders)
	const path = "entity/order/instances/validate"
	try := func(c *Client, body Values) (entitywire.DryRun, []string) {
		run, refusal := Data[entitywire.DryRun](c.Post(path, body)), Answer{}
		refusal.Errors = run.Errors
		return run, refusal.Problems()
	}
	closed := ws.Create("order", Values{"code": "a", "status": "closed", "outcome": "sent"})
	run, problems := try(ws.Client, Values{"Values": Values{"code": "a", "status": "closed", "review": 5, "lines": lines(1), "total": "1500"}})
	Equal(t, []string{"field.type@review", "field.readOnly@lines", "field.required@outcome", "order.large", "instances.duplicate@code"}, problems)
	Equal(t, `"3000.00"`, string(run.Record.Values["gross"]))

	run, problems = try(ws.Client, item(closed, Values{"outcome": "lost"}))
	Equal(t, [][]string{nil, {"outcome"}, {"lines"}}, [][]string{problems, run.Required, run.ReadOnly})
	Equal(t, closed, ws.Read(closed))
	Equal(t, []int{1, 1}, []int{ws.Count("order"), len(ws.History(closed))})
	Equal(t, "2", ws.Create("order", Values{}).Number)

	ann, hidden := ws.User("ann"), ws.Create("product", Values{"price": "77"})
	ann.Post(path, item(closed, nil)).Fails(404, "instances.notFound")
	run, problems = try(ann, Values{"Values": Values{"lines": items(Values{"product": hidden.ID, "qty": 1})}})
	Equal(t, []string{"field.reference.notFound@lines[0].product"}, problems)
	Equal(t, "null", string(run.Record.Values["total"]))
}

func TestDisplayNameUsesTheWorkspacesFormats(t *testing.T) {
	t.Parallel()
	ws := New(t)
	files := map[string]string{"settings.yaml": "{Locale: de, TimeZone: Europe/Berlin, DateFormat: dd.MM.yyyy}", "entities/visit.yaml": `
Key: visit
NumberPrefix: V-
DisplayTemplate: "{Number}: {day}, {at}, {km}, {fee}, {kind}"
Fields:
  - {Key: day, Type: Date}
  - {Key: at, Type: DateTime}
  - {Key: km, Type: Decimal, Scale: 1}
  - {Key: fee, Type: Money}
  - {Key: kind, Type: Select, Options: [{Key: first, DisplayName: First visit}]}
`}
	ws.Apply(files).OK()
	visit := ws.Create("visit", `{"day": "2027-07-01", "at": "2027-07-01T22:30:00Z", "km": -1234.5, "fee": {"Amount": "1000.5", "CurrencyCode": "EUR"}, "kind": "first"}`)
	Equal(t, "V-1: 01.07.2027, 02.07.2027 00:30, -1.234,5, 1.000,50 EUR, First visit", visit.DisplayName)
	files["settings.yaml"] = "{Locale: en-US, TimeZone: America/New_York, DateFormat: M/d/yy, TimeFormat: 'h:mm tt'}"
	ws.Apply(files).OK()
	Equal(t, "V-1: 7/1/27, 7/1/27 6:30 PM, -1,234.5, 1,000.50 EUR, First visit", ws.Read(visit).DisplayName)
}

func TestDisplayNameNeverShowsAnIDForAName(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(firms)
	visit := func(member, shown string) *Answer {
		return ws.Post("admin/entity-definitions", Values{
			"Key": "visit", member: shown, "Changes": []Values{{"Field": "firm_name", "Value": "record.firm.name"}},
			"Fields": []Values{{"Key": "firm", "Type": "Reference", "Target": "firm"}, {"Key": "by", "Type": "User"}, {"Key": "firm_name", "Type": "String"}},
		})
	}
	const advice = "Changes: [{Field: firm_name, Value: record.firm.name}]"
	visit("DisplayField", "firm").Fails(422, "definitions.invalid@DisplayField").Says(advice)
	for shown, says := range map[string]string{"{firm}": advice, "{firm.name}": advice, "{by}": "only an id", "{CreatedBy}": "only an id"} {
		visit("DisplayTemplate", shown).Fails(422, "definitions.invalid@DisplayTemplate").Says(says)
	}
	visit("DisplayTemplate", "At {firm_name}").OK()
	Equal(t, "At Acme", ws.Create("visit", Values{"firm": ws.Create("firm", Values{"name": "Acme"}).ID}).DisplayName)
}
