package field

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/currency"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/value"
)

// The parts of a Money.
const (
	AmountPart   = "Amount"
	CurrencyPart = "CurrencyCode"
)

// newerCurrencies are the ISO 4217 codes that x/text may not know.
var newerCurrencies = []string{"MRU", "SLE", "STN", "UYW", "VED", "VES", "XAD", "XCG", "ZWG"}

func currencyCode(written string) (string, bool) {
	code := strings.ToUpper(strings.TrimSpace(written))
	_, err := currency.ParseISO(code)
	return code, err == nil || slices.Contains(newerCurrencies, code)
}

var moneyType = behaviour{
	kind: value.JSON, settings: []string{"Scale", "Currency", "Minimum", "Maximum"}, unordered: true,
	configure: func(f *Field) *fault.Error {
		if code, known := currencyCode(f.Currency); known {
			f.Currency = code
		} else if f.Currency != "" {
			return invalid("Currency", "%s is no ISO 4217 currency code.", fault.Quote(f.Currency))
		}
		if problem := configureScale(f); problem != nil {
			return problem
		}
		f.addPart(AmountPart, value.Decimal, f.Places)
		f.addPart(CurrencyPart, value.Text, 0)
		return f.limitRange(value.Decimal, f.Parts[0].Extract)
	},
	// With no amount it is empty, and with no currency it takes the field's.
	normalise: func(f *Field, v value.Value) (value.Value, error) {
		parts, err := f.readParts(v)
		if err != nil || parts[0].IsNull() {
			return value.Value{}, err
		}
		code, known := currencyCode(cmp.Or(strings.TrimSpace(parts[1].Text()), f.Currency))
		if code == "" {
			return v, errors.New("needs a CurrencyCode")
		} else if !known {
			return v, fmt.Errorf("has the CurrencyCode %s, which is not in ISO 4217", fault.Quote(code))
		}
		return f.writeParts([]value.Value{parts[0], value.OfText(code)}), nil
	},
	check: func(f *Field, v value.Value) *fault.Error { return checkDigits(f, f.Parts[0].Extract(v)) },
}
