package secrets

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
)

// MaxAlternatives is how many secrets an endpoint or a webhook may name. Any of them will do, so that
// one can replace another without a failed request.
const MaxAlternatives = 4

// CheckKeys refuses a member of a request that is no list of alternatives.
func CheckKeys(member string, keys []string) (problem *fault.Error) {
	if len(keys) == 0 || len(keys) > MaxAlternatives {
		return ErrBadKey.Msgf("Give the keys of 1 to %d secrets.", MaxAlternatives).At(member)
	}
	for i, key := range keys {
		problem = cmp.Or(problem, CheckKey(fmt.Sprintf("%s[%d]", member, i), key))
	}
	return problem
}

// Values opens those of the alternatives that can be read and that pass a check. If none does, the
// error is that of the first.
func Values(snapshot *config.Snapshot, keys []string, check func(key, value string) error) (values []string, first error) {
	for _, key := range keys {
		value, err := Value(snapshot, key)
		if err == nil {
			err = check(key, value)
		}
		if first = cmp.Or(first, err); err == nil {
			values = append(values, value)
		}
	}
	if values == nil {
		return nil, first
	}
	return values, nil
}

// Needed returns the alternative that a plan should ask for: one that is there, or else the first.
func Needed(snapshot *config.Snapshot, keys []string) string {
	return keys[max(0, slices.IndexFunc(keys, func(key string) bool { return Available(snapshot, key) == nil }))]
}
