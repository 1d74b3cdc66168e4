package op

import (
	"context"
	"net/http"
	"slices"

	"encoding/json/jsontext"
	"encoding/json/v2"

	"github.com/google/uuid"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/journal"
)

// A keyed function that runs again must come to the same writes, or it would make others beside
// them: "read, add 1, save" would add 2. So what it read before a write is stored with that write,
// and the next attempt is given the same answers.

// MaxStoredReads is how many bytes of answers one attempt stores. Of later reads it stores only a digest.
const MaxStoredReads = 8 << 20

// ErrCannotResume reports an attempt that can no longer be given what an earlier one read.
var ErrCannotResume = fault.Conflict("security.idempotency.cannotResume",
	"An earlier attempt read too much to store and then wrote, and what it read has changed. The call cannot safely run again.")

type storedRead struct {
	Data    jsontext.Value `json:",omitzero"`
	Failure *fault.Error   `json:",omitzero"`
	Digest  uuid.UUID      `json:",omitzero"`
	Grounds grounds        `json:",omitzero"`
}

// read answers a read that a function makes within this attempt.
func (a *attempt) read(ctx context.Context, call *Call, fresh func(context.Context, *Call) ([]byte, *fault.Error)) ([]byte, *fault.Error) {
	s := a.takeStep(a.hasher.Sum(call.Body, "read", call.Method, call.Path, call.Query))
	var earlier storedRead
	known := json.Unmarshal(a.claim.Earlier[s.key.ID], &earlier) == nil
	if known && earlier.Digest == uuid.Nil {
		call.inherit(earlier.Grounds)
		if !call.Parent.standsOn(earlier.Grounds) {
			return nil, ErrCannotResume.Msgf("An earlier attempt wrote by what it read, and your access has changed since. The call cannot safely run again.")
		}
		return earlier.Data, earlier.Failure
	}
	data, failure := fresh(ctx, call)
	switch {
	case failure != nil && failure.Status >= http.StatusInternalServerError:
		s.giveBack()
	case known && earlier.Digest != a.hasher.Sum(data):
		return nil, ErrCannotResume.New()
	case !known:
		read := storedRead{Data: data, Failure: failure}
		if failure != nil && call.Mask != nil {
			read.Failure = &fault.Error{Status: failure.Status, Problems: call.Mask.ApplyToProblems(failure.Problems)}
		}
		if call.Caller != System {
			read.Grounds = call.Parent.grounds()
		}
		a.noteRead(s.key.ID, read)
	}
	return data, failure
}

func (a *attempt) noteRead(id uuid.UUID, read storedRead) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.storedBytes += len(read.Data); a.storedBytes > MaxStoredReads && read.Failure == nil {
		read = storedRead{Digest: a.hasher.Sum(read.Data)}
	}
	answer, _ := json.Marshal(read, jsontext.AllowInvalidUTF8(true)) // It holds only what is JSON already.
	a.unstored = append(a.unstored, journal.Read{ID: id, Answer: answer})
}

// unstoredReads returns the reads that a write which starts now must store.
func (a *attempt) unstoredReads() []journal.Read {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Clone(a.unstored)
}

// markStored notes that a write has stored these, which were the oldest.
func (a *attempt) markStored(reads []journal.Read) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if len(reads) > 0 {
		a.unstored = a.unstored[slices.IndexFunc(a.unstored, func(r journal.Read) bool { return r.ID == reads[len(reads)-1].ID })+1:]
	}
}
