package workspace_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/purlin/purlin/functions/build"
	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/sdk/wire/functionwire"
)

const ordersExample = "../examples/orders"

// orderBook is the example with two users, two products, and a customer whose limit is 1,000.
type orderBook struct {
	*Workspace
	sales, accounts    *Client
	acme, bolt, girder Record
}

func newOrderBook(t *testing.T) orderBook {
	t.Helper()
	b := orderBook{Workspace: New(t)}
	b.Apply(Files(t, ordersExample, nil)).OK()
	b.sales, b.accounts = b.User("sam", "sales"), b.User("ada", "accounts")
	b.acme = b.accounts.Create("customer", Values{"name": "Acme", "address": Values{"City": "Zürich"}, "credit_limit": "1000"})
	b.bolt = b.accounts.Create("product", Values{"sku": "B-1", "name": "Bolt", "price": "0.10", "description": "**Galvanised** steel"})
	b.girder = b.accounts.Create("product", Values{"sku": "G-1", "name": "Girder", "price": "75"})
	return b
}

func (b orderBook) credit(customer Record) string {
	return Data[string](b.sales.Post("commands/customer.credit", Values{"Customer": customer.ID}))
}

func orderLine(product Record, quantity int) Values {
	return Values{"Values": Values{"product": product.ID, "quantity": quantity}}
}

func confirmedOrder(customer, product Record, quantity int) Values {
	return Values{"customer": customer.ID, "status": "confirmed", "lines": []Values{orderLine(product, quantity)}}
}

func invoiceNumber(order Record, n int) string {
	return fmt.Sprintf("INV-%d-%04d", order.UpdatedAt.Year(), n)
}

func TestOrdersExample(t *testing.T) {
	t.Parallel()
	b := newOrderBook(t)
	sales, accounts := b.sales, b.accounts
	Equal(t, []string{}, changes(b.Apply(Files(t, ordersExample, nil))))
	committed, _ := os.ReadFile(filepath.Join(ordersExample, build.SchemaFile))
	Equal(t, Data[functionwire.Surface](b.Get("admin/project/developer-surface")).Schema, string(committed))
	Equal(t, "B-1 Bolt", b.bolt.DisplayName)
	Equal(t, []string{"Bolt"}, sales.Column("product", "name", Values{"Search": "galvan"}))
	Equal(t, []string{"Acme"}, sales.Column("customer", "name", Values{"Search": "zurich"}))

	// A draft copies its prices, adds up, and uses neither a number nor credit.
	order := sales.Create("order", Values{"customer": b.acme.ID, "lines": []Values{orderLine(b.bolt, 3), orderLine(b.girder, 20)}})
	Equal(t, []string{"1500.30", "null", "1000.00"}, []string{order.Text("total"), order.Text("invoice"), b.credit(b.acme)})
	sales.TryUpdate(order, Values{"total": "1"}).Fails(422, "field.readOnly@total")
	sales.TryUpdate(order, Values{"status": "confirmed"}).Fails(422, "order.overCreditLimit@total").Says("1500.30 of credit, and the customer has 1000.00 left")
	sales.TryUpdate(b.acme, Values{"credit_limit": "9999"}).Fails(403, "security.forbidden")

	// The bolt's price changes and it goes off sale, which its line does not feel. The girders get a discount.
	accounts.Update(b.bolt, Values{"price": "5", "on_sale": false})
	sales.TryCreate("order", confirmedOrder(b.acme, b.bolt, 1)).Fails(422, "field.reference.notEligible@lines[0].product")
	var lines []entitywire.Item
	Equal(t, nil, json.Unmarshal(order.Values["lines"], &lines))
	order = sales.Update(order, Values{"status": "confirmed", "lines": []Values{
		{"Id": lines[0].ID}, {"Id": lines[1].ID, "Values": Values{"quantity": 10, "price": "70"}},
	}})
	Equal(t, []string{"700.30", invoiceNumber(order, 1), "299.70"}, []string{order.Text("total"), order.Text("invoice"), b.credit(b.acme)})
	sales.TryUpdate(order, Values{"lines": []Values{orderLine(b.girder, 1)}}).Fails(422, "field.readOnly@lines")
	sales.TryUpdate(order, Values{"status": "draft"}).Fails(422, "order.invoiced@status")
	sales.TryCreate("order", Values{"customer": b.acme.ID, "status": "confirmed"}).Fails(422, "field.required@lines")
	sales.TryCreate("order", confirmedOrder(b.acme, b.girder, 0)).Fails(422, "field.outOfRange@lines[0].quantity")
	sales.TryCreate("order", confirmedOrder(b.acme, b.girder, 4)).Fails(422, "order.overCreditLimit@total")
	for _, words := range []string{"acme", "gird", order.Text("invoice")} {
		Equal(t, []string{"700.30"}, sales.Column("order", "total", Values{"Search": words}))
	}

	// Only accounts can say that it is paid, which frees the credit. The refusals have used no number.
	sales.TryUpdate(order, Values{"status": "paid"}).Fails(403, "security.forbidden")
	order = accounts.Update(order, Values{"status": "paid"})
	next := sales.Create("order", confirmedOrder(b.acme, b.girder, 4))
	Equal(t, []string{invoiceNumber(next, 2), "700.00"}, []string{next.Text("invoice"), b.credit(b.acme)})
	confirmation := sales.History(order)[1]
	Equal(t, []string{"sam", `"1500.30"`, `"700.30"`}, []string{confirmation.ActorID, string(confirmation.Changes["total"].Old), string(confirmation.Changes["total"].New)})

	// A duplicate customer is merged only if the one who stays can carry its orders.
	twin := accounts.Create("customer", Values{"name": "ACME Ltd", "credit_limit": "800"})
	moved := sales.Create("order", confirmedOrder(twin, b.girder, 10))
	merge := func() *Answer {
		return accounts.Post("entity/customer/instances/merge", Values{
			"Target":  Values{"Id": b.acme.ID, "RowVersion": b.acme.RowVersion},
			"Sources": []Values{{"Id": twin.ID, "RowVersion": twin.RowVersion}}, "Reason": "a duplicate",
		})
	}
	merge().Fails(422, "order.overCreditLimit@total")
	b.acme = accounts.Update(b.acme, Values{"credit_limit": "1800"})
	merge().OK()
	Equal(t, []string{b.acme.ID.String(), "750.00"}, []string{sales.Read(moved).Text("customer"), b.credit(b.acme)})
}

func TestFiftyOrdersAtOnceKeepOneCreditLimit(t *testing.T) {
	t.Parallel()
	b := newOrderBook(t)
	desks := []*Client{b.sales, b.sales.At(b.Another().URL)}
	answers := Together(50, func(i int) *Answer { return desks[i%2].TryCreate("order", confirmedOrder(b.acme, b.girder, 1)) })
	const fit = 13 // 13 × 75 is 975.
	Equal(t, map[int]int{200: fit, 422: 50 - fit}, Statuses(answers))
	var invoices []string
	for _, answer := range answers {
		if answer.Success {
			invoices = append(invoices, invoiceNumber(Data[Record](answer), len(invoices)+1))
		} else {
			answer.Fails(422, "order.overCreditLimit@total")
		}
	}
	Equal(t, invoices, b.sales.Column("order", "invoice", Values{"Sort": []string{"invoice"}}))
	Equal(t, "25.00", b.credit(b.acme))

	// The limit holds within one request too.
	other := b.accounts.Create("customer", Values{"name": "Other", "credit_limit": "150"})
	order := confirmedOrder(other, b.girder, 1)
	b.sales.Composite(CreateStep("order", order), CreateStep("order", order), CreateStep("order", order)).
		Fails(422, "order.overCreditLimit@Steps[2].Values.total")
	var outcomes []entitywire.Outcome
	items := slices.Repeat([]Values{{"Values": order}}, 3)
	for _, item := range Data[entitywire.BulkResult](b.sales.Post("entity/order/instances/bulk-create", Values{"Items": items})).Items {
		outcomes = append(outcomes, item.Outcome)
	}
	Equal(t, []entitywire.Outcome{entitywire.Created, entitywire.Created, entitywire.Refused}, outcomes)
}
