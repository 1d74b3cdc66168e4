package value

import (
	"encoding/binary"
	"strings"

	"github.com/jackc/pgx/v5/pgtype"
)

// PostgreSQL counts from the year 2000.
const (
	daysTo2000   = 10957
	microsTo2000 = daysTo2000 * secondsPerDay * 1_000_000
)

// SQLType names the PostgreSQL type in which values of the kind are bound.
func (k Kind) SQLType() string {
	return [...]string{"text", "boolean", "bigint", "numeric", "text", "date", "timestamptz", "uuid", "interval", "time", "json", "bytea"}[k]
}

// SelectAs returns the select-list entry for a column, in the form that Decode reads.
func (k Kind) SelectAs(column string) string {
	if k == Decimal || k == JSON {
		return column + "::text"
	}
	return column
}

// AppendBinary writes a value that is not empty, in the form that Decode reads.
func (v Value) AppendBinary(dst []byte) []byte {
	switch v.kind {
	case Boolean:
		return append(dst, byte(v.n))
	case Integer, Time:
		return binary.BigEndian.AppendUint64(dst, uint64(v.n))
	case Date:
		return binary.BigEndian.AppendUint32(dst, uint32(v.n-daysTo2000))
	case DateTime:
		return binary.BigEndian.AppendUint64(dst, uint64(v.n-microsTo2000))
	default:
		return append(dst, v.s...)
	}
}

// Decode reads a column that is not NULL, as pgx receives it. Text shares the memory of raw.
func Decode(kind Kind, raw string) Value {
	v := Value{kind: kind}
	switch kind {
	case Text, ID, JSON:
		v.s = raw
		return v
	case Decimal:
		v.s = raw
		if strings.IndexByte(raw, '.') >= 0 {
			v.s = strings.TrimSuffix(strings.TrimRight(raw, "0"), ".")
		}
		return v
	}
	v.n = signed(raw)
	switch kind {
	case Date:
		v.n += daysTo2000
	case DateTime:
		v.n += microsTo2000
	}
	return v
}

// The methods below let pgx bind a Value, or a slice of them, to a parameter of its SQLType.

// BoolValue implements pgtype.BoolValuer.
func (v Value) BoolValue() (pgtype.Bool, error) {
	return pgtype.Bool{Bool: v.n != 0, Valid: v.kind != Null}, nil
}

// Int64Value implements pgtype.Int64Valuer.
func (v Value) Int64Value() (pgtype.Int8, error) {
	return pgtype.Int8{Int64: v.n, Valid: v.kind != Null}, nil
}

// NumericValue implements pgtype.NumericValuer.
func (v Value) NumericValue() (pgtype.Numeric, error) {
	if v.kind == Null {
		return pgtype.Numeric{}, nil
	}
	d := v.Number()
	return pgtype.Numeric{Int: d.Coefficient(), Exp: d.Exponent(), Valid: true}, nil
}

// TextValue implements pgtype.TextValuer.
func (v Value) TextValue() (pgtype.Text, error) {
	if v.kind == Text {
		return pgtype.Text{String: v.s, Valid: true}, nil
	}
	return pgtype.Text{String: v.String(), Valid: v.kind != Null}, nil
}

// DateValue implements pgtype.DateValuer.
func (v Value) DateValue() (pgtype.Date, error) {
	return pgtype.Date{Time: v.Time(), Valid: v.kind != Null}, nil
}

// TimestamptzValue implements pgtype.TimestamptzValuer.
func (v Value) TimestamptzValue() (pgtype.Timestamptz, error) {
	return pgtype.Timestamptz{Time: v.Time(), Valid: v.kind != Null}, nil
}

// UUIDValue implements pgtype.UUIDValuer.
func (v Value) UUIDValue() (pgtype.UUID, error) {
	return pgtype.UUID{Bytes: v.UUID(), Valid: v.kind != Null}, nil
}

// IntervalValue implements pgtype.IntervalValuer.
func (v Value) IntervalValue() (pgtype.Interval, error) {
	return pgtype.Interval{Microseconds: v.n, Valid: v.kind != Null}, nil
}

// TimeValue implements pgtype.TimeValuer.
func (v Value) TimeValue() (pgtype.Time, error) {
	return pgtype.Time{Microseconds: v.n, Valid: v.kind != Null}, nil
}
