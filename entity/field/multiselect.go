package field

import (
	"errors"
	"slices"

	"encoding/json/v2"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/value"
)

var errNotKeys = errors.New("must be a list of option keys, each once")

// A MultiSelect keeps its keys in the order given.
var multiSelectType = behaviour{
	kind: value.JSON, settings: []string{"Options"}, configure: configureOptions, unordered: true,
	normalise: func(_ *Field, v value.Value) (value.Value, error) {
		var keys []string
		if json.Unmarshal([]byte(v.Text()), &keys) != nil || len(slices.Compact(slices.Sorted(slices.Values(keys)))) < len(keys) {
			return v, errNotKeys
		}
		if !slices.Equal(keys, v.Choices()) { // One needs escapes, and so is no key.
			return v, errNotKeys
		}
		return v, nil
	},
	check: func(f *Field, v value.Value) *fault.Error {
		for _, key := range v.Choices() {
			if problem := checkOption(f, value.OfText(key)); problem != nil {
				return problem
			}
		}
		return nil
	},
}
