package boardwire

import (
	"time"

	"github.com/purlin/purlin/sdk/wire"
)

// Cycle is a stretch of work on a board, such as a sprint.
type Cycle struct {
	Key        string
	RowVersion string `json:",omitzero"`
	// State is the host's to set.
	State       CycleState `json:",omitzero"`
	DisplayName string     `json:",omitzero"`
	Goal        string     `json:",omitzero"`
	StartsAt    *time.Time `json:",omitzero"`
	EndsAt      *time.Time `json:",omitzero"`
}

// CycleState says how a cycle stands. A board has one that is Active at most.
type CycleState string

// The states, in their order.
const (
	CyclePlanned CycleState = "Planned"
	CycleActive  CycleState = "Active"
	CycleClosed  CycleState = "Closed"
)

// Enum lists the states.
func (CycleState) Enum() []CycleState { return []CycleState{CyclePlanned, CycleActive, CycleClosed} }

// CyclesRequest asks for a page of cycles, newest first.
type CyclesRequest struct {
	State CycleState `json:",omitzero"`
	wire.PageRequest
}

// VersionRequest names the version of the cycle that is to change.
type VersionRequest struct {
	RowVersion string
}

// CloseRequest closes a cycle that has no open item.
type CloseRequest struct {
	RowVersion string
	DryRun     bool `json:",omitzero"`
}

// RolloverRequest takes every open item of a cycle to another or, with "", to none. It moves all, or nothing.
type RolloverRequest struct {
	CloseRequest
	To string
	// Close closes the cycle too.
	Close bool `json:",omitzero"`
}

// Rollover is what a close or a rollover did. After a dry run, Errors says why it would fail.
type Rollover struct {
	Cycle Cycle
	// Items counts the open items that the cycle had.
	Items  int64
	Errors []wire.Problem
}

// The types of the events about cycles. Their data is a CycleChange.
const (
	CycleCreatedEvent = "cycle.Create"
	CycleUpdatedEvent = "cycle.Update"
	CycleStartedEvent = "cycle.Start"
	CycleClosedEvent  = "cycle.Close"
	CycleDeletedEvent = "cycle.Delete"
)

// CycleChange names the cycle that an event is about.
type CycleChange struct {
	Board, Cycle, RowVersion string
}
