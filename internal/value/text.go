package value

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"encoding/json/jsontext"

	"github.com/google/uuid"
	"github.com/shopspring/decimal"
)

// MaxDigits is the most digits that a Decimal has.
const MaxDigits = 38

// maxNumberText bounds the work of reading a number, whatever zeros pad it.
const maxNumberText = 200

// These errors complete a sentence that starts with the name of the value.
var (
	errNotText     = errors.New("must be text")
	errBadText     = errors.New("cannot hold the NUL character or invalid UTF-8")
	errNotBoolean  = errors.New("must be true or false")
	errNotInteger  = errors.New("must be a whole number")
	errNotNumber   = errors.New("must be a number, such as 12.50")
	errManyDigits  = fmt.Errorf("must be a number of at most %d digits", MaxDigits)
	errNotDate     = errors.New("must be a date, such as 2027-07-01")
	errNotDateTime = errors.New("must be a date and time with an offset, such as 2027-07-01T09:30:00Z")
	errNotTime     = errors.New("must be a time of day, such as 09:30:00")
	errStructured  = errors.New("cannot be written as text")
	errNotID       = errors.New("must be a record id")
	errNotDuration = errors.New("must be a duration, such as 1h30m")
)

var errNotOfKind = map[Kind]error{
	Boolean: errNotBoolean, Integer: errNotInteger, Decimal: errNotNumber, Text: errNotText,
	Date: errNotDate, DateTime: errNotDateTime, ID: errNotID, Duration: errNotDuration, Time: errNotTime,
	JSON: errStructured, Rows: errStructured,
}

// IsStorable reports whether PostgreSQL can hold the text.
func IsStorable(text string) bool { return strings.IndexByte(text, 0) < 0 && utf8.ValidString(text) }

// Parse reads a value of the given kind from its text form.
func Parse(kind Kind, text string) (Value, error) {
	switch kind {
	case Text:
		if !IsStorable(text) {
			return Value{}, errBadText
		}
		return OfText(text), nil
	case Integer:
		if v, err := ParseNumber(text); err != nil || v.kind == Integer {
			return v, err
		}
	case Decimal:
		return parseDecimal(text)
	case Date:
		if t, err := time.Parse(time.DateOnly, text); err == nil && t.Year() > 0 {
			return OfDate(t), nil
		}
	case DateTime:
		if t, err := time.Parse(time.RFC3339, strings.ToUpper(text)); err == nil && !OfDate(t.UTC()).IsNull() {
			return OfTime(t), nil
		}
	case Time:
		for _, layout := range []string{time.TimeOnly, "15:04"} {
			if t, err := time.Parse(layout, text); err == nil {
				return Value{kind: Time, n: t.AddDate(1970, 0, 0).UnixMicro()}, nil
			}
		}
	case ID:
		if id, err := uuid.Parse(text); err == nil {
			return OfID(id), nil
		}
	case Duration:
		if d, err := time.ParseDuration(text); err == nil {
			return OfDuration(d), nil
		}
	}
	return Value{}, errNotOfKind[kind]
}

// ParseNumber reads a number exactly: an Integer where it fits, and else a Decimal.
func ParseNumber(text string) (Value, error) {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return OfInt(n), nil
	}
	v, err := parseDecimal(text)
	return v.Narrow(), err
}

// Narrow returns a Decimal as an Integer where it fits one.
func (v Value) Narrow() Value {
	if v.kind == Decimal {
		if n, err := strconv.ParseInt(v.s, 10, 64); err == nil {
			return OfInt(n)
		}
	}
	return v
}

func parseDecimal(text string) (Value, error) {
	if len(text) > maxNumberText {
		return Value{}, errManyDigits
	}
	if i := strings.IndexAny(text, "eE"); i >= 0 {
		exponent, err := strconv.Atoi(text[i+1:])
		if errors.Is(err, strconv.ErrRange) || exponent > maxNumberText || exponent < -maxNumberText {
			return Value{}, errManyDigits
		}
	}
	d, err := decimal.NewFromString(text)
	if err != nil {
		return Value{}, errNotNumber
	}
	v := OfDecimal(d)
	if whole, places := v.Digits(); whole+places > MaxDigits {
		return Value{}, errManyDigits
	}
	return v, nil
}

// ParseJSON reads a value of the given kind from well-formed JSON. null is the empty value.
func ParseJSON(kind Kind, raw []byte) (Value, error) {
	switch token := jsontext.Value(raw).Kind(); {
	case token == 'n':
		return Value{}, nil
	case kind == JSON:
		return parseStructured(raw)
	case kind == Boolean && (token == 't' || token == 'f'):
		return OfBool(token == 't'), nil
	case kind.IsNumber() && token == '0':
		return Parse(kind, string(raw))
	case kind != Boolean && kind != Integer && token == '"':
		var small [64]byte
		text, err := jsontext.AppendUnquote(small[:0], raw)
		if err != nil {
			return Value{}, errBadText
		}
		return Parse(kind, string(text))
	}
	return Value{}, errNotOfKind[kind]
}

func parseStructured(raw []byte) (Value, error) {
	compact, err := jsontext.AppendFormat(nil, raw) // It spells each character in one way, so NUL is \u0000.
	if err != nil || bytes.Contains(bytes.ReplaceAll(compact, []byte(`\\`), nil), []byte(`\u0000`)) {
		return Value{}, errBadText
	}
	return OfJSON(compact), nil
}

// AppendText writes the value's text form, which Parse reads. A Decimal is padded to scale places.
func (v Value) AppendText(dst []byte, scale int) []byte {
	switch v.kind {
	case Boolean:
		return strconv.AppendBool(dst, v.n != 0)
	case Integer:
		return strconv.AppendInt(dst, v.n, 10)
	case Decimal:
		dst = append(dst, v.s...)
		_, places := v.Digits()
		if places == 0 && scale > 0 {
			dst = append(dst, '.')
		}
		for ; places < scale; places++ {
			dst = append(dst, '0')
		}
		return dst
	case Date:
		return v.Time().AppendFormat(dst, time.RFC3339)[:len(dst)+len(time.DateOnly)] // RFC 3339 has a fast path.
	case DateTime:
		return v.Time().AppendFormat(dst, time.RFC3339Nano)
	case Time:
		return v.Time().AppendFormat(dst, "15:04:05.999999")
	case ID:
		id := v.UUID()
		dst = hex.AppendEncode(dst, id[:4])
		for _, group := range [...][]byte{id[4:6], id[6:8], id[8:10], id[10:]} {
			dst = hex.AppendEncode(append(dst, '-'), group)
		}
		return dst
	case Duration:
		return append(dst, (time.Duration(v.n) * time.Microsecond).String()...)
	default:
		return append(dst, v.s...)
	}
}

// AppendJSON writes the value's JSON form, which ParseJSON reads.
func (v Value) AppendJSON(dst []byte, scale int) []byte {
	switch v.kind {
	case Null:
		return append(dst, "null"...)
	case Boolean, Integer, JSON:
		return v.AppendText(dst, 0)
	case Text:
		dst, _ = jsontext.AppendQuote(dst, v.s) // It fails only on invalid UTF-8, which no Text holds.
		return dst
	default:
		return append(v.AppendText(append(dst, '"'), scale), '"')
	}
}

func (v Value) String() string { return string(v.AppendText(nil, 0)) }

// IsLine reports whether a text is one line of at most so many characters, with no control character.
func IsLine(text string, limit int) bool {
	return utf8.ValidString(text) && utf8.RuneCountInString(text) <= limit && !strings.ContainsFunc(text, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp) })
}
