package expr

import (
	"strings"
	"time"
	"unicode/utf8"

	"github.com/shopspring/decimal"

	"github.com/purlin/purlin/internal/value"
)

// operator is an operator or function, with its meaning in Go beside its meaning in SQL.
// Its SQL must never fail, as PostgreSQL may try it on a row that the caller cannot see.
// If an operand is empty, a Boolean result is false and any other is empty.
type operator struct {
	// operands are the kinds that it takes, where Decimal stands for any number.
	operands []value.Kind
	result   value.Kind
	// sql names each operand once, so that nesting cannot multiply the text.
	sql  string
	eval func(a, b value.Value) value.Value
}

// divisionPlaces is where a quotient is cut off.
const divisionPlaces = 18

const (
	number   = value.Decimal
	text     = value.Text
	date     = value.Date
	instant  = value.DateTime
	duration = value.Duration
)

func kinds(k ...value.Kind) []value.Kind { return k }

// operators lists the overloads of each name. The first that fits is taken.
var operators = map[string][]*operator{
	"+": {
		arithmetic("%s::numeric + %s", decimal.Decimal.Add),
		{kinds(date, number), date, "purlin.add_days(%s, %s::numeric)", addDays},
		{kinds(instant, duration), instant, "purlin.add_time(%s, %s)", func(a, b value.Value) value.Value { return shift(a, b.Int()) }},
		{kinds(text, text), text, "%s || %s", func(a, b value.Value) value.Value { return value.OfText(a.Text() + b.Text()) }},
	},
	"-": {
		arithmetic("%s::numeric - %s", decimal.Decimal.Sub),
		{kinds(number), number, "-%s::numeric", func(a, _ value.Value) value.Value { return value.OfDecimal(a.Number().Neg()) }},
		{kinds(date, date), number, "%s - %s", func(a, b value.Value) value.Value { return value.OfInt(a.Int() - b.Int()) }},
		{kinds(date, number), date, "purlin.add_days(%s, -%s::numeric)", func(a, b value.Value) value.Value {
			return addDays(a, value.OfDecimal(b.Number().Neg()))
		}},
		{kinds(instant, duration), instant, "purlin.add_time(%s, -%s)", func(a, b value.Value) value.Value { return shift(a, -b.Int()) }},
	},
	"*": {arithmetic("%s::numeric * %s", decimal.Decimal.Mul)},
	"/": {division("div(%s::numeric * 1e18, NULLIF(%s::numeric, 0)) * 1e-18", func(a, b decimal.Decimal) decimal.Decimal {
		quotient, _ := a.QuoRem(b, divisionPlaces)
		return quotient
	})},
	"%": {division("mod(%s::numeric, NULLIF(%s::numeric, 0))", decimal.Decimal.Mod)},

	"contains":   {textTest("strpos(%s, %s) > 0", strings.Contains)},
	"startsWith": {textTest("starts_with(%s, %s)", strings.HasPrefix)},
	"endsWith":   {textTest("starts_with(reverse(%s), reverse(%s))", strings.HasSuffix)},

	"len": {{kinds(text), number, "char_length(%s)", func(a, _ value.Value) value.Value {
		return value.OfInt(int64(utf8.RuneCountInString(a.Text())))
	}}},
	"abs": {{kinds(number), number, "abs(%s::numeric)", func(a, _ value.Value) value.Value { return value.OfDecimal(a.Number().Abs()) }}},
	"round": {
		{kinds(number), number, "round(%s::numeric)", round},
		{kinds(number, number), number, "round(%s::numeric, %s::integer)", round},
	},
	"duration": {{kinds(duration), duration, "%s", func(a, _ value.Value) value.Value { return a }}},
}

// orderings take any two operands of one kind.
var orderings = map[string]*operator{
	"<":  ordering("%s < %s", func(order int) bool { return order < 0 }),
	"<=": ordering("%s <= %s", func(order int) bool { return order <= 0 }),
	">":  ordering("%s > %s", func(order int) bool { return order > 0 }),
	">=": ordering("%s >= %s", func(order int) bool { return order >= 0 }),
}

func ordering(sql string, holds func(int) bool) *operator {
	return &operator{nil, value.Boolean, sql, func(a, b value.Value) value.Value { return value.OfBool(holds(value.Compare(a, b))) }}
}

func arithmetic(sql string, f func(a, b decimal.Decimal) decimal.Decimal) *operator {
	return &operator{kinds(number, number), number, sql, func(a, b value.Value) value.Value {
		return value.OfDecimal(f(a.Number(), b.Number()))
	}}
}

// division is arithmetic that is empty for a divisor of zero.
func division(sql string, f func(a, b decimal.Decimal) decimal.Decimal) *operator {
	return &operator{kinds(number, number), number, sql, func(a, b value.Value) value.Value {
		if b.Number().IsZero() {
			return value.Value{}
		}
		return value.OfDecimal(f(a.Number(), b.Number()))
	}}
}

func textTest(sql string, holds func(a, b string) bool) *operator {
	return &operator{kinds(text, text), value.Boolean, sql, func(a, b value.Value) value.Value {
		return value.OfBool(holds(a.Text(), b.Text()))
	}}
}

// beyondAnyDate is more days than lie between any two dates.
var beyondAnyDate = decimal.NewFromInt(10_000_000)

// addDays drops a fraction of a day, and is empty outside the years 1 to 9999.
func addDays(day, days value.Value) value.Value {
	if days.Number().Abs().GreaterThan(beyondAnyDate) {
		return value.Value{}
	}
	return value.OfDays(day.Int() + days.Number().IntPart())
}

func round(n, places value.Value) value.Value {
	return value.OfDecimal(n.Number().Round(int32(places.Int())))
}

// shift is empty outside the years 1 to 9999.
func shift(t value.Value, micros int64) value.Value {
	shifted := time.UnixMicro(t.Int() + micros).UTC()
	if value.OfDate(shifted).IsNull() {
		return value.Value{}
	}
	return value.OfTime(shifted)
}
