package expr_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/purlin/purlin/internal/expr"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/internal/value"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

// columns lists, for each column, the texts that its rows and the literals are drawn from.
var columns = []struct {
	name    string
	kind    value.Kind
	samples []string
}{
	{"i", value.Integer, []string{"0", "1", "-7", "3", "9007199254740991"}},
	{"d", value.Decimal, []string{"0", "0.1", "-2.5", "3", "0.5", "987654321098765432.1098"}},
	{"s", value.Text, []string{"", "a", "B", "5%", "_", "é", "ab", "ann", "😀"}},
	{"t", value.Text, []string{"", "a", "b", "Z", "clerk"}},
	{"day", value.Date, []string{"2027-07-01", "2027-07-04", "0001-01-01", "9999-12-31"}},
	{"at", value.DateTime, []string{"2027-07-01T00:00:00Z", "2027-04-03T13:59:59.999999Z", "1969-01-01T00:00:00Z"}},
	{"b", value.Boolean, nil},
}

// grammar gives the forms of each type of expression. The first `leaves` hold no expression.
var grammar = map[byte]struct {
	leaves int
	forms  []string
}{
	'B': {4, []string{
		"record.b", "true", "false", "null", "(B && B)", "(B || B)", "(!B)", "(B == B)", "(B != B)", "(B ?? B)", "(B ? B : B)",
		"(N O N)", "(S O S)", "(D O D)", "(T O T)", "(N O N)", "(S O S)", "(S contains S)", "(S startsWith S)", "(S endsWith S)",
		"(N in [#, #])", "(N not in [#, null])", "(S in [$, $, null])", "(S in [])", "(S in user.Roles)", "(D in [@])", "(B in [null])",
	}},
	'N': {4, []string{
		"record.i", "record.d", "#", "null", "(N + N)", "(N - N)", "(N * N)", "(N / N)", "(N % N)", "(-N)", "abs(N)", "round(N)",
		"len(S)", "(record.day - (D ?? today))", "(N ?? N)", "(B ? N : N)",
	}},
	'S': {5, []string{"record.s", "record.t", "$", "user.Id", "null", "(S ?? S)", "(B ? S : S)"}},
	'D': {2, []string{"record.day", "today", "(record.day ?? @)", "(D + N)", "(D - abs(N))", "(D ?? D)"}},
	'T': {2, []string{"record.at", "now", "(T + duration('24h'))", "(T - duration('1us'))", "(B ? T : T)"}},
}

func expression(t *rapid.T, symbol byte, depth int) string {
	pick := func(from ...string) string { return rapid.SampledFrom(from).Draw(t, "choice") }
	forms := grammar[symbol].forms
	if depth == 0 {
		forms = forms[:grammar[symbol].leaves]
	} else if rapid.IntRange(0, 3).Draw(t, "leaf") > 0 {
		forms = forms[grammar[symbol].leaves:]
	}
	var source strings.Builder
	form := pick(forms...)
	for i := range len(form) {
		switch c := form[i]; {
		case c == '#':
			source.WriteString("(" + pick(append(columns[0].samples, columns[1].samples...)...) + ")")
		case c == '$':
			source.WriteString("'" + pick(columns[2].samples...) + "'")
		case c == '@':
			source.WriteString("'" + pick(columns[4].samples...) + "'")
		case c == 'O':
			source.WriteString(pick("==", "!=", "<", "<=", ">", ">="))
		case grammar[c].forms != nil:
			source.WriteString(expression(t, c, depth-1))
		default:
			source.WriteByte(c)
		}
	}
	return source.String()
}

func TestMemoryAndSQLAgree(t *testing.T) {
	db := pgtest.Open(t, pgtest.Database(t))
	db.Run(`CREATE TABLE r (n int, i bigint, d numeric(38, 4), s text COLLATE "C", t text COLLATE "C", day date, at timestamptz, b boolean)`)
	var rows [][]value.Value
	for n := range 120 {
		row, args := make([]value.Value, len(columns)), []any{n}
		for slot, c := range columns {
			if choice := (n*(slot+3) + n/(slot+2)) % (max(len(c.samples), 2) + 1); c.kind == value.Boolean && choice < 2 {
				row[slot] = value.OfBool(choice == 1)
			} else if choice < len(c.samples) {
				row[slot], _ = value.Parse(c.kind, c.samples[choice])
			}
			args = append(args, row[slot])
		}
		rows = append(rows, row)
		db.Run(`INSERT INTO r VALUES ($1, $2, $3, $4, $5, $6, $7, $8)`, args...)
	}
	scope := expr.Scope{JoinText: true, Record: func(name string) (expr.Column, bool) {
		for slot, c := range columns {
			if c.name == name {
				return expr.Column{Kind: c.kind, Slot: slot, SQL: func(alias string) string { return alias + "." + name }}, true
			}
		}
		return expr.Column{}, false
	}}

	rapid.Check(t, func(rt *rapid.T) {
		for range 20 {
			source := expression(rt, 'B', 4)
			condition, err := expr.Compile(source, scope)
			if err != nil {
				rt.Fatalf("%s: %v", source, err)
			}
			env := &expr.Env{UserID: "ann", Roles: []string{"clerk", "a"}, Now: time.Date(2027, 7, 1, 0, 0, 0, 0, time.UTC)}
			var args pg.Args
			var inSQL, inMemory []int
			where := condition.SQL(env, "r", &args)
			if err := db.QueryRow(t.Context(), `SELECT ARRAY(SELECT n FROM r WHERE `+where+` ORDER BY n)`, args...).Scan(&inSQL); err != nil {
				rt.Fatalf("%s\n%s: %v", source, where, err)
			}
			for n, row := range rows {
				if env.Record = row; condition.Holds(env) {
					inMemory = append(inMemory, n)
				}
			}
			if fmt.Sprint(inSQL) != fmt.Sprint(inMemory) {
				rt.Fatalf("%s\n%s %v\nSQL:    %v\nmemory: %v", source, where, args, inSQL, inMemory)
			}
		}
	})
}

func TestMeaning(t *testing.T) {
	for _, source := range []string{
		"0.1 + 0.2 == 0.3", "'é😀' == 'é😀' && 1.10 == 1.1", "1 / 3 == 0.333333333333333333", "-2 / 3 == -0.666666666666666666", "1 / 0 == null",
		"-7 % 3 == -1", "round(2.5) == 3 && round(-2.5) == -3", "null != 1", "!(null < 1) && !(null >= 1)", "null + 1 == null",
		"(null ?? 2) == 2", "1 < 2 < 3", "len('é😀') == 2", "'B' < 'a'", "today + 1 == '2027-07-02'", "today - '2027-06-01' == 30",
		"today + 9999999 == null", "now + duration('90m') == '2027-07-01T03:30:00+02:00'", "'a' in user.Roles && user.Id == 'ann'",
	} {
		condition, err := expr.Compile(source, expr.Scope{})
		if err != nil || !condition.Holds(&expr.Env{UserID: "ann", Roles: []string{"a"}, Now: time.Date(2027, 7, 1, 0, 0, 0, 0, time.UTC)}) {
			t.Errorf("%s does not hold: %v", source, err)
		}
	}
}
