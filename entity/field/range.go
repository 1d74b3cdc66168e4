package field

import (
	"encoding/json"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/value"
)

// ErrRange reports a value that its field cannot hold.
var ErrRange = fault.Refused("field.outOfRange", "A value is too large or too small for its field.")

var rangeSettings = []string{"Minimum", "Maximum"}

// ranged is a type that has nothing of its own but Minimum and Maximum.
func ranged(kind value.Kind) *behaviour {
	return &behaviour{kind: kind, settings: rangeSettings, configure: configureRange}
}

func configureRange(f *Field) *fault.Error {
	return f.limitRange(f.Kind, func(v value.Value) value.Value { return v })
}

// limitRange applies Minimum and Maximum, which are of the kind, to what measure takes from a value.
func (f *Field) limitRange(kind value.Kind, measure func(value.Value) value.Value) *fault.Error {
	var bounds []value.Value
	for _, end := range []struct {
		member, word string
		raw          *json.RawMessage
		outside      int
	}{{"Minimum", "least", &f.Minimum, -1}, {"Maximum", "most", &f.Maximum, 1}} {
		if len(*end.raw) == 0 {
			continue
		}
		bound, err := value.ParseJSON(kind, *end.raw)
		if err != nil {
			return invalid(end.member, "%s %v.", end.member, err)
		}
		if *end.raw = nil; bound.IsNull() {
			continue
		}
		*end.raw, bounds = bound.AppendJSON(nil, 0), append(bounds, bound)
		f.limits = append(f.limits, func(v value.Value) *fault.Error {
			if value.Compare(measure(v), bound) != end.outside {
				return nil
			}
			return ErrRange.Msgf("%s must be at %s %s.", f.Label(), end.word, bound).With(end.member, bound.String())
		})
	}
	if len(bounds) == 2 && value.Compare(bounds[0], bounds[1]) > 0 {
		return invalid("Maximum", "Maximum is less than Minimum.")
	}
	return nil
}
