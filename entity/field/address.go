package field

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/shopspring/decimal"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/value"
)

// MaxAddressPart is the most characters in one part of an address.
const MaxAddressPart = 500

var addressTexts = []string{"Line1", "Line2", "City", "Region", "PostalCode", "Country"}

var errCoordinates = errors.New("needs both a Latitude within ±90 and a Longitude within ±180, or neither")

var addressType = behaviour{
	kind: value.JSON, unordered: true,
	configure: func(f *Field) *fault.Error {
		for _, name := range addressTexts {
			f.addPart(name, value.Text, 0)
		}
		f.addPart("Latitude", value.Decimal, 0)
		f.addPart("Longitude", value.Decimal, 0)
		return nil
	},
	// Texts are trimmed and blank ones dropped, so an address that says nothing is empty.
	normalise: func(f *Field, v value.Value) (value.Value, error) {
		parts, err := f.readParts(v)
		if err != nil {
			return v, err
		}
		for i, name := range addressTexts {
			text := strings.TrimSpace(parts[i].Text())
			if utf8.RuneCountInString(text) > MaxAddressPart || strings.ContainsFunc(text, breaksLine) {
				return v, fmt.Errorf("has a %s that is not one line of %d characters at most", name, MaxAddressPart)
			}
			if parts[i] = value.OfText(text); text == "" {
				parts[i] = value.Value{}
			}
		}
		within := func(v value.Value, degrees int64) bool {
			return !v.IsNull() && v.Number().Abs().LessThanOrEqual(decimal.NewFromInt(degrees))
		}
		latitude, longitude := parts[len(addressTexts)], parts[len(addressTexts)+1]
		if (!latitude.IsNull() || !longitude.IsNull()) && (!within(latitude, 90) || !within(longitude, 180)) {
			return v, errCoordinates
		}
		return f.writeParts(parts), nil
	},
}
