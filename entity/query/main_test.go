package query_test

import (
	"encoding/json"
	"strings"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

// Everyone may view the records that are not secret, but only administrators any vault or audit.
const (
	vaults = `{Key: vault, Fields: [{Key: code, Type: String}]}`
	audits = `{Key: audit, Fields: [{Key: order, Type: Reference, Target: order}]}`
	open   = `
Access:
  - {Role: everyone, Allow: [View], Where: record.secret != true}`
	customers = `
Key: customer
NumberPrefix: C-
DisplayField: name
Fields:
  - {Key: name, Type: String}
  - {Key: secret, Type: Boolean}
  - {Key: credit, Type: Integer}
  - {Key: address, Type: Address}
  - {Key: orders, Type: InverseReference, Target: order, Via: customer}
Search: [name, address, orders.title]` + open
	products = `
Key: product
DisplayField: name
Fields:
  - {Key: name, Type: String}
  - {Key: secret, Type: Boolean}` + open
	orders = `
Key: order
NumberPrefix: SO-
DisplayTemplate: "{Number} {title}"
Fields:
  - {Key: title, Type: String}
  - {Key: secret, Type: Boolean}
  - {Key: notes, Type: Markdown}
  - {Key: placed, Type: DateTime}
  - {Key: due, Type: Date}
  - {Key: total, Type: Money, Scale: 2, Currency: EUR}
  - {Key: tags, Type: MultiSelect, Options: [{Key: gift}, {Key: rush}]}
  - {Key: customer, Type: Reference, Target: customer}
  - {Key: vault, Type: Reference, Target: vault}
  - {Key: audits, Type: InverseReference, Target: audit, Via: order}
  - Key: lines
    Type: Table
    Fields:
      - {Key: product, Type: Reference, Target: product}
      - {Key: remark, Type: String}
      - {Key: qty, Type: Integer}
      - {Key: price, Type: Money, Scale: 2, Currency: EUR}
Search: [Number, title, notes, customer.DisplayName, lines.remark, lines.product.name, vault.code]
Statements:
  - {Key: bulky, Check: "sum(record.lines, .qty) >= 5"}
  - {Key: trusted, Check: record.customer.credit > 10}
  - {Key: both, Check: statement.bulky && statement.trusted}
  - {Key: joined, Check: "record.title + '!' == 'a!'"}
  - {Key: guarded, Check: record.vault.code == 'swordfish'}` + open
)

// shop holds the orders a to e. Ann may not view the order e, the customer Shadow or the product Poison.
type shop struct {
	*Workspace
	ann                      *Client
	acme, shadow, bolt, a, b Record
}

func emptyShop(t *testing.T) *Workspace {
	t.Helper()
	return New(t).Define(vaults, audits, customers, products, orders)
}

func line(product Record, qty int, price string) Values {
	return Values{"Values": Values{"product": product.ID, "qty": qty, "price": Values{"Amount": price}}}
}

func newShop(t *testing.T) shop {
	t.Helper()
	ws := emptyShop(t)
	s := shop{Workspace: ws, ann: ws.User("ann")}
	s.acme = ws.Create("customer", Values{"name": "Acme", "credit": 20, "address": Values{"City": "Köln"}})
	s.shadow = ws.Create("customer", Values{"name": "Shadow", "credit": 99, "secret": true})
	ws.Create("customer", Values{"name": "Idle", "credit": 5})
	s.bolt = ws.Create("product", Values{"name": "Bolt"})
	poison, vault := ws.Create("product", Values{"name": "Poison", "secret": true}), ws.Create("vault", Values{"code": "swordfish"})
	s.a = ws.Create("order", Values{
		"title": "a", "customer": s.acme.ID, "total": Values{"Amount": "10.50"}, "tags": []string{"gift"}, "notes": "**Handle** with care",
		"lines": []Values{line(s.bolt, 2, "1.25"), line(poison, 4, "2")},
	})
	s.b = ws.Create("order", Values{
		"title": "b", "customer": s.shadow.ID, "total": Values{"Amount": "9"}, "vault": vault.ID, "lines": []Values{line(s.bolt, 7, "1")},
	})
	ws.Create("order", Values{"title": "c", "customer": s.acme.ID, "tags": []string{"rush", "gift"}, "lines": []Values{line(poison, 1, "3")}})
	ws.Create("order", Values{"title": "d"})
	ws.Create("order", Values{"title": "e", "customer": s.acme.ID, "secret": true, "total": Values{"Amount": "1000"}})
	ws.Archive(ws.Create("order", Values{"title": "archived", "customer": s.acme.ID}))
	return s
}

// found lists the titles of the orders, or the names of the other records, that a query finds in pages of two.
func found(c *Client, entity string, query Values) string {
	key := "name"
	if query["Limit"] = 2; entity == "order" {
		key = "title"
	}
	return strings.Join(c.Column(entity, key, query), " ")
}

func names(records []entitywire.Record) string {
	all := make([]string, len(records))
	for i, r := range records {
		all[i] = r.DisplayName
	}
	return strings.Join(all, ", ")
}

// seed creates n records in bulk.
func seed(t *testing.T, c *Client, entity string, n int, values func(i int) Values) (made []entitywire.ItemResult) {
	t.Helper()
	for start := 0; start < n; start += 1000 {
		items := make([]Values, min(1000, n-start))
		for i := range items {
			items[i] = Values{"Values": values(start + i)}
		}
		made = append(made, Data[entitywire.BulkResult](c.Post("entity/"+entity+"/instances/bulk-create", Values{"Items": items})).Items...)
	}
	for _, item := range made {
		if item.Outcome != entitywire.Created {
			t.Fatalf("%s: %+v", entity, item)
		}
	}
	return made
}

func expect(t *testing.T, what any, want, got string) {
	t.Helper()
	if got != want {
		asked, _ := json.Marshal(what)
		t.Errorf("%s\nwant %s\n got %s", asked, want, got)
	}
}
