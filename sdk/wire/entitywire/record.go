package entitywire

import (
	"encoding/json"
	"time"

	"github.com/google/uuid"

	"github.com/purlin/purlin/sdk/wire"
)

// Values maps field keys to JSON values. They stay raw so that no number passes through a float.
type Values map[string]json.RawMessage

// Record is one instance of a definition. After a delete, or a write whose result the caller
// may not see, it holds only ID and RowVersion.
type Record struct {
	ID          uuid.UUID `json:"Id"`
	RowVersion  string
	Number      string    `json:",omitzero"`
	DisplayName string    `json:",omitzero"`
	CreatedAt   time.Time `json:",omitzero"`
	CreatedBy   string    `json:",omitzero"`
	UpdatedAt   time.Time `json:",omitzero"`
	UpdatedBy   string    `json:",omitzero"`
	ArchivedAt  *time.Time
	Values      Values
	// Included holds the records that a read asked for with Include, by the field that leads to them.
	Included map[string][]Record `json:",omitzero"`
	// With WithActions, Actions says what the caller may do next, and ReadOnly which fields they cannot edit.
	Actions  []Action `json:",omitzero"`
	ReadOnly []string `json:",omitzero"`
}

// Expect is part of every request that writes records.
type Expect struct {
	// DefinitionVersion, if given, must be the RowVersion of the records' definition.
	DefinitionVersion string `json:",omitzero"`
}

// SaveKind says what a save does to its record. The action of the same name allows it.
type SaveKind string

// The kinds of save.
const (
	SaveCreate  = SaveKind(Create)
	SaveUpdate  = SaveKind(Update)
	SaveArchive = SaveKind(Archive)
	SaveRestore = SaveKind(Restore)
	SaveDelete  = SaveKind(Delete)
	// SaveAssert is a step of a composite that writes nothing, and only requires a record's version.
	SaveAssert SaveKind = "Assert"
)

// Enum lists the kinds of save.
func (SaveKind) Enum() []SaveKind {
	return []SaveKind{SaveCreate, SaveUpdate, SaveArchive, SaveRestore, SaveDelete, SaveAssert}
}

// SetsValues reports whether a save of this kind can change fields.
func (k SaveKind) SetsValues() bool { return k == SaveCreate || k == SaveUpdate }

// CreateRequest makes a record. A missing key takes its field's default.
type CreateRequest struct {
	ID     uuid.UUID `json:"Id,omitzero"`
	Values Values
	Expect
	Show
}

// UpdateRequest changes a record. A missing key keeps its value, and null clears it.
type UpdateRequest struct {
	RowVersion string
	Values     Values
	Expect
	Show
}

// LifecycleRequest archives, restores or deletes a record.
type LifecycleRequest struct {
	RowVersion string
	Reason     string
	Expect
	Show
}

// CompositeRequest saves several records, all or none.
type CompositeRequest struct {
	Steps []Step
	// With lists jobs to enqueue and events to publish, which commit with the steps.
	With []wire.Joined `json:",omitzero"`
	Show
}

// Step is one save of a composite.
type Step struct {
	StepID     string `json:"StepId"`
	Kind       SaveKind
	Entity     string
	ID         uuid.UUID `json:"Id,omitzero"`
	RowVersion string    `json:",omitzero"`
	Values     Values    `json:",omitzero"`
	Reason     string    `json:",omitzero"`
	Expect
}

// CompositeResult holds each step's record, in the order of the request.
type CompositeResult struct {
	Steps []StepResult
}

// StepResult is the record that one step left.
type StepResult struct {
	StepID string `json:"StepId"`
	Record
}

// Change is one entry of a record's history.
type Change struct {
	Kind       SaveKind
	At         time.Time
	RowVersion string
	wire.Origin
	Reason  string `json:",omitzero"`
	Changes map[string]FieldChange
}

// FieldChange is a value before and after a change.
type FieldChange struct {
	Old json.RawMessage
	New json.RawMessage
}
