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

// MaxLength is the longest key. Keys that keep going to one end, or to one side of a key, stay short.
// Those that close in on a place from both sides grow by a character for every few.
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
	g, err := findGap(lower, upper)
	if err != nil {
		return "", err
	}
	// A run of the highest or the lowest digit comes of keys that keep going to one side, as when
	// appending. Halving would add a digit for every six of them, so the next one is counted instead.
	key := g.middle()
	if g.run > 1 && g.upper == "" {
		key = g.prefix + count(g.lower, g.run, 1)
	} else if g.run > 1 && g.lower == "" {
		key = g.prefix + count(g.upper, g.run, -1)
	}
	if len(key) > MaxLength {
		return g.middle(), nil
	}
	return key, nil
}

// gap is the first place at which there is a free digit between two bounds.
type gap struct {
	// prefix comes before that place, and lower and upper are what still binds from there on.
	prefix, lower, upper string
	// run counts the digits at the end of prefix at which one side was open and the other full.
	run int
}

func findGap(lower, upper string) (gap, error) {
	switch {
	case !isBound(lower) || !isBound(upper):
		return gap{}, ErrInvalid
	case upper != "" && lower >= upper:
		return gap{}, ErrOrder
	}
	for g := (gap{lower: lower, upper: upper}); len(g.prefix) < MaxLength; {
		low, high := g.bounds()
		if high-low > 1 {
			return g, nil
		}
		if g.upper == "" || g.lower == "" && high == 0 {
			g.run++
		} else if high > low {
			g.upper, g.run = "", 0 // The key is before upper by now, whatever follows.
		}
		g.prefix, g.lower, g.upper = g.prefix+digits[low:low+1], tail(g.lower), tail(g.upper)
	}
	return gap{}, ErrCrowded
}

func tail(key string) string { return key[min(1, len(key)):] }

// bounds returns the digits between which the next one must lie.
func (g gap) bounds() (low, high int) {
	if high = len(digits); g.upper != "" {
		high = strings.IndexByte(digits, g.upper[0])
	}
	if g.lower != "" {
		low = strings.IndexByte(digits, g.lower[0])
	}
	return low, high
}

func (g gap) middle() string {
	low, high := g.bounds()
	return g.prefix + string(digits[(low+high)/2])
}

// count adds 1 or -1 to the first width digits of a key.
func count(key string, width, step int) string {
	number := []byte(key + strings.Repeat("0", width))[:width]
	for i := width - 1; i >= 0; i-- {
		digit := strings.IndexByte(digits, number[i]) + step
		if number[i] = digits[(digit+len(digits))%len(digits)]; digit >= 0 && digit < len(digits) {
			break
		}
	}
	return strings.TrimRight(string(number), "0")
}

// Spread returns n keys, in order and evenly spaced, between the bounds.
func Spread(lower, upper string, n int) ([]string, error) {
	g, err := findGap(lower, upper)
	if err != nil || n <= 0 {
		return nil, err
	}
	middle := g.middle()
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
