package taskwire

import (
	"time"

	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// Content is what a new task is about.
type Content struct {
	Definition string
	// Queue is for Queue work, and ResponsibleWorkerID is required for Direct work.
	Queue               string `json:",omitzero"`
	ResponsibleWorkerID string `json:"ResponsibleWorkerId,omitzero"`
	// OwnerWorkerID is the creator's own if it is left out.
	OwnerWorkerID string      `json:"OwnerWorkerId,omitzero"`
	Subject       string      `json:",omitzero"`
	Description   string      `json:",omitzero"`
	DueAt         time.Time   `json:",omitzero"`
	Priority      Long        `json:",omitzero"`
	SubPriority   Long        `json:",omitzero"`
	Context       *ContextRef `json:",omitzero"`
	// A key that Input or Working leaves out gets its field's default. Null leaves it empty.
	Input   entitywire.Values `json:",omitzero"`
	Working entitywire.Values `json:",omitzero"`
}

// Version names the version of the task that a command is for.
type Version struct {
	RowVersion string
}

// Current returns the version.
func (v Version) Current() string { return v.RowVersion }

// CommandRequest is that of a command which needs at most a comment.
type CommandRequest struct {
	Version
	Comment string `json:",omitzero"`
}

// ReasonRequest pauses, blocks, postpones or cancels. It needs a ReasonKey if the definition has reasons for that.
type ReasonRequest struct {
	CommandRequest
	ReasonKey string `json:",omitzero"`
}

// CompleteRequest needs an Outcome if the definition has any.
type CompleteRequest struct {
	CommandRequest
	Outcome string `json:",omitzero"`
}

// TakeRequest takes exactly one task. Queue, if it is given, must be the task's.
type TakeRequest struct {
	Version
	Queue string `json:",omitzero"`
}

// TakeNextRequest takes the first task that waits in a queue or, under the acquisition Last, the last.
type TakeNextRequest struct {
	Start bool `json:",omitzero"`
}

// AssignRequest gives a task to a worker or, with ClearAssignment, to nobody.
type AssignRequest struct {
	Version
	WorkerID        string `json:"WorkerId,omitzero"`
	ClearAssignment bool   `json:",omitzero"`
	Reason          string `json:",omitzero"`
	// CapacityOverride lets a dispatcher give an executor more than their profile allows.
	CapacityOverride bool `json:",omitzero"`
}

// TransferRequest takes a task to the end of another queue.
type TransferRequest struct {
	Version
	Queue  string
	Reason string
}

// DetailsRequest keeps what it leaves out.
type DetailsRequest struct {
	Version
	Subject     *string `json:",omitzero"`
	Description *string `json:",omitzero"`
}

// DueDateRequest sets the due date or, with none, clears it.
type DueDateRequest struct {
	Version
	DueAt time.Time `json:",omitzero"`
}

// PriorityRequest keeps what it leaves out.
type PriorityRequest struct {
	Version
	Priority    *Long `json:",omitzero"`
	SubPriority *Long `json:",omitzero"`
}

// RankRequest places a task in a queue whose order is Manual.
type RankRequest struct {
	Version
	QueueManualRank *Long
}

// ContextRequest sets the record that a task is about or, with none, clears it.
type ContextRequest struct {
	Version
	Context *ContextRef
}

// DataRequest changes a Part. A missing key keeps its value, and null clears it.
type DataRequest struct {
	Version
	PartRowVersion string
	Values         entitywire.Values
}

// ImportRequest brings tasks that were finished elsewhere. Each succeeds or fails on its own.
type ImportRequest struct {
	Items []ImportedTask
	// Announce lets it start triggers and webhooks.
	Announce bool `json:",omitzero"`
}

// ImportedTask is a task as its source has it.
type ImportedTask struct {
	// SourceKey is unique within the definition, and case-sensitive.
	SourceKey string
	Content
	ExecutorWorkerID string `json:"ExecutorWorkerId,omitzero"`
	// State is Completed, the default, or Cancelled. Why is its outcome or its reason, which the definition need not have.
	State   State  `json:",omitzero"`
	Why     Label  `json:",omitzero"`
	Comment string `json:",omitzero"`
	// CreatedBy and FinishedBy are ids of users. By default they are the system, and the performer.
	CreatedAt  time.Time
	CreatedBy  string    `json:",omitzero"`
	StartedAt  time.Time `json:",omitzero"`
	FinishedAt time.Time
	FinishedBy string `json:",omitzero"`
}

// SourceRequest asks what has become of a source key.
type SourceRequest struct {
	Definition, SourceKey string
}
