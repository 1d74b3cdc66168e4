package commentwire

import (
	"github.com/purlin/purlin/sdk/wire/eventwire"
	"github.com/purlin/purlin/sdk/wire/resourcewire"
)

// UpsertRequest is a comment as its source has it. Where Roles, FileIDs or a member of the source
// is left out, a comment that exists keeps its own.
type UpsertRequest struct {
	CreateRequest
	resourcewire.Imported
}

// ReassignRequest moves a comment that still has this version, and Source as its owner.
type ReassignRequest struct {
	RowVersion     string
	Source, Target eventwire.Resource
}

// Reassigned is the result of a move. Replayed is set if an earlier request made it.
type Reassigned struct {
	ID         string `json:"Id"`
	RowVersion string
	Replayed   bool
}

// ReconcileRequest is an upsert of a comment that may have changed its owner in its source.
type ReconcileRequest struct {
	// PrimaryID is the same for the source's comment wherever it is, and FallbackID differs for each owner.
	PrimaryID  string `json:"PrimaryId"`
	FallbackID string `json:"FallbackId"`
	UpsertRequest
}

// Reconciled is the result of a reconciliation. EffectiveID is the comment that stands for the source's,
// which need not be either of the request's ids.
type Reconciled struct {
	Outcome     Outcome
	EffectiveID string `json:"EffectiveId"`
	RowVersion  string
	// Changed is set if the comment was written, and Replayed if this is the result of an earlier request.
	Changed, Replayed bool
}

// Outcome says which comment a reconciliation chose, and how it found it.
type Outcome string

// The outcomes. A comment is Reconciled if it was active under its owner already.
const (
	PrimaryCreated     Outcome = "PrimaryCreated"
	PrimaryReconciled  Outcome = "PrimaryReconciled"
	PrimaryRestored    Outcome = "PrimaryRestored"
	PrimaryReassigned  Outcome = "PrimaryReassigned"
	FallbackCreated    Outcome = "FallbackCreated"
	FallbackReconciled Outcome = "FallbackReconciled"
	FallbackRestored   Outcome = "FallbackRestored"
	FallbackReassigned Outcome = "FallbackReassigned"
)

// Enum lists them.
func (Outcome) Enum() []Outcome {
	return []Outcome{
		PrimaryCreated, PrimaryReconciled, PrimaryRestored, PrimaryReassigned, FallbackCreated, FallbackReconciled, FallbackRestored, FallbackReassigned,
	}
}
