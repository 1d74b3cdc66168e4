package query_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/purlin/purlin/entity/query"
	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

func TestSelectShowsOnlyWhatItNames(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	for selected, want := range map[string]string{
		"due,due,Id":              `{"due":null}`,
		"DisplayName":             `{}`,
		"total.Amount,notes.Text": `{"notes.Text":"Handle with care","total.Amount":"10.50"}`,
		"tags,total":              `{"tags":["gift"],"total":{"Amount":"10.50","CurrencyCode":"EUR"}}`,
	} {
		first := s.ann.Query("order", Values{"Select": strings.Split(selected, ","), "Include": []string{"customer", "lines.product"}}).Items[0]
		values, _ := json.Marshal(first.Values)
		expect(t, selected, want, string(values))
		Equal(t, "SO-1 a; Acme; Bolt", first.DisplayName+"; "+names(first.Included["customer"])+"; "+names(first.Included["lines.product"]))
	}
	Equal(t, s.a.Text("lines"), s.Query("order", Values{"Select": []string{"lines"}}).Items[0].Text("lines"))
	for _, unknown := range []string{"absent", "customer.name", "total.Cents", "Owned", "", "lines.absent", "lines.product.name"} {
		s.TryQuery("order", Values{"Select": []string{unknown}}).Fails(400, "field.unknown@Select")
	}
}

func TestSelectNamesFieldsOfATable(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	selected := func(paths ...string) Record {
		return s.ann.Query("order", Values{"Select": paths, "Include": []string{"lines.product"}}).Items[0]
	}
	rowID := regexp.MustCompile(`"Id":"[-0-9a-f]{36}",`)
	first := selected("lines.qty", "title", "lines.remark", "lines.qty")
	Equal(t, `[{"Values":{"remark":null,"qty":2}},{"Values":{"remark":null,"qty":4}}]`, rowID.ReplaceAllString(first.Text("lines"), ""))
	Equal(t, "a; SO-1 a; Bolt", first.Text("title")+"; "+first.DisplayName+"; "+names(first.Included["lines.product"]))
	Equal(t, 2, len(first.Values))
	Equal(t, rowID.FindAllString(s.a.Text("lines"), -1), rowID.FindAllString(selected("lines.Id").Text("lines"), -1))
	Equal(t, s.a.Text("lines"), selected("lines.qty", "lines").Text("lines"))
	s.TryQuery("order", Values{"Select": []string{"customer.name"}}).Fails(400, "field.unknown@Select").Says("use Include")
	s.TryQuery("order", Values{"Filter": "record.lines.qty > 1"}).Fails(400, "query.filter.invalid@Filter").Says("any(record.lines, ")
}

func TestFieldsOfAHiddenDefinitionLookUnknown(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	for _, c := range [][2]string{{"vault.KEY", "code"}, {"audits.KEY", "order"}, {"audits.KEY.customer", "order"}, {"customer.orders.vault.KEY.x", "code"}} {
		refusal := func(key string) string {
			answer := s.ann.TryQuery("order", Values{"Include": []string{strings.Replace(c[0], "KEY", key, 1)}})
			return strings.ReplaceAll(answer.Fails(400, "query.include.invalid@Include").Errors[0].Message, key, "order")
		}
		expect(t, c, refusal("absent"), refusal(c[1]))
	}
	s.TryQuery("order", Values{"Include": []string{"audits.order.customer"}}).OK()
	targets := func(c *Client) []string {
		return Data[entitywire.Capabilities](c.Get("entity/order/capabilities")).Search
	}
	Equal(t, []string{"Number", "title", "notes", "customer.DisplayName", "lines.remark", "lines.product.name"}, targets(s.ann))
	Equal(t, append(targets(s.ann), "vault.code"), targets(s.Client))
}

func TestIncludeBringsOnlyVisibleRecords(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	paths := []string{"customer.orders.lines.product", "lines.product", "vault"}
	first := s.Query("order", Values{"Include": paths}).Items[0]
	Equal(t, "Bolt, Poison", names(first.Included["lines.product"]))
	Equal(t, "SO-1 a, SO-3 c, SO-5 e", names(first.Included["customer"][0].Included["orders"]))
	Equal(t, "Poison", names(first.Included["customer"][0].Included["orders"][1].Included["lines.product"]))

	first = s.ann.Query("order", Values{"Include": paths}).Items[0]
	Equal(t, "Bolt", names(first.Included["lines.product"]))
	Equal(t, "SO-1 a, SO-3 c", names(first.Included["customer"][0].Included["orders"]))
	one := "?Include=" + strings.Join(paths, ",")
	Equal(t, first, Data[Record](s.ann.Get(s.a.Path()+one)))
	for _, answer := range []*Answer{s.ann.TryQuery("order", Values{"Include": paths}), s.ann.Get(s.b.Path() + one)} {
		for _, hidden := range []string{"Shadow", "Poison", "swordfish", "SO-5"} {
			Equal(t, false, strings.Contains(answer.OK().Body, hidden))
		}
	}
	Equal(t, 0, len(s.Query("order", Values{"Include": paths, "Filter": "false"}).Items))

	for _, bad := range []string{"title", "customer.name", "absent", "", "lines.qty", "customer.orders.customer.orders.customer.orders"} {
		s.TryQuery("order", Values{"Include": []string{bad}}).Fails(400, "query.include.invalid@Include")
	}
	s.TryQuery("order", Values{"Include": slices.Repeat([]string{"customer"}, query.MaxIncludes)}).OK()
	s.TryQuery("order", Values{"Include": slices.Repeat([]string{"customer"}, query.MaxIncludes+1)}).Fails(400, "query.include.invalid@Include")
}

func TestLongInverseReferenceIsCutWithAWarning(t *testing.T) {
	t.Parallel()
	ws := emptyShop(t)
	acme := ws.Create("customer", Values{"name": "Acme"})
	seed(t, ws.Client, "order", query.MaxInverse, func(int) Values { return Values{"customer": acme.ID} })
	Equal(t, 0, len(ws.Get(acme.Path()+"?Include=orders").OK().Warnings))
	ws.Create("order", Values{"customer": acme.ID})
	answer := ws.Get(acme.Path() + "?Include=orders")
	Equal(t, query.MaxInverse, len(Data[Record](answer).Included["orders"]))
	Equal(t, "query.include.truncated", answer.Warnings[0].Code)
}

func TestIncludeTakesNoQueryPerRow(t *testing.T) {
	t.Parallel()
	transactions := func(include ...string) int {
		ws := emptyShop(t)
		buyers := seed(t, ws.Client, "customer", 300, func(i int) Values { return Values{"name": fmt.Sprint(i)} })
		seed(t, ws.Client, "order", 300, func(i int) Values { return Values{"customer": buyers[i].ID} })
		page := ws.Query("order", Values{"Include": include, "Limit": 300})
		Equal(t, len(include), len(page.Items[299].Included["customer"]))
		return Statistic(t, `SELECT xact_commit FROM pg_stat_database WHERE datname = current_database()`, ws)
	}
	if more := transactions("customer.orders") - transactions(); more > 100 {
		t.Errorf("Include took %d more transactions for 300 rows", more)
	}
}
