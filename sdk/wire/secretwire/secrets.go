// Package secretwire holds the requests and results of managing secrets. No result has a value.
package secretwire

import "time"

// State says whether functions can read a secret.
type State string

// The states. A disabled secret keeps its value, and a retired one has lost it.
const (
	Active   State = "Active"
	Disabled State = "Disabled"
	Retired  State = "Retired"
)

// Enum lists the states.
func (State) Enum() []State { return []State{Active, Disabled, Retired} }

// The codes with which reading a secret fails.
const (
	CodeMissing  = "secrets.missing"
	CodeDisabled = "secrets.disabled"
	CodeRetired  = "secrets.retired"
)

// Secret describes a secret.
type Secret struct {
	Key         string
	RowVersion  string
	State       State
	Description string
	UpdatedAt   time.Time
	UpdatedBy   string
}

// PutRequest creates a secret, or rotates its value.
type PutRequest struct {
	Value       string
	Description *string `json:",omitzero"`
	// RowVersion, if given, must be the current one.
	RowVersion string `json:",omitzero"`
}
