package entity_test

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
)

func TestPagingGivesEveryRowOnceInOrder(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(customers, tickets)
	type row struct {
		title       int
		qty, amount *int
	}
	var rows []row
	var steps []Values
	for i := range 30 {
		r := row{title: i}
		if i%4 != 0 {
			r.qty = new(i % 3)
		}
		if i%5 != 0 {
			r.amount = new(i%2*9 + i%3) // 9 sorts before 10 only as a number.
		}
		rows, steps = append(rows, r), append(steps, CreateStep("ticket", Values{"title": strconv.Itoa(i), "qty": r.qty, "amount": r.amount}))
	}
	ws.Composite(steps...).OK()

	emptyLast := func(n *int) int { return *cmp.Or(n, new(99)) }
	for _, sort := range [][]string{{}, {"-Number"}, {"qty"}, {"-qty"}, {"amount"}, {"qty", "-amount"}, {"-qty", "amount"}, {"-amount", "-qty"}} {
		want := slices.Clone(rows)
		slices.SortFunc(want, func(a, b row) (order int) {
			direction := 1
			for _, key := range sort {
				name, descending := strings.CutPrefix(key, "-")
				direction = map[bool]int{false: 1, true: -1}[descending]
				by := map[string]int{"qty": emptyLast(a.qty) - emptyLast(b.qty), "amount": emptyLast(a.amount) - emptyLast(b.amount)}
				order = cmp.Or(order, direction*by[name])
			}
			return cmp.Or(order, direction*(a.title-b.title))
		})
		var titles []string
		for _, r := range want {
			titles = append(titles, strconv.Itoa(r.title))
		}
		Equal(t, titles, ws.Column("ticket", "title", Values{"Sort": sort, "Limit": 4}))
	}
}

func TestFilters(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(customers, tickets)
	ws.Create("ticket", Values{"title": "5%", "assignee": "red", "due": "2027-07-01", "amount": "0.1", "urgent": true})
	ws.Create("ticket", Values{"title": "55", "assignee": "blue", "due": "2027-07-09", "amount": "987654321098765432.1098"})
	ws.Create("ticket", Values{"title": "Zed", "status": "closed"})
	params := Values{"day": "2027-07-02", "names": []any{"red", nil}, "none": nil, "evil": "' OR 1=1 --"}
	for filter, want := range map[string][]string{
		"record.assignee != 'red'":                        {"55", "Zed"},
		"record.title contains '5%'":                      {"5%"},
		"record.title startsWith '_'":                     nil,
		"record.title < 'a'":                              {"5%", "55", "Zed"},
		"!(record.due < params.day)":                      {"55", "Zed"},
		"record.due - 7 >= params.day":                    {"55"},
		"record.amount + 0.2 == 0.3":                      {"5%"},
		"record.amount == 987654321098765432.1098":        {"55"},
		"record.amount == 987654321098765432.1099":        nil,
		"record.assignee in params.names":                 {"5%", "Zed"},
		"record.status not in ['open']":                   {"Zed"},
		"record.assignee == params.none":                  {"Zed"},
		"record.title == params.evil":                     nil,
		"not record.urgent":                               {"55", "Zed"},
		"record.Number == 'T-2' || record.Number > 2":     {"55", "Zed"},
		"record.CreatedAt > now - duration('1h') && true": {"5%", "55", "Zed"},
	} {
		if got := ws.Column("ticket", "title", Values{"Filter": filter, "Params": params}); !slices.Equal(want, got) {
			t.Errorf("%s: want %v, got %v", filter, want, got)
		}
	}
}

func TestBadQueriesNameTheirCause(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(customers, tickets)
	for filter, cause := range map[string]string{
		"record.nope == 1":                          `no field "nope"`,
		"title == 'x'":                              "record.key",
		"record.title = 'x'":                        "equality is written ==",
		"record.qty == 'x'":                         "must be a number",
		"record.qty":                                "true or false",
		"record.title > record.qty":                 "cannot be used with",
		"record.status == 'opne'":                   "not an option of status",
		"record.due == '01/02/2027'":                "must be a date",
		"record.title == params.missing":            `no parameter "missing"`,
		"record.title == params.nul":                "NUL",
		"record.title == 'a\\x00'":                  "NUL",
		"record.amount > 1e999999999":               "invalid float",
		"old.qty == 1":                              "only in rules",
		"record.title matches '.*'":                 "no operator",
		"map([1], # > 0)":                           "no operator",
		strings.Repeat("!", 101) + "true":           "nested",
		strings.Repeat("(", 4000) + "true":          "unexpected",
		strings.Repeat(" ", 8189) + "true":          "longer than",
		"1 in [" + strings.Repeat("1,", 1000) + "]": "nodes",
	} {
		ws.TryQuery("ticket", Values{"Filter": filter, "Params": Values{"nul": "a\x00"}}).Fails(400, "query.filter.invalid@Filter").Says(cause)
	}
	ws.TryQuery("ticket", Values{"Sort": []string{"nope"}}).Fails(400, "query.sort.invalid@Sort")
	ws.TryQuery("ticket", Values{"Sort": []string{"notes"}}).Fails(400, "query.sort.invalid@Sort")
	ws.TryQuery("ticket", Values{"Limit": 1001}).Fails(400, "request.limit.invalid@Limit")
	ws.TryQuery("ticket", Values{"Limit": 1000}).OK()
	ws.TryQuery("ticket", Values{"Archived": "All"}).Fails(400, "request.malformed@Archived")
	ws.TryQuery("ticket", Values{"Cursor": "nonsense"}).Fails(400, "request.cursor.invalid@Cursor")

	ws.Composite(CreateStep("ticket", Values{"title": "a"}), CreateStep("ticket", Values{"title": "b"})).OK()
	cursor := ws.Query("ticket", Values{"Limit": 1}).NextCursor
	ws.TryQuery("ticket", Values{"Cursor": cursor, "Sort": []string{"-Number"}}).Fails(400, "request.cursor.invalid@Cursor")
}

func TestDeepPageReadsNoMoreThanTheFirst(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(customers, tickets)
	table, column := ws.Table("ticket")
	ws.DB.Run(fmt.Sprintf(`
		INSERT INTO %s (id, version, created_at, created_by, updated_at, updated_by, %s, %s)
		SELECT gen_random_uuid(), 1, now(), 'owner', now(), 'owner', n, (ARRAY['open', 'closed', NULL])[n %% 3 + 1]
		FROM generate_series(1, 30000) n`, table, column["title"], column["status"]))
	ws.DB.Run(`ANALYZE ` + table)

	reader := ws.Another()
	for _, sort := range []string{"status", "-status"} {
		cursor := ws.Query("ticket", Values{"Sort": []string{sort}, "Limit": 1, "Filter": "record.Number == 15000 || record.Number == 15003"}).NextCursor
		for range 10 { // Enough for PostgreSQL to settle on a plan.
			Equal(t, 50, len(reader.Query("ticket", Values{"Sort": []string{sort}, "Cursor": cursor}).Items))
		}
	}
	if read := rowsRead(t, table, ws, reader); read > 20*200+2*30000 { // The second term is for finding the cursors.
		t.Errorf("20 deep pages read %d rows", read)
	}
}

func TestLargeRecordsEndAPageEarly(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(customers, tickets)
	for range 19 {
		ws.Create("ticket", Values{"title": "a", "notes": strings.Repeat("x", 1_000_000)})
	}
	first := ws.Query("ticket", nil)
	Equal(t, 17, len(first.Items))
	Equal(t, 2, len(ws.Query("ticket", Values{"Cursor": first.NextCursor}).Items))
}
