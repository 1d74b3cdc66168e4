package field

import (
	"cmp"
	"fmt"
	"regexp"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/value"
)

// MaxOptions is the most options that a field has.
const MaxOptions = 1000

// ErrOption reports a value that is not among its field's options.
var ErrOption = fault.Refused("field.unknownOption", "A value is not one of its field's options.")

var optionKey = regexp.MustCompile(`^[a-z0-9][a-z0-9_]{0,127}$`)

var selectType = behaviour{kind: value.Text, settings: []string{"Options"}, configure: configureOptions, check: checkOption}

func configureOptions(f *Field) *fault.Error {
	if len(f.Options) == 0 || len(f.Options) > MaxOptions {
		return invalid("Options", "A %s field has 1 to %d options.", f.Type, MaxOptions)
	}
	keys := map[string]bool{}
	for i, option := range f.Options {
		if !optionKey.MatchString(option.Key) || keys[option.Key] {
			return invalid(fmt.Sprintf("Options[%d].Key", i),
				"The option key %s must be lower snake_case, and stand only once.", fault.Quote(option.Key))
		}
		keys[option.Key] = true
	}
	f.Literal = func(text string) (value.Value, error) {
		if !keys[text] {
			return value.Value{}, fmt.Errorf("is not an option of %s", f.Key)
		}
		return value.OfText(text), nil
	}
	return nil
}

func checkOption(f *Field, v value.Value) *fault.Error {
	if _, err := f.Literal(v.Text()); err != nil {
		return ErrOption.Msgf("%s has no option %s.", f.Label(), fault.Quote(v.Text()))
	}
	return nil
}

// OptionName returns what people are shown for an option.
func (f *Field) OptionName(key string) string {
	for _, option := range f.Options {
		if option.Key == key {
			return cmp.Or(option.DisplayName, key)
		}
	}
	return key
}
