package functionwire

import (
	"encoding/json"

	"github.com/google/uuid"

	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// Scope says what an action is launched on.
type Scope string

// The scopes.
const (
	Global       Scope = "Global"
	OnRecord     Scope = "Record"
	OnSelection  Scope = "Selection"
	OnCollection Scope = "Collection"
)

// Enum lists the scopes.
func (Scope) Enum() []Scope { return []Scope{Global, OnRecord, OnSelection, OnCollection} }

// OfferedAction is an action that the caller may launch.
type OfferedAction struct {
	Key         string
	Name        string
	Description string `json:",omitzero"`
	Scope       Scope
	Entity      string `json:",omitzero"`
	// AlsoArchived is set if it takes archived records too.
	AlsoArchived bool `json:",omitzero"`
	// Input is the JSON Schema of its form.
	Input json.RawMessage
}

// ActionRequest launches an action. Its scope says which of ID, IDs and Query it needs.
type ActionRequest struct {
	ID uuid.UUID `json:"Id,omitzero"`
	// RowVersion, if given, must be that of the record with the ID.
	RowVersion string            `json:",omitzero"`
	IDs        []uuid.UUID       `json:"Ids,omitzero"`
	Query      *entitywire.Match `json:",omitzero"`
	Input      json.RawMessage   `json:",omitzero"`
}

// ActionResult is what to show the user who launched an action.
type ActionResult struct {
	// Message is plain text.
	Message string `json:",omitzero"`
	// Open is a record to show next. The host leaves out one that the user may not see.
	Open *RecordLink `json:",omitzero"`
	// Skipped is set by the host: how many records of a collection invariants kept from the action.
	Skipped int `json:",omitzero"`
}

// RecordLink names a record.
type RecordLink struct {
	Entity string
	ID     uuid.UUID `json:"Id"`
}
