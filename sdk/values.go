package sdk

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/shopspring/decimal"
)

// Time is a time of day, in no zone.
type Time struct {
	Hour, Minute, Second, Microsecond int
}

// String writes the time as 09:30:00. One that does not exist is written as it is, and refused on save.
func (t Time) String() string {
	fraction := strings.TrimRight(fmt.Sprintf(".%06d", t.Microsecond), "0")
	return fmt.Sprintf("%02d:%02d:%02d%s", t.Hour, t.Minute, t.Second, strings.TrimSuffix(fraction, "."))
}

// MarshalText implements [encoding.TextMarshaler].
func (t Time) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (t *Time) UnmarshalText(text []byte) error {
	parsed, err := time.Parse(time.TimeOnly, string(text))
	*t = Time{parsed.Hour(), parsed.Minute(), parsed.Second(), parsed.Nanosecond() / 1000}
	return err
}

// Money is an amount in a currency. With no CurrencyCode, it is saved in its field's.
type Money struct {
	Amount       decimal.Decimal
	CurrencyCode string `json:",omitzero"`
}

// Address is a place. It has both coordinates or neither, and one that says nothing is saved as empty.
type Address struct {
	Line1      string           `json:",omitzero"`
	Line2      string           `json:",omitzero"`
	City       string           `json:",omitzero"`
	Region     string           `json:",omitzero"`
	PostalCode string           `json:",omitzero"`
	Country    string           `json:",omitzero"`
	Latitude   *decimal.Decimal `json:",omitzero"`
	Longitude  *decimal.Decimal `json:",omitzero"`
}

// Included holds the records that a query asked for with Include. [Entity.In] reads them.
type Included map[string][]json.RawMessage
