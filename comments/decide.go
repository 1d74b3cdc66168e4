package comments

import (
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/resource"
	"github.com/purlin/purlin/sdk/wire/commentwire"
)

// The reasons why a reconciliation changes nothing.
var (
	ErrCandidateConflict = fault.Conflict("comments.reconcile.candidateConflict", "The id stands for another comment, or is taken under another owner. Use a different one.")
	ErrAmbiguous         = fault.Conflict("comments.reconcile.ambiguousDuplicate", "Two active comments would stand for the source's one. Delete the one that is too many.")
	ErrBadBinding        = fault.Conflict("comments.reconcile.bindingInvalid", "What earlier reconciliations stored of this primary id is missing or does not agree.")
)

// evidence is what is stored under some ids.
type evidence struct {
	comments byID
	// primaries holds the primary for which each id is reserved, and effective the comment to which each primary is bound.
	primaries, effective map[string]string
}

func newEvidence() evidence { return evidence{byID{}, map[string]string{}, map[string]string{}} }

// standing is how a comment stands to the owner that it is wanted under.
type standing int

const (
	absent standing = iota
	activeHere
	deletedHere
	activeElsewhere
	deletedElsewhere
)

func (e evidence) standing(id string, target resource.Ref) standing {
	switch c := e.comments[id]; {
	case c == nil:
		return absent
	case c.owner == target && c.isActive():
		return activeHere
	case c.owner == target:
		return deletedHere
	case c.isActive():
		return activeElsewhere
	}
	return deletedElsewhere
}

// The outcome of choosing a comment in each role, by its standing. A tombstone never moves, and a
// fallback does only once it is bound: until then it may be someone else's comment.
var (
	asPrimary = map[standing]commentwire.Outcome{
		absent: commentwire.PrimaryCreated, activeHere: commentwire.PrimaryReconciled,
		deletedHere: commentwire.PrimaryRestored, activeElsewhere: commentwire.PrimaryReassigned,
	}
	asBoundFallback = map[standing]commentwire.Outcome{activeHere: commentwire.FallbackReconciled, activeElsewhere: commentwire.FallbackReassigned}
	asNewFallback   = map[standing]commentwire.Outcome{
		absent: commentwire.FallbackCreated, activeHere: commentwire.FallbackReconciled, deletedHere: commentwire.FallbackRestored,
	}
)

// decide chooses the one comment that is to stand for a primary id under the target. The evidence
// must cover both ids, and the comment to which the primary is bound.
func decide(e evidence, primary, fallback string, target resource.Ref) (chosen string, _ commentwire.Outcome, _ error) {
	bound := e.effective[primary]
	switch {
	case e.primaries[primary] != "" && e.primaries[primary] != primary:
		return "", "", ErrCandidateConflict.New().At("PrimaryId")
	case e.primaries[fallback] != "" && e.primaries[fallback] != primary:
		return "", "", ErrCandidateConflict.New().At("FallbackId")
	case bound == "" && (e.primaries[primary] != "" || e.primaries[fallback] != ""), bound != "" && (e.comments[bound] == nil || e.primaries[bound] != primary):
		return "", "", ErrBadBinding
	}

	chosen, outcomes := primary, asPrimary
	if bound != "" && bound != primary {
		chosen, outcomes = bound, asBoundFallback
	}
	if outcomes[e.standing(chosen, target)] == "" {
		chosen, outcomes = fallback, asNewFallback
	}
	outcome := outcomes[e.standing(chosen, target)]
	switch {
	case outcome == "":
		return "", "", ErrCandidateConflict.New().At("FallbackId")
	case chosen != primary && e.comments[primary].isActive(), chosen != fallback && e.comments[fallback].isActive():
		return "", "", ErrAmbiguous
	}
	return chosen, outcome, nil
}
