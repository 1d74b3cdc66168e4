package rank_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/purlin/purlin/sdk/rank"
)

// insert puts a key at a place in a list that starts and ends with the empty bound.
func insert(t *testing.T, keys []string, at int) []string {
	t.Helper()
	lower, upper := keys[at-1], keys[at]
	key, err := rank.Between(lower, upper)
	if err != nil || key <= lower || upper != "" && key >= upper || strings.HasSuffix(key, "0") {
		t.Fatalf("between %q and %q: got %q, %v", lower, upper, key, err)
	}
	return slices.Insert(keys, at, key)
}

func longest(keys []string) int {
	return len(slices.MaxFunc(keys, func(a, b string) int { return len(a) - len(b) }))
}

func TestKeysStayInOrderAndShort(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	for name, place := range map[string]func(n int) int{
		"at the end":     func(n int) int { return n - 1 },
		"at the start":   func(int) int { return 1 },
		"after one key":  func(int) int { return 2 },
		"before one key": func(n int) int { return n - 2 },
		"at random":      func(n int) int { return 1 + random.IntN(n-1) },
	} {
		keys := []string{"", "A", "B", ""}
		for range 10_000 {
			keys = insert(t, keys, place(len(keys)))
		}
		if longest(keys) > 10 {
			t.Errorf("%s: a key has %d characters", name, longest(keys))
		}
	}
}

func TestThereIsAKeyBetweenAnyTwo(t *testing.T) {
	t.Parallel()
	keys := []string{""}
	for i := 0; len(keys[i]) < 4; i++ {
		for _, digit := range "012yz" {
			keys = append(keys, keys[i]+string(digit))
		}
	}
	keys = slices.DeleteFunc(keys, func(key string) bool { return strings.HasSuffix(key, "0") })
	for _, lower := range keys {
		for _, upper := range keys {
			if lower < upper || upper == "" {
				insert(t, []string{lower, upper}, 1)
			}
		}
	}
}

func TestBoundsWithNoKeyBetweenThem(t *testing.T) {
	t.Parallel()
	full := strings.Repeat("z", rank.MaxLength)
	insert(t, []string{full[1:], ""}, 1)
	for bounds, want := range map[[2]string]error{
		{"a", "a"}: rank.ErrOrder, {"b", "a"}: rank.ErrOrder, {full, ""}: rank.ErrCrowded,
		{"a0", ""}: rank.ErrInvalid, {"", "a-b"}: rank.ErrInvalid, {"é", ""}: rank.ErrInvalid, {full + "z", ""}: rank.ErrInvalid,
	} {
		if _, err := rank.Between(bounds[0], bounds[1]); !errors.Is(err, want) {
			t.Errorf("%.10q: want %v, got %v", bounds, want, err)
		}
	}
}

func TestSpread(t *testing.T) {
	t.Parallel()
	for _, n := range []int{0, 1, 2, 3, 10_000} {
		keys, err := rank.Spread("a", "b", n)
		all := slices.Concat([]string{"a"}, keys, []string{"b"})
		if err != nil || !slices.IsSorted(all) || len(slices.Compact(all)) != n+2 || longest(all) > 5 {
			t.Errorf("%d keys: got %d of up to %d characters, %v", n, len(keys), longest(all), err)
		}
	}
}
