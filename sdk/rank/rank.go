// Package rank makes keys that keep things in an order of one's choosing. There is room for
// another key between any two, so moving one thing changes only its own key.
//
// Keys hold digits and letters, never end in "0", and are ordered by their bytes. In PostgreSQL,
// compare them under COLLATE "C".
package rank

import (
	"errors"
	"strings"
)

const digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"

// MaxLength is the longest key. Keys grow by about one character for every six that go into one gap.
const MaxLength = 255

// The reasons why there is no key.
var (
	ErrInvalid = errors.New("rank: a bound is not a key")
	ErrOrder   = errors.New("rank: the lower bound is not before the upper one")
	ErrCrowded = errors.New("rank: the gap is too narrow; give its neighbours new keys with Spread")
)

func isBound(key string) bool {
	return len(key) <= MaxLength && strings.Trim(key, digits) == "" && !strings.HasSuffix(key, "0")
}

// Between returns a key after lower and before upper. An empty bound is the start or the end.
func Between(lower, upper string) (string, error) {
	switch {
	case !isBound(lower) || !isBound(upper):
		return "", ErrInvalid
	case upper != "" && lower >= upper:
		return "", ErrOrder
	}
	var key []byte
	for i := range MaxLength {
		low, high := 0, len(digits)
		if i < len(lower) {
			low = strings.IndexByte(digits, lower[i])
		}
		if i < len(upper) {
			high = strings.IndexByte(digits, upper[i])
		}
		if high-low > 1 {
			return string(append(key, digits[(low+high)/2])), nil
		}
		if key = append(key, digits[low]); high > low {
			upper = "" // The key is before upper by now, whatever follows.
		}
	}
	return "", ErrCrowded
}

// Spread returns n keys, in order and evenly spaced, between the bounds.
func Spread(lower, upper string, n int) ([]string, error) {
	middle, err := Between(lower, upper)
	if err != nil || n <= 0 {
		return nil, err
	}
	if n == 1 {
		return []string{middle}, nil
	}
	before, err := Spread(lower, middle, n/2)
	if err != nil {
		return nil, err
	}
	after, err := Spread(middle, upper, (n-1)/2)
	if err != nil {
		return nil, err
	}
	return append(append(before, middle), after...), nil
}
