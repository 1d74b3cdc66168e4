package query

import (
	"fmt"
	"testing"
)

func TestSampleChoosesTheWordsThatRuleOutMost(t *testing.T) {
	t.Parallel()
	for want, has := range map[string]func(i int) [3]bool{
		"[c] false":     func(i int) [3]bool { return [3]bool{true, true, i%2 == 0} },
		"[b c] true":    func(i int) [3]bool { return [3]bool{true, i%2 == 0, i%2 == 1} },
		"[a b c] false": func(i int) [3]bool { return [3]bool{i%3 != 0 && i%2 == 0, i%3 != 1 && i%2 == 0, i%3 != 2 && i%2 == 0} },
	} {
		s := sample{records: make([]uint, sampled), size: 1e6}
		for i := range s.records {
			for word, there := range has(i) {
				if there {
					s.records[i] |= 1 << word
				}
			}
		}
		if chosen, few := s.telling([]string{"a", "b", "c"}, 0.04); fmt.Sprint(chosen, few) != want {
			t.Errorf("want %s, got %v %v", want, chosen, few)
		}
	}
}
