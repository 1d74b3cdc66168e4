package query_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/expr"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

func TestFiltersFollowPathsOnlyThroughVisibleRecords(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	for _, c := range []struct{ entity, filter, owner, ann string }{
		{"order", "record.customer.name == 'Shadow'", "b", ""},
		{"order", "record.customer.name != 'Shadow'", "a c d e", "a b c d"},
		{"order", "record.customer.name == null", "d", "b d"},
		{"order", "record.customer.credit + 1 > 50", "b", ""},
		{"order", "record.customer.credit in [99, null]", "b d", "b d"},
		{"order", "record.customer.Number == 'C-2'", "b", ""},
		{"order", "record.customer.secret", "b", ""},
		{"order", "record.customer.address.City startsWith 'Kö'", "a c e", "a c"},
		{"order", "record.total.Amount > 9.5 && record.total.CurrencyCode == 'EUR'", "a e", "a"},
		{"order", "record.notes.Text == 'Handle with care'", "a", "a"},
		{"order", "'gift' in record.tags && 'rush' not in record.tags", "a", "a"},
		{"order", "any(record.lines, .product.name == 'Poison')", "a c", ""},
		{"order", "all(record.lines, .product.name == 'Bolt')", "b d e", "b d"},
		{"order", "none(record.lines, .qty > 3)", "c d e", "c d"},
		{"order", "count(record.lines, .product.secret) == 1", "a c", ""},
		{"order", "sum(record.lines, .qty * .price.Amount) == record.total.Amount", "a", "a"},
		{"order", "len(record.lines) == 0", "d e", "d"},
		{"order", "len(record.customer.orders) == 3", "a c e", ""},
		{"order", "statement.bulky", "a b", "a b"},
		{"order", "statement.both", "a b", "a"},
		{"order", "!statement.trusted", "d", "b d"},
		{"order", "statement.joined", "a", "a"},
		{"order", "statement.guarded", "b", ""},
		{"customer", "any(record.orders, .title == 'e')", "Acme", ""},
		{"customer", "any(record.orders, .title == 'archived')", "", ""},
		{"customer", "sum(record.orders, .total.Amount) > 100", "Acme", ""},
		{"customer", "len(record.orders) == 2", "", "Acme"},
		{"customer", "any(record.orders, any(.lines, .qty > record.credit / 10 && .product.name == 'Poison'))", "Acme", ""},
	} {
		expect(t, c.filter, c.owner, found(s.Client, c.entity, Values{"Filter": c.filter}))
		expect(t, "ann: "+c.filter, c.ann, found(s.ann, c.entity, Values{"Filter": c.filter}))
	}
}

func TestSortsFollowPathsOnlyThroughVisibleRecords(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	for _, c := range []struct{ sort, owner, ann string }{
		{"customer.name", "a c e b d", "a c b d"},
		{"-customer.credit", "d b e c a", "d b c a"},
		{"record.customer.credit;-title", "e c a b d", "c a d b"},
		{"total.Amount", "b a e c d", "b a c d"},
		{"-sum(record.lines, .qty)", "b a c e d", "b a c d"},
		{"count(record.lines, .product.secret)", "b d e a c", "a b c d"},
		{"statement.trusted", "d a b c e", "b d a c"},
	} {
		expect(t, c.sort, c.owner, found(s.Client, "order", Values{"Sort": strings.Split(c.sort, ";")}))
		expect(t, "ann: "+c.sort, c.ann, found(s.ann, "order", Values{"Sort": strings.Split(c.sort, ";")}))
	}
	cursor := s.ann.Query("order", Values{"Sort": []string{"customer.name"}, "Limit": 3}).NextCursor
	Equal(t, cursor, func() *string {
		s.Update(s.shadow, Values{"name": "Aaron"})
		return s.ann.Query("order", Values{"Sort": []string{"customer.name"}, "Limit": 3}).NextCursor
	}())
}

func TestFieldsOfAForbiddenDefinitionLookUnknown(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.ann.TryQuery("order", Values{"Filter": "record.vault.code == 'swordfish'"}).Fails(400, "query.filter.invalid@Filter").Says("no field")
	s.ann.TryQuery("order", Values{"Filter": "len(record.audits) > 0"}).Fails(400, "query.filter.invalid@Filter").Says("no field")
	s.ann.TryQuery("customer", Values{"Filter": "any(record.orders, .vault.code == 'x')"}).Fails(400, "query.filter.invalid@Filter").Says("no field")
	s.ann.TryQuery("order", Values{"Sort": []string{"vault.code"}}).Fails(400, "query.sort.invalid@Sort").Says("no field")
	aggregate(s.ann, Values{"GroupBy": by("vault.code")}).Fails(400, "query.aggregate.invalid@GroupBy[0]").Says("no field")
	Equal(t, "b", found(s.ann, "order", Values{"Filter": "record.vault != null"}))
}

func TestBadPathsNameTheirCause(t *testing.T) {
	t.Parallel()
	ws := emptyShop(t)
	for filter, cause := range map[string]string{
		"record.lines.qty > 1":                         "many rows",
		"record.lines == null":                         "many rows",
		"record.total > 1":                             "cannot be used",
		"record.total == record.total":                 "name one of its parts",
		"record.total.Cents > 1":                       "no field",
		"'blue' in record.tags":                        "not an option",
		"any(record.title, true)":                      "needs a table",
		"any(record.lines, .qty)":                      "true or false",
		"any(record.lines, #)":                         "not supported",
		"sum(record.lines, .remark) > 1":               "cannot be used",
		"len(record.lines, 1) > 1":                     "many rows",
		"record.lines[0].qty > 1":                      "not supported",
		"statement.absent":                             "no statement",
		"record.title + record.title == 'aa'":          "does not take",
		"old.title == 'a'":                             "only in rules",
		strings.Repeat("!", 200) + "true":              "deep",
		"true" + strings.Repeat(" ", expr.MaxLength-3): "longer than",
	} {
		ws.TryQuery("order", Values{"Filter": filter}).Fails(400, "query.filter.invalid@Filter").Says(cause)
	}
	ws.TryQuery("order", Values{"Filter": "true" + strings.Repeat(" ", expr.MaxLength-4)}).OK()
	ws.TryQuery("order", Values{"Filter": strings.Repeat("!", expr.MaxDepth-1) + "true"}).OK()
	ws.TryQuery("order", Values{"Filter": strings.Repeat("!", expr.MaxDepth) + "true"}).Fails(400, "query.filter.invalid@Filter")
	for _, key := range []string{"total", "tags", "notes", "lines", "lines.qty", "audits", "customer.address", "", "-", "null", "record", "statement"} {
		ws.TryQuery("order", Values{"Sort": []string{key}}).Fails(400, "query.sort.invalid@Sort")
	}
}

// Whatever the capabilities offer works, and whatever they do not is refused.
func TestLenCountsTheOptionsOfAMultiSelect(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	Equal(t, "b d", found(s.ann, "order", Values{"Filter": "len(record.tags) == 0"}))
	Equal(t, "c a d b", found(s.ann, "order", Values{"Sort": []string{"-len(record.tags)"}}))
	s.Define(strings.Replace(orders, "Statements:", "Rules: [{Code: order.tags, Check: len(record.tags) < 2, Message: One tag., Field: tags}]\nStatements:", 1))
	s.Create("order", Values{})
	s.TryUpdate(s.a, Values{"tags": []string{"gift", "rush"}}).Fails(422, "order.tags@tags")
}

func TestCapabilitiesTellTheTruth(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.ann.Get("entity/vault/capabilities").Fails(403, "security.forbidden")
	can := Data[entitywire.Capabilities](s.ann.Get("entity/order/capabilities"))
	Equal(t, []entitywire.Action{entitywire.View}, can.Actions)
	Equal(t, []string{"bulky", "trusted", "both", "joined", "guarded"}, can.Statements)
	var included []string
	for _, f := range can.Fields {
		filter := "record." + f.Path + " == null"
		if cell, ofRow := strings.CutPrefix(f.Path, "lines."); ofRow {
			filter = "any(record.lines, ." + cell + " == null)"
		} else if f.Type == entitywire.Table || f.Type == entitywire.InverseReference {
			filter = "len(record." + f.Path + ") == 0"
		}
		works := fmt.Sprint(s.ann.TryQuery("order", Values{"Filter": filter}).Success, s.ann.TryQuery("order", Values{"Sort": []string{f.Path}}).Success)
		if expect(t, f.Path, fmt.Sprint(f.Filter, f.Sort), works); f.Include {
			included = append(included, f.Path)
		}
	}
	Equal(t, []string{"customer", "lines.product"}, included)
}

// The cursor holds the last row's sort value, however many digits an expression gave it.
func TestPagingByAnExpressionWithManyDigits(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	Equal(t, "b a e c d", found(s.Client, "order", Values{"Sort": []string{"(record.total.Amount / 13) * (1 / 7) * (1 / 3)"}}))
}
