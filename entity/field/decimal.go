package field

import (
	"cmp"
	"fmt"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/value"
)

// DefaultScale is the Scale of a Decimal or Money that states none.
const DefaultScale = 2

// ErrScale reports a decimal that could be stored only by rounding it.
var ErrScale = fault.Refused("field.scale", "A decimal has more places than its field's Scale. It is never rounded.")

var decimalType = behaviour{
	kind: value.Decimal, settings: []string{"Scale", "Minimum", "Maximum"}, check: checkDigits,
	configure: func(f *Field) *fault.Error { return cmp.Or(configureScale(f), configureRange(f)) },
	sqlType:   func(f *Field) string { return fmt.Sprintf("numeric(%d, %d)", value.MaxDigits, f.Places) },
}

func configureScale(f *Field) *fault.Error {
	if f.Scale == nil {
		f.Scale = new(DefaultScale)
	}
	if f.Places = *f.Scale; f.Places < 0 || f.Places > value.MaxDigits {
		return invalid("Scale", "Scale must be from 0 to %d.", value.MaxDigits)
	}
	return nil
}

func checkDigits(f *Field, v value.Value) *fault.Error {
	switch whole, places := v.Digits(); {
	case places > f.Places:
		return ErrScale.Msgf("%s may have %d decimal places at most.", f.Label(), f.Places).With("Scale", f.Places)
	case whole > value.MaxDigits-f.Places:
		return ErrRange.Msgf("%s may have %d digits at most before its point.", f.Label(), value.MaxDigits-f.Places)
	}
	return nil
}
