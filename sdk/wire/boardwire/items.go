package boardwire

import (
	"encoding/json"
	"time"

	"github.com/google/uuid"

	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// BoardItem is the kind of resource that an item is.
const BoardItem = "BoardItem"

// KeyPrefix goes before a board's key, to name its items wherever a definition's key could stand too.
const KeyPrefix = "board:"

// Category starts the keys of the events of items, and of the operations that invariants guard, as in "boardItem.Move".
const Category = "boardItem"

// What can happen to an item. A move into a Terminal status is a Close, and one out of it a Reopen.
const (
	Add         entitywire.SaveKind = "Add"
	Move        entitywire.SaveKind = "Move"
	Close       entitywire.SaveKind = "Close"
	Reopen      entitywire.SaveKind = "Reopen"
	Reorder     entitywire.SaveKind = "Reorder"
	Update                          = entitywire.SaveUpdate
	Link        entitywire.SaveKind = "Link"
	Unlink      entitywire.SaveKind = "Unlink"
	AssignCycle entitywire.SaveKind = "AssignCycle"
	Remove      entitywire.SaveKind = "Remove"
	Delete                          = entitywire.SaveDelete
	Import      entitywire.SaveKind = "Import"
)

// Item is one pass of a record over a board, or a card by itself. Its Values are the Board Data, and it
// is archived once it is removed.
type Item struct {
	entitywire.Record
	Status      string
	Subject     *string
	Description *string
	DueAt       *time.Time
	Parent      *uuid.UUID
	Cycle       *string
	// Run counts the passes of its target over the board, from 1.
	Run       int64
	EnteredAt time.Time
	ClosedAt  *time.Time
	Target    *Target `json:",omitzero"`
}

// Target is the record that an item is for. If the caller may not view it, only Masked is set. A hook or
// a trigger is given just Entity and ID.
type Target struct {
	Masked      bool              `json:",omitzero"`
	Entity      string            `json:",omitzero"`
	ID          uuid.UUID         `json:"Id,omitzero"`
	RowVersion  string            `json:",omitzero"`
	Number      string            `json:",omitzero"`
	DisplayName string            `json:",omitzero"`
	CreatedAt   time.Time         `json:",omitzero"`
	CreatedBy   string            `json:",omitzero"`
	UpdatedAt   time.Time         `json:",omitzero"`
	UpdatedBy   string            `json:",omitzero"`
	ArchivedAt  *time.Time        `json:",omitzero"`
	Values      entitywire.Values `json:",omitzero"`
}

// TargetRef names a record.
type TargetRef struct {
	Entity string
	ID     uuid.UUID `json:"Id"`
}

// RecordSave is a create or an update of an item's target, which commits with the item.
type RecordSave struct {
	Entity string
	entitywire.Item
}

// AddRequest puts a record on a board, or a new Record, or else an item that has only its Subject.
type AddRequest struct {
	ID     uuid.UUID   `json:"Id,omitzero"`
	Target *TargetRef  `json:",omitzero"`
	Record *RecordSave `json:",omitzero"`
	// Status is the first Initial one if it is left out.
	Status      string            `json:",omitzero"`
	Subject     string            `json:",omitzero"`
	Description string            `json:",omitzero"`
	DueAt       time.Time         `json:",omitzero"`
	Parent      uuid.UUID         `json:",omitzero"`
	Cycle       string            `json:",omitzero"`
	Values      entitywire.Values `json:",omitzero"`
	Neighbours
	entitywire.Show
}

// Neighbours puts an item directly after one of its status or, without that, directly before another. With neither, it goes to the end.
type Neighbours struct {
	AfterItemID  uuid.UUID `json:"AfterItemId,omitzero"`
	BeforeItemID uuid.UUID `json:"BeforeItemId,omitzero"`
}

// Patch changes an item's details and data. A missing member keeps its value, and null clears it. Values may hold the details too.
type Patch struct {
	Subject     json.RawMessage   `json:",omitzero"`
	Description json.RawMessage   `json:",omitzero"`
	DueAt       json.RawMessage   `json:",omitzero"`
	Parent      json.RawMessage   `json:",omitzero"`
	Values      entitywire.Values `json:",omitzero"`
}

// UpdateRequest changes an open item.
type UpdateRequest struct {
	RowVersion string
	Patch
	entitywire.Expect
	entitywire.Show
}

// MoveRequest takes an item to a status. Within its own, it only reorders.
type MoveRequest struct {
	RowVersion string
	ToStatus   string `json:",omitzero"`
	// Transition chooses among several to that status. By default it is the first that the caller may take.
	Transition string `json:",omitzero"`
	Neighbours
	// Values, Links and Record commit with the move, and count for its constraints.
	Values entitywire.Values `json:",omitzero"`
	Links  []LinkRef         `json:",omitzero"`
	Record *RecordSave       `json:",omitzero"`
	Reason string            `json:",omitzero"`
	entitywire.Show
}

// Verdict is what a move would give.
type Verdict struct {
	ToStatus   string
	Transition string `json:",omitzero"`
	Allowed    bool
	Errors     []wire.Problem
}

// CycleRequest puts an item in a cycle or, with "", in none.
type CycleRequest struct {
	RowVersion string
	Cycle      string
	entitywire.Show
}

// QueryRequest asks for a page of items, by default in the order of their ranks.
type QueryRequest struct {
	Statuses []string `json:",omitzero"`
	entitywire.QueryRequest
}

// OverviewRequest asks for a whole board. Limit is the size of each status's first page.
type OverviewRequest struct {
	Filter string                     `json:",omitzero"`
	Params map[string]json.RawMessage `json:",omitzero"`
	Search string                     `json:",omitzero"`
	Limit  int                        `json:",omitzero"`
}

// Overview is a board at one moment.
type Overview struct {
	Outline
	Columns []Column
}

// Column is the items of one status. A query for that status goes on from NextCursor.
type Column struct {
	Status     string
	Items      []Item
	NextCursor *string
	TotalCount int64
}

// Placement is an item, and the board that it is on.
type Placement struct {
	Board string
	Item
}

// Stay is a time that an item spent in one status.
type Stay struct {
	Status string
	At     time.Time
	// ActorID is who brought it there. An import names an existing user, or nobody.
	ActorID string `json:"ActorId,omitzero"`
	Reason  string `json:",omitzero"`
}

// Stays is an item's way over its board, oldest first.
type Stays struct {
	Items []TimedStay
	// Seconds sums them by status.
	Seconds map[string]float64
}

// TimedStay is a Stay with its end, which is null while it lasts.
type TimedStay struct {
	Stay
	Until   *time.Time
	Seconds float64
}

// ContextChangedEvent is the type of the event about a record, whose data is a ContextChange.
const ContextChangedEvent = "board.ContextChanged"

// ContextChange says that what a board holds of a record has changed. Of two for one record and board,
// the later has the higher Version.
type ContextChange struct {
	Board   string
	Version int64
}
