package functionwire

import (
	"encoding/json"

	"github.com/google/uuid"

	"github.com/purlin/purlin/sdk/wire"
)

// FunctionCategory starts the key of the operation that is a function's work on a record, as in "function.ticket.close".
const FunctionCategory = "function"

// Denial is one answer that an invariant may give. In its message, {Name} stands for the parameter Name.
type Denial struct{ Code, Message string }

func (d Denial) Error() string { return d.Code + ": " + d.Message }

// InvariantSetting enables an invariant, and gives its parameters.
type InvariantSetting struct {
	ID string `json:"Id,omitzero"`
	// Enabled must be given.
	Enabled    *bool
	Parameters json.RawMessage `json:",omitzero"`
	// Messages replaces the messages of denials, by code.
	Messages map[string]string `json:",omitempty"`
}

// IsEnabled is false for the zero setting.
func (s InvariantSetting) IsEnabled() bool { return s.Enabled != nil && *s.Enabled }

// InvariantEntry is an invariant of the active build, with its setting.
type InvariantEntry struct {
	ID          string `json:"Id"`
	Key         string
	Name        string `json:",omitzero"`
	Description string `json:",omitzero"`
	Entity      string
	// Operations lists each one that it guards.
	Operations []string
	Denials    []Denial
	// Schema is the JSON Schema of the form for its parameters.
	Schema  json.RawMessage
	Setting InvariantSetting
}

// GuardRequest asks whether an operation on some records would be denied now.
type GuardRequest struct {
	Operation string
	IDs       []uuid.UUID `json:"Ids"`
}

// GuardResult lists the records that it would be denied for, in the order of the request.
type GuardResult struct {
	Denied []DeniedRecord
}

// DeniedRecord holds the status and the errors that the operation would get.
type DeniedRecord struct {
	ID     uuid.UUID `json:"Id"`
	Status int
	Errors []wire.Problem
}
