package field

import (
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/value"
)

// MaxInteger is the largest whole number that every JSON reader keeps exact.
const MaxInteger = 1<<53 - 1

var integerType = behaviour{
	kind: value.Integer, settings: rangeSettings, configure: configureRange,
	check: func(f *Field, v value.Value) *fault.Error {
		if v.Int() > MaxInteger || v.Int() < -MaxInteger {
			return ErrRange.Msgf("%s must be within ±%d.", f.Label(), int64(MaxInteger))
		}
		return nil
	},
}
