package query_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/purlin/purlin/entity/model"
	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/expr"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

const (
	cells = `[
  {Key: n, Type: Integer}, {Key: flag, Type: Boolean}, {Key: clock, Type: Time}, {Key: price, Type: Money, Scale: 2},
  {Key: address, Type: Address}, {Key: notes, Type: Markdown}, {Key: extra, Type: Json}, {Key: who, Type: User},
  {Key: kind, Type: Select, Options: [{Key: a}, {Key: b}]}, {Key: tags, Type: MultiSelect, Options: [{Key: a}, {Key: b}]},
  {Key: link, Type: Reference, Target: thing}, {Key: team, Type: Group}`
	// A thing's rows have the same fields as the thing, where they can.
	things = `
Key: thing
Fields: ` + cells + `, {Key: secret, Type: Boolean}, {Key: crew, Type: Responsibility},
  {Key: rows, Type: Table, Fields: ` + cells + `]}]
Statements: [{Key: big, Check: "sum(record.rows, .n) > record.link.n"}]` + open
)

var cellSamples = []struct {
	key    string
	values []any
}{
	{"n", []any{0, 1, 3, -7}},
	{"flag", []any{true, false}},
	{"clock", []any{"00:00:00", "09:30:00", "23:59:59.999999"}},
	{"price", []any{Values{"Amount": "1", "CurrencyCode": "EUR"}, Values{"Amount": "-2.5", "CurrencyCode": "USD"}, Values{"Amount": "10", "CurrencyCode": "EUR"}}},
	{"address", []any{Values{"City": "a"}, Values{"City": `É "b"`, "Latitude": "1.5", "Longitude": 3}, Values{"Country": "B"}}},
	{"notes", []any{"*a*", "# b", "<br>"}},
	{"extra", []any{Values{}, []int{}, 0, "null"}},
	{"who", []any{"ann", "owner"}},
	{"team", []any{"a", "b"}},
	{"kind", []any{"a", "b"}},
	{"tags", []any{[]string{}, []string{"a"}, []string{"b", "a"}}},
}

// forms gives what each symbol may stand for. Those before the "|" lead to no further expression.
// ‹r› is a record, ‹x› a record or a row, and ‹+B› a ‹B› that may name the row.
var forms = map[string]string{
	"B": "‹x›.flag; ‹x›.extra == null; null != ‹x›.price; ‹x›.tags == null; 'a' in ‹x›.tags; statement.big; ‹x›.kind in ['a', null]; ‹x›.who == user.Id;" +
		"‹x›.team in user.Groups; responsible(‹r›.crew); assigned(‹x›.link.crew); assignedToUser(‹r›.crew, user.Id); assignedToGroup(‹x›.link.crew, 'b') |" +
		"‹S› not in user.Groups;" +
		"‹B› && ‹B›; ‹B› || ‹B›; !‹B›; ‹B› == ‹B›; ‹B› ?? ‹B›; ‹N› ‹o› ‹N›; ‹S› ‹o› ‹S›; ‹C› ‹o› ‹C›; ‹I› ‹o› ‹I›; ‹S› not in ‹x›.tags;" +
		"‹N› in [1, -2.5]; ‹N› not in [0, null]; ‹S› in []; ‹C› in ['09:30:00']; ‹S› contains ‹S›; (‹x›.price ?? ‹x›.address) == null;" +
		"any(‹r›.rows, ‹+B›); all(‹r›.rows, ‹+B›); none(‹r›.rows, ‹+B›); ‹N› ‹o› ‹N›; ‹x›.kind == 'a'; ‹x›.n ‹o› null",
	"N": "‹x›.n; ‹x›.price.Amount; ‹x›.address.Latitude; len(‹r›.rows); len(‹x›.tags); ‹r›.Number; 1; -2.5 |" +
		"sum(‹r›.rows, ‹+N›); count(‹r›.rows, ‹+B›); ‹N› + ‹N›; ‹N› * ‹N›; ‹N› / ‹N›; ‹N› ?? ‹N›; ‹B› ? ‹N› : ‹N›; len(‹S›)",
	"S": "‹x›.address.City; ‹x›.price.CurrencyCode; ‹x›.notes; ‹x›.notes.Text; ‹x›.who; ‹x›.team; 'a'; 'b' | ‹S› ?? ‹S›; ‹B› ? ‹x›.kind : null",
	"C": "‹x›.clock; ‹x›.clock ?? '09:30:00' | ‹C› ?? ‹C›",
	"I": "‹x›.link; ‹x›.Id | ‹I› ?? ‹I›",
}

func randomExpression(t *rapid.T, symbol string, depth int, inRow bool) string {
	pick := func(from ...string) string { return rapid.SampledFrom(from).Draw(t, symbol) }
	switch symbol {
	case "o":
		return pick("==", "!=", "<", "<=", ">", ">=")
	case "r":
		return pick("record", "record.link", "record.link.link")
	case "x":
		if inRow {
			return pick("#", "#.link", "#", "record")
		}
		return pick("record", "record.link", "record", "record.link.link")
	}
	symbol, entersRow := strings.CutPrefix(symbol, "+")
	choices, deeper, _ := strings.Cut(forms[symbol], " |")
	if depth > 0 && rapid.IntRange(0, 3).Draw(t, "leaf") < 3 {
		choices = deeper
	}
	pieces := strings.Split(strings.TrimSpace(pick(strings.Split(choices, ";")...)), "‹")
	for i, piece := range pieces[1:] {
		inner, rest, _ := strings.Cut(piece, "›")
		pieces[i+1] = randomExpression(t, inner, depth-1, inRow || entersRow) + rest
	}
	return "(" + strings.Join(pieces, "") + ")"
}

func makeThings(ws *Workspace) {
	random, links := rand.New(rand.NewPCG(1, 2)), []any{nil}
	values := func() Values {
		all := Values{"link": links[random.IntN(len(links))]}
		for _, cell := range cellSamples {
			if i := random.IntN(len(cell.values) + 1); i < len(cell.values) {
				all[cell.key] = cell.values[i]
			}
		}
		return all
	}
	for i := range 40 {
		thing, rows, crew := values(), make([]Values, random.IntN(4)), []Values{}
		for j := range rows {
			rows[j] = Values{"Values": values()}
		}
		thing["rows"], thing["secret"] = rows, i%5 == 4
		for _, subject := range []Values{{"UserId": "ann"}, {"GroupId": "a"}, {"GroupId": "b"}} {
			if subject["EffectiveFrom"] = time.Now().AddDate([]int{-1, -1, 1}[random.IntN(3)], 0, 0); random.IntN(3) == 0 {
				crew = append(crew, subject)
			}
		}
		thing["crew"] = crew
		links = append(links, ws.Create("thing", thing).ID)
	}
}

// A query runs in SQL. The evaluator is given only the records that are not secret, and must find and
// order the same: so a hidden record counts for exactly as much as an absent one.
func TestQueriesAgreeWithTheEvaluator(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(things)
	ann := ws.User("ann")
	for _, id := range []string{"a", "b"} {
		ws.Post("admin/groups", Values{"Id": id, "Name": id}).OK()
	}
	ws.Do(http.MethodPut, "admin/groups/a/members/ann", nil).OK()
	makeThings(ws)
	catalog, mistakes := model.Compile([]entitywire.Definition{ws.Definition("thing")}, nil, nil, nil)
	Equal(t, 0, len(mistakes))
	thing := catalog.All()[0]
	var visible []model.Row
	byID := map[value.Value]model.Row{}
	stored, err := ws.DB.Query(t.Context(), "SELECT "+thing.Whole.SQL+" FROM "+thing.Table+" r ORDER BY number")
	if err == nil {
		err = thing.Whole.Each(func(row model.Row, _ [][]byte) {
			if !thing.Own().Field("secret").Of(row).IsTrue() {
				visible, byID[row[model.SlotID]] = append(visible, row), row
			}
		})(stored)
	}
	if err != nil || len(visible) != 32 {
		t.Fatal(len(visible), err)
	}

	rapid.Check(t, func(rt *rapid.T) {
		evaluator := func(source string) func(model.Row) value.Value {
			e, err := expr.CompileValue(source, thing.Own().Scope(nil))
			if err != nil {
				rt.Fatalf("%s: %v", source, err)
			}
			return func(row model.Row) value.Value {
				follow := func(_ any, id value.Value) []value.Value { return byID[id] }
				return e.Value(&expr.Env{Record: row, UserID: "ann", Groups: []string{"a"}, Now: time.Now(), Follow: follow})
			}
		}
		for range 5 {
			filter := randomExpression(rt, "B", 3, false)
			sort := randomExpression(rt, rapid.SampledFrom([]string{"N", "S", "B", "C", "I"}).Draw(rt, "sort"), 2, false)
			holds, key := evaluator(filter), evaluator(sort)
			want := slices.DeleteFunc(slices.Clone(visible), func(row model.Row) bool { return !holds(row).IsTrue() })
			slices.SortStableFunc(want, func(a, b model.Row) int { return emptyLast(key(a), key(b)) })
			var inMemory, inSQL []string
			for _, row := range want {
				inMemory = append(inMemory, thing.Number(row))
			}
			for request := (Values{"Filter": filter, "Sort": []string{sort}, "Select": []string{"Id"}, "Limit": 13}); ; {
				answer := ann.TryQuery("thing", request)
				if !answer.Success {
					rt.Fatalf("%v: %s", request, answer.Body)
				}
				page := Data[wire.Page[Record]](answer)
				for _, r := range page.Items {
					inSQL = append(inSQL, r.Number)
				}
				if request["Cursor"] = page.NextCursor; page.NextCursor == nil {
					break
				}
			}
			if fmt.Sprint(inSQL) != fmt.Sprint(inMemory) {
				rt.Fatalf("%s\nby %s\nSQL:    %v\nmemory: %v", filter, sort, inSQL, inMemory)
			}
		}
	})
}

func emptyLast(a, b value.Value) int {
	switch {
	case a.IsNull() && b.IsNull():
		return 0
	case a.IsNull():
		return 1
	case b.IsNull():
		return -1
	}
	return value.Compare(a, b)
}
