package taskwire

import (
	"time"

	"github.com/purlin/purlin/sdk/wire"
)

// Change is the data of a task's event: how the task stood after it.
type Change struct {
	RowVersion        string
	From              State `json:",omitzero"`
	State             State
	Queue             string `json:",omitzero"`
	PerformerWorkerID string `json:"PerformerWorkerId,omitzero"`
}

// Evidence is what a command leaves. It keeps the names of reasons, outcomes and fields as they were.
type Evidence struct {
	Change
	Reason   *Label           `json:",omitzero"`
	Outcome  *Label           `json:",omitzero"`
	Comment  string           `json:",omitzero"`
	Override *Override        `json:",omitzero"`
	Changes  []PropertyChange `json:",omitzero"`
}

// Entry is one command in a task's history.
type Entry struct {
	Action Action
	At     time.Time
	wire.Origin
	Evidence
}

// Override records that a dispatcher gave a task to a worker who had Assigned already, with this Limit.
type Override struct {
	Assigned, Limit int
}

// PropertyChange is one changed member of a task, or a field of one of its Parts. That has a Label and no values.
type PropertyChange struct {
	Key       string
	ValueKind ValueKind
	Part      Part   `json:",omitzero"`
	Label     string `json:",omitzero"`
	// Old and New are nil for nothing.
	Old *Value `json:",omitzero"`
	New *Value `json:",omitzero"`
}

// ValueKind names the member that a property's values have.
type ValueKind string

// The kinds.
const (
	TextValue    ValueKind = "Text"
	IntegerValue ValueKind = "Integer"
	TimeValue    ValueKind = "At"
	ContextValue ValueKind = "Context"
	PartValue    ValueKind = "Part"
)

// Enum lists the kinds.
func (ValueKind) Enum() []ValueKind {
	return []ValueKind{TextValue, IntegerValue, TimeValue, ContextValue, PartValue}
}

// Value is one of a property. A member that it leaves out is empty, or zero.
type Value struct {
	Text    string    `json:",omitzero"`
	Integer Long      `json:",omitzero"`
	At      time.Time `json:",omitzero"`
	Context Context   `json:",omitzero"`
}

// Timeline is a task's history as periods, each list oldest first.
type Timeline struct {
	// Executions are its times in progress, and Interruptions those paused, blocked or postponed.
	Executions, Interruptions []Period
	// Assignments are its times with each performer, and Residences those in each queue.
	Assignments, Residences []Period
}

// Period is a stretch of a task's life, with how the task stood when it began. Until is null while it lasts.
type Period struct {
	Since   time.Time
	Until   *time.Time
	Seconds float64
	// Action and ActorID are what began it, and who.
	Action            Action
	ActorID           string `json:"ActorId"`
	State             State
	Queue             string `json:",omitzero"`
	PerformerWorkerID string `json:"PerformerWorkerId,omitzero"`
	Reason            *Label `json:",omitzero"`
	Comment           string `json:",omitzero"`
}
