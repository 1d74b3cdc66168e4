package principals

import (
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire/principalwire"
)

// MaxNameLength is the most characters in a name or an address.
const MaxNameLength = 254

// The limits of ExtendedData. The lengths are in characters.
const (
	MaxExtendedEntries     = 32
	MaxExtendedKeyLength   = 128
	MaxExtendedValueLength = 2048
)

var (
	idPattern   = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_.:@|+-]{0,127}$`)
	reservedKey = regexp.MustCompile(`(?i)^purlin[.:]`)
)

// chooseID checks the id that a request gives, or else makes one.
func chooseID(id string) (string, *fault.Error) {
	switch {
	case id == "":
		return uuid.Must(uuid.NewV7()).String(), nil
	case !idPattern.MatchString(id):
		return id, ErrInvalid.Msgf("An Id has 1 to 128 letters, digits or signs of _.:@|+- and starts with a letter or digit.").At("Id")
	case strings.EqualFold(id, principalwire.SystemID):
		return id, ErrInvalid.Msgf("The id %q is reserved.", principalwire.SystemID).At("Id")
	}
	return id, nil
}

func checkName(member, name string) *fault.Error {
	if strings.TrimSpace(name) == "" || !value.IsLine(name, MaxNameLength) {
		return ErrInvalid.Msgf("%s must be one line of 1 to %d characters.", member, MaxNameLength).At(member)
	}
	return nil
}

// replaceExtended puts what a request gives in the place of the stored data, which is then never nil.
func replaceExtended(stored *principalwire.ExtendedData, given principalwire.ExtendedData) *fault.Error {
	if given != nil {
		*stored = given
	} else if *stored == nil {
		*stored = principalwire.ExtendedData{}
	}
	if len(given) > MaxExtendedEntries {
		return ErrInvalid.Msgf("ExtendedData has %d entries at most.", MaxExtendedEntries).At("ExtendedData")
	}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		switch {
		case strings.TrimSpace(key) == "" || utf8.RuneCountInString(key) > MaxExtendedKeyLength || utf8.RuneCountInString(given[key]) > MaxExtendedValueLength:
			return ErrInvalid.Msgf("In ExtendedData, a key has 1 to %d characters and a value %d at most. %s does not fit.",
				MaxExtendedKeyLength, MaxExtendedValueLength, fault.Quote(key)).At("ExtendedData")
		case reservedKey.MatchString(key):
			return ErrInvalid.Msgf("Keys that start with purlin. or purlin: are reserved.").At("ExtendedData")
		case !value.IsStorable(key + given[key]):
			return op.ErrBadText.New().At("ExtendedData")
		}
	}
	return nil
}

// asSet returns the texts in order, each once. It is never nil.
func asSet(texts ...string) []string {
	return append([]string{}, slices.Compact(slices.Sorted(slices.Values(texts)))...)
}

// with returns the set with or without one text.
func with(set []string, text string, present bool) []string {
	if present {
		return asSet(append(slices.Clone(set), text)...)
	}
	return slices.DeleteFunc(asSet(set...), func(other string) bool { return other == text })
}

// differing returns the texts that are in just one of two sets.
func differing(a, b []string) []string {
	return slices.DeleteFunc(slices.Concat(a, b), func(text string) bool {
		_, inA := slices.BinarySearch(a, text)
		_, inB := slices.BinarySearch(b, text)
		return inA && inB
	})
}

// one returns the only row of a query, or else the error for none.
func one[T any](rows pgx.Rows, scan pgx.RowToFunc[T], none error) (T, error) {
	row, err := pgx.CollectExactlyOneRow(rows, scan)
	if errors.Is(err, pgx.ErrNoRows) {
		err = none
	}
	return row, err
}
