// Package value is the one representation of a stored value, shared by records, expressions and
// SQL. It knows each kind's JSON and PostgreSQL forms, and nothing of fields.
package value

import (
	"cmp"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/shopspring/decimal"
)

// Kind is the type of a value.
type Kind uint8

// The kinds. Null is the kind of the empty value.
const (
	Null Kind = iota
	Boolean
	Integer
	Decimal
	Text
	Date
	DateTime
	ID
	Duration
	Time
	// JSON is any JSON value but null, kept as compact text.
	JSON
	// Rows is the rows of a table, of which there is at least one.
	Rows
)

func (k Kind) String() string {
	return [...]string{
		"null", "a boolean", "a number", "a number", "text", "a date", "a date and time", "an id", "a duration", "a time of day",
		"a structured value", "a table",
	}[k]
}

// IsNumber reports whether the kind is Integer or Decimal, which compare with each other.
func (k Kind) IsNumber() bool { return k == Integer || k == Decimal }

// Value is one value, or empty when zero. Two values of one kind are equal exactly when ==.
type Value struct {
	kind Kind
	n    int64  // Boolean, Integer, days or microseconds since 1970, or a Duration or Time in microseconds
	s    string // Text, JSON, a Decimal without trailing zeros, the 16 bytes of an ID, or packed Rows
}

const secondsPerDay = 24 * 60 * 60

// The range of dates, in days since 1970: the years 1 to 9999.
const (
	firstDay = -719162
	lastDay  = 2932896
)

// OfBool makes a Boolean.
func OfBool(b bool) Value {
	if b {
		return Value{kind: Boolean, n: 1}
	}
	return Value{kind: Boolean}
}

// OfInt makes an Integer.
func OfInt(n int64) Value { return Value{kind: Integer, n: n} }

// OfDecimal makes a Decimal.
func OfDecimal(d decimal.Decimal) Value { return Value{kind: Decimal, s: d.String()} }

// OfText makes a Text.
func OfText(s string) Value { return Value{kind: Text, s: s} }

// OfJSON makes a JSON from compact text.
func OfJSON(compact []byte) Value { return Value{kind: JSON, s: string(compact)} }

// OfID makes an ID.
func OfID(id uuid.UUID) Value { return Value{kind: ID, s: string(id[:])} }

// OfTime makes a DateTime, to the microsecond.
func OfTime(t time.Time) Value { return Value{kind: DateTime, n: t.UnixMicro()} }

// OfDuration makes a Duration, to the microsecond.
func OfDuration(d time.Duration) Value { return Value{kind: Duration, n: d.Microseconds()} }

// OfDate makes the Date that t falls on in its own zone.
func OfDate(t time.Time) Value {
	y, m, d := t.Date()
	return OfDays(time.Date(y, m, d, 0, 0, 0, 0, time.UTC).Unix() / secondsPerDay)
}

// OfDays makes a Date from days since 1970. It is empty outside the years 1 to 9999.
func OfDays(days int64) Value {
	if days < firstDay || days > lastDay {
		return Value{}
	}
	return Value{kind: Date, n: days}
}

// Kind returns the value's kind.
func (v Value) Kind() Kind { return v.kind }

// IsNull reports whether the value is empty.
func (v Value) IsNull() bool { return v.kind == Null }

// IsTrue reports whether the value is the Boolean true.
func (v Value) IsTrue() bool { return v.kind == Boolean && v.n != 0 }

// Int returns an Integer, a Date's days, or the microseconds of a DateTime or Duration.
func (v Value) Int() int64 { return v.n }

// Text returns a Text, or the text of a JSON.
func (v Value) Text() string { return v.s }

// UUID returns an ID.
func (v Value) UUID() (id uuid.UUID) {
	copy(id[:], v.s)
	return id
}

// Time returns a DateTime, or the start of a Date, in UTC.
func (v Value) Time() time.Time {
	if v.kind == Date {
		return time.Unix(v.n*secondsPerDay, 0).UTC()
	}
	return time.UnixMicro(v.n).UTC()
}

// Number returns an Integer or a Decimal.
func (v Value) Number() decimal.Decimal {
	if v.kind == Integer {
		return decimal.NewFromInt(v.n)
	}
	return decimal.RequireFromString(v.s)
}

// Digits returns how many digits a Decimal has before and after its point.
func (v Value) Digits() (whole, places int) {
	before, after, _ := strings.Cut(v.s, ".")
	return len(strings.TrimLeft(before, "-0")), len(after)
}

// Compare orders two values that are not empty, and are both numbers or else of one kind.
// Text is ordered by code point.
func Compare(a, b Value) int {
	if a.kind == Decimal || b.kind == Decimal {
		return a.Number().Cmp(b.Number())
	}
	return cmp.Or(cmp.Compare(a.n, b.n), strings.Compare(a.s, b.s))
}
