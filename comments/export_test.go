package comments

import (
	"time"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/resource"
)

// Stored is a comment, as far as a decision depends on it.
type Stored struct {
	Owner   string
	Deleted bool
}

// Decide is decide for plain values. It gives an outcome or the code of an error.
func Decide(stored map[string]Stored, primaries, effective map[string]string, primary, fallback, target string) (chosen, result string) {
	e := evidence{byID{}, primaries, effective}
	for id, s := range stored {
		if e.comments[id] = (&comment{owner: resource.Ref{Context: s.Owner}}); s.Deleted {
			e.comments[id].deletedAt = &time.Time{}
		}
	}
	chosen, outcome, err := decide(e, primary, fallback, resource.Ref{Context: target})
	if err != nil {
		return "", fault.From(err).Problems[0].Code
	}
	return chosen, string(outcome)
}
