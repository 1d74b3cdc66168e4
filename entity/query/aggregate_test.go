package query_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/purlin/purlin/entity/query"
	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/zones"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

func aggregate(c *Client, request Values) *Answer {
	return c.Post("entity/order/instances/aggregate", request)
}

func by(fields ...string) (groups []Values) {
	for _, f := range fields {
		groups = append(groups, Values{"Field": f})
	}
	return groups
}

// of reads measures that are written as "Sum total.Amount".
func of(written ...string) (measures []Values) {
	for _, one := range written {
		function, f, _ := strings.Cut(one, " ")
		measures = append(measures, Values{"Function": function, "Field": f})
	}
	return measures
}

// figures writes each group as a list of its keys and then its values.
func figures(c *Client, request Values) (all string) {
	for _, row := range Data[entitywire.AggregateResult](aggregate(c, request)).Items {
		list, _ := json.Marshal(append(row.Keys, row.Values...))
		all += string(list)
	}
	return all
}

func TestAggregatesCountOnlyWhatIsVisible(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	for _, c := range []struct {
		request    Values
		owner, ann string
	}{
		{Values{}, `[5]`, `[4]`},
		{Values{"Archived": "Include"}, `[6]`, `[5]`},
		{Values{"Search": "shad"}, `[1]`, `[0]`},
		{Values{"Filter": "false", "GroupBy": by("title")}, ``, ``},
		{Values{"Filter": "false", "Measures": of("Sum total.Amount", "Average total.Amount", "Min title")}, `["0.00",null,null]`, `["0.00",null,null]`},
		{
			Values{"Measures": of("Sum total.Amount", "Average total.Amount", "Max total.Amount", "Count total.Amount", "CountDistinct customer")},
			`["1019.50","339.833333333333333333","1000.00",3,2]`, `["19.50","9.75","10.50",2,2]`,
		},
		{Values{"Measures": of("Max customer.credit", "Sum customer.credit", "Max customer.name")}, `[99,159,"Shadow"]`, `[20,40,"Acme"]`},
		{Values{"GroupBy": by("customer.name")}, `["Acme",3]["Shadow",1][null,1]`, `["Acme",2][null,2]`},
		{Values{"GroupBy": by("statement.bulky", "secret")}, `[false,true,1][false,null,2][true,null,2]`, `[false,null,2][true,null,2]`},
		{Values{"Measures": of("Sum sum(record.lines, .qty * params.n)"), "Params": Values{"n": 2}}, `["28"]`, `["28"]`},
		{
			Values{"Rows": "lines", "GroupBy": by("lines.product.name"), "Measures": of("Count", "Sum lines.qty", "Sum row.qty * row.price.Amount", "CountDistinct Id")},
			`["Bolt",2,9,"9.5",2]["Poison",2,5,"11",2]`, `["Bolt",2,9,"9.5",2][null,2,5,"11",2]`,
		},
		{Values{"Rows": "lines", "GroupBy": by("customer.name"), "Measures": of("Sum lines.price.Amount")}, `["Acme","6.25"]["Shadow","1.00"]`, `["Acme","6.25"][null,"1.00"]`},
	} {
		expect(t, c.request, c.owner, figures(s.Client, c.request))
		expect(t, c.request, c.ann, figures(s.ann, c.request))
	}
	s.ann.Post("entity/vault/instances/aggregate", Values{}).Fails(403, "security.forbidden")
}

func TestCurrenciesAreNeverAddedUp(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	dollars := Values{"Amount": "7", "CurrencyCode": "USD"}
	s.Create("order", Values{"secret": true, "total": dollars, "lines": []Values{{"Values": Values{"qty": 1, "price": dollars}}}})
	aggregate(s.Client, Values{"Rows": "lines", "Measures": of("Sum row.qty * row.price.Amount")}).Fails(422, "query.aggregate.mixedCurrencies")
	Equal(t, `["1023",4]`, figures(s.Client, Values{
		"Measures": of("Sum record.total.CurrencyCode == 'USD' ? record.total.Amount / 2 : record.total.Amount", "Count total.Amount"),
	}))
	Equal(t, `["40"]`, figures(s.ann, Values{"Measures": of("Sum sum(record.lines, .qty * .price.Amount) + (record.total.Amount ?? 0)")}))
	for _, measure := range []string{
		"Sum total.Amount", "Average total.Amount", "Min record.total.Amount", "Sum round(record.total.Amount * 1.19, 2)",
		"Sum sum(record.lines, .qty * .price.Amount)", "Max sum(record.customer.orders, .total.Amount) ?? record.total.Amount",
	} {
		aggregate(s.Client, Values{"Measures": of(measure)}).Fails(422, "query.aggregate.mixedCurrencies")
	}
	Equal(t, `["EUR","1019.50"]["USD","7.00"][null,"0.00"]`, figures(s.Client, Values{"GroupBy": by("total.CurrencyCode"), "Measures": of("Sum total.Amount")}))
	Equal(t, `["19.50"]`, figures(s.ann, Values{"Measures": of("Sum total.Amount")})) // A refusal would tell her of the hidden order.
}

func TestBucketsBeginInTheGivenZone(t *testing.T) {
	t.Parallel()
	ws := emptyShop(t)
	// In Berlin, 28 March 2027 has 23 hours and 31 October has 25.
	for _, placed := range []string{
		"2026-12-31T23:00:00Z", "2027-03-27T22:59:59.999999Z", "2027-03-27T23:00:00Z", "2027-03-28T21:59:59Z", "2027-03-28T22:00:00Z",
		"2027-10-30T22:00:00Z", "2027-10-31T22:59:59Z", "2027-10-31T23:00:00Z",
	} {
		ws.Create("order", Values{"placed": placed, "due": "2027-07-01"})
	}
	berlinDays := `["2027-01-01",1]["2027-03-27",1]["2027-03-28",2]["2027-03-29",1]["2027-10-31",2]["2027-11-01",1]`
	for _, c := range [][4]string{
		{"placed", "Day", "Europe/Berlin", berlinDays},
		{"placed", "Day", "CET", berlinDays},
		{"placed", "Week", "Europe/Berlin", `["2026-12-28",1]["2027-03-22",3]["2027-03-29",1]["2027-10-25",2]["2027-11-01",1]`},
		{"placed", "Month", "Europe/Berlin", `["2027-01-01",1]["2027-03-01",4]["2027-10-01",2]["2027-11-01",1]`},
		{"placed", "Quarter", "Asia/Calcutta", `["2027-01-01",5]["2027-10-01",3]`},
		{"placed", "Year", "", `["2026-01-01",1]["2027-01-01",7]`},
		{"due", "Month", "Pacific/Pago_Pago", `["2027-07-01",8]`},
		{"due", "Day", "Pacific/Kiritimati", `["2027-07-01",8]`},
	} {
		expect(t, c[:3], c[3], figures(ws.Client, Values{"GroupBy": []Values{{"Field": c[0], "Bucket": c[1]}}, "TimeZone": c[2]}))
	}
}

func TestBucketsAgreeWithGoInOddZones(t *testing.T) {
	t.Parallel()
	ws := emptyShop(t)
	start := time.Date(2027, 7, 1, 0, 0, 0, 0, time.UTC)
	at := func(i int) time.Time { return start.Add(time.Duration(i) * 15 * time.Minute) }
	seed(t, ws.Client, "order", 96, func(i int) Values { return Values{"placed": at(i)} })
	for _, name := range []string{"UTC", "EET", "WET", "MET", "EST", "EST5EDT", "Etc/GMT+5", "Asia/Kathmandu", "Europe/Kiev", "Australia/Lord_Howe"} {
		zone, _ := zones.Load(name)
		counts, want := map[string]int{}, ""
		for i := range 96 {
			counts[at(i).In(zone).Format(time.DateOnly)]++
		}
		for _, day := range slices.Sorted(maps.Keys(counts)) {
			want += fmt.Sprintf("[%q,%d]", day, counts[day])
		}
		expect(t, name, want, figures(ws.Client, Values{"GroupBy": []Values{{"Field": "placed", "Bucket": "Day"}}, "TimeZone": name}))
	}
}

func TestBadAggregatesNameTheirCause(t *testing.T) {
	t.Parallel()
	ws := emptyShop(t)
	for _, c := range []struct {
		request       Values
		member, cause string
	}{
		{Values{"TimeZone": "+02:00"}, "@TimeZone", "no time zone"},
		{Values{"Rows": "title"}, "@Rows", "no table"},
		{Values{"GroupBy": by("total")}, "@GroupBy[0]", "name one of its parts"},
		{Values{"GroupBy": by("lines.qty")}, "@GroupBy[0]", "many rows"},
		{Values{"GroupBy": []Values{{"Field": "title", "Bucket": "Day"}}}, "@GroupBy[0]", "needs a Date"},
		{Values{"GroupBy": []Values{{"Field": "due", "Bucket": "Hour"}}}, "@GroupBy[0]", "one of"},
		{Values{"Measures": of("Count", "Sum title")}, "@Measures[1]", "must fit"},
		{Values{"Measures": of("Median due")}, "@Measures[0]", "one of"},
		{Values{"Measures": of("Sum")}, "@Measures[0]", "needs a Field"},
		{Values{"Rows": "lines", "Measures": of("Sum total.Amount")}, "@Measures[0]", "once for each row"},
		{Values{"GroupBy": slices.Repeat(by("due"), query.MaxGroupKeys+1)}, "", "at most"},
		{Values{"Measures": slices.Repeat(of("Count"), query.MaxMeasures+1)}, "", "at most"},
	} {
		aggregate(ws.Client, c.request).Fails(400, "query.aggregate.invalid"+c.member).Says(c.cause)
	}
	aggregate(ws.Client, Values{"GroupBy": slices.Repeat(by("due"), query.MaxGroupKeys), "Measures": slices.Repeat(of("Count"), query.MaxMeasures)}).OK()
}

func TestTooManyGroupsAreRefusedNotCut(t *testing.T) {
	t.Parallel()
	ws := emptyShop(t)
	rows := slices.Repeat([]Values{{"Values": Values{}}}, query.MaxGroups/10)
	seed(t, ws.Client, "order", 10, func(i int) Values { return Values{"title": fmt.Sprint(i), "lines": rows} })
	request := Values{"Rows": "lines", "GroupBy": by("lines.Id")}
	Equal(t, query.MaxGroups, len(Data[entitywire.AggregateResult](aggregate(ws.Client, request)).Items))
	ws.Create("order", Values{"lines": rows[:1]})
	aggregate(ws.Client, request).Fails(422, "query.aggregate.tooManyGroups")
}
