package op

import (
	"strconv"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/journal"
)

// attempt numbers the calls of one run of a keyed orchestrating operation. A call is known by
// its content and how often that content has occurred, never by its position: another attempt
// may take another path.
type attempt struct {
	claim  *journal.Claim
	hasher *journal.Hasher
	// byRoute is set if a write with no name is known by its route alone.
	byRoute bool

	mu       sync.Mutex
	contents map[uuid.UUID]*occurrences
	// unstored holds the reads that the next write is to store, and storedBytes counts them all.
	unstored    []journal.Read
	storedBytes int
}

// ErrUnnamedWrite reports a write that could be taken for another.
var ErrUnnamedWrite = fault.Refused("actors.step.unnamedWrite",
	"A saga's step has made two writes by one route. Stage them in one sdk.NewWork, name each with sdk.Step, or make them two steps.")

// KnowWritesByRoute is for background work whose next attempt may run other code, which writes other content. It can
// then make only one write by each route, unless it names them.
func (c *Call) KnowWritesByRoute() { c.attempt.byRoute = true }

func (c *Call) checkStep() error {
	if c.step != nil && c.step.attempt.byRoute && c.StepName == "" && c.step.number > 0 {
		return ErrUnnamedWrite
	}
	return nil
}

type occurrences struct {
	next int
	// failed holds the numbers of writes that did not succeed. They are used again first, so
	// that a failure in one attempt does not shift the numbers against another's.
	failed []int
}

type step struct {
	key     *journal.Key
	attempt *attempt
	content *occurrences
	number  int
}

func (c *Call) parentAttempt() *attempt {
	if c.Parent == nil {
		return nil
	}
	return c.Parent.attempt
}

func (a *attempt) takeStep(content uuid.UUID) *step {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.contents == nil {
		a.contents = map[uuid.UUID]*occurrences{}
	}
	if a.contents[content] == nil {
		a.contents[content] = &occurrences{}
	}
	s := &step{attempt: a, content: a.contents[content]}
	if last := len(s.content.failed) - 1; last >= 0 {
		s.number, s.content.failed = s.content.failed[last], s.content.failed[:last]
	} else {
		s.number = s.content.next
		s.content.next++
	}
	id := a.hasher.Sum(content[:], "occurrence", a.claim.ID.String(), strconv.Itoa(s.number))
	s.key = &journal.Key{ID: id, Fingerprint: content, Claim: a.claim}
	return s
}

func (s *step) giveBack() {
	s.attempt.mu.Lock()
	defer s.attempt.mu.Unlock()
	s.content.failed = append(s.content.failed, s.number)
}

// Stable returns a time and a seed that are the same on every attempt of a keyed orchestrating
// operation. For any other call they are its own time and "".
func (c *Call) Stable() (time.Time, string) {
	if c.attempt == nil {
		return c.Now, ""
	}
	claim := c.attempt.claim
	return claim.Started, c.attempt.hasher.Sum(claim.ID[:], "seed", strconv.FormatInt(claim.Started.UnixMicro(), 10)).String()
}
