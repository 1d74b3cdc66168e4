package entitywire

import (
	"time"

	"github.com/google/uuid"

	"github.com/purlin/purlin/sdk/wire"
)

// Item is one record of a bulk request. An update needs ID and RowVersion, a create may choose
// its ID, and an upsert takes neither.
type Item struct {
	ID         uuid.UUID `json:"Id,omitzero"`
	RowVersion string    `json:",omitzero"`
	Values     Values    `json:",omitzero"`
}

// BulkRequest creates or updates many records. Each succeeds or fails on its own.
type BulkRequest struct {
	Items []Item
	Expect
}

// UpsertRequest updates the record that has each item's value of a unique field, or else creates one.
type UpsertRequest struct {
	MatchOn string
	BulkRequest
}

// BulkResult holds an outcome for each item, in the order of the request.
type BulkResult struct {
	Items []ItemResult
}

// ItemResult is what became of one item.
type ItemResult struct {
	Outcome    Outcome
	ID         uuid.UUID      `json:"Id,omitzero"`
	RowVersion string         `json:",omitzero"`
	Errors     []wire.Problem `json:",omitzero"`
}

// Outcome says what became of an item.
type Outcome string

// The outcomes. Only the first two wrote anything.
const (
	Created   Outcome = "Created"
	Updated   Outcome = "Updated"
	Unchanged Outcome = "Unchanged"
	// ArchivedMatch is an upsert that matches only an archived record.
	ArchivedMatch Outcome = "Archived"
	Refused       Outcome = "Refused"
)

// Enum lists the outcomes.
func (Outcome) Enum() []Outcome {
	return []Outcome{Created, Updated, Unchanged, ArchivedMatch, Refused}
}

// HistoryRequest creates records with the history that they had in another system.
type HistoryRequest struct {
	Items []PastRecord
	// Announce lets each version start triggers and webhooks.
	Announce bool `json:",omitzero"`
	Expect
}

// PastRecord is a record's versions, oldest first.
type PastRecord struct {
	ID       uuid.UUID `json:"Id,omitzero"`
	Versions []PastVersion
}

// PastVersion is one change. Values holds only what it changed.
type PastVersion struct {
	At time.Time
	// ActorID is an existing user. If it is empty, the system is named.
	ActorID string `json:"ActorId,omitzero"`
	Values  Values `json:",omitzero"`
	Reason  string `json:",omitzero"`
	// Archived, if given, archives or restores the record.
	Archived *bool `json:",omitzero"`
}

// MergeRequest points every reference to the sources at the target, and archives the sources.
type MergeRequest struct {
	// Target may have Values, such as those worth keeping from a source.
	Target  Item
	Sources []Item
	Reason  string
	Expect
	Show
}

// MoveRequest gives a record its place in a manual order. With no neighbour, that is the end.
type MoveRequest struct {
	RowVersion string
	AfterID    uuid.UUID `json:"AfterId,omitzero"`
	BeforeID   uuid.UUID `json:"BeforeId,omitzero"`
	Expect
	Show
}

// DryRunRequest tries a create or, with a RowVersion, an update.
type DryRunRequest struct {
	Item
	Expect
}

// DryRun is what a save would give.
type DryRun struct {
	Record Record
	Errors []wire.Problem
	// Required and ReadOnly list the fields that are so for this state of the record.
	Required []string
	ReadOnly []string
}
