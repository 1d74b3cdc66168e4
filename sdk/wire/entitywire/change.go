package entitywire

import (
	"time"

	"github.com/google/uuid"
)

// Consent is given in the query string of a request that may remove something.
type Consent struct {
	AllowRemoval bool `json:"-" query:"AllowRemoval"`
}

// ReplaceRequest changes a definition.
type ReplaceRequest struct {
	Definition
	Consent
}

// Preview says what a change of configuration would do.
type Preview struct {
	// Changes lists what would change, a line each.
	Changes []string
	// Removals lists what would be removed, which needs consent.
	Removals []string
	Findings []Finding
	// Notes holds whatever else is worth knowing.
	Notes []string
}

// Finding is a way in which stored records do not meet a changed definition.
type Finding struct {
	Definition string
	Field      string `json:",omitzero"`
	Code       string
	Message    string
	// Blocking is set if the change is refused. Otherwise the records are refused at their next save.
	Blocking bool
	Count    int
	// Records holds the first few.
	Records []Offender
}

// Offender names a record.
type Offender struct {
	ID     uuid.UUID `json:"Id"`
	Number string
}

// Removed is a field or a definition that can still be restored.
type Removed struct {
	ID         string `json:"Id"`
	Definition string
	Field      string `json:",omitzero"`
	RemovedAt  time.Time
	// KeptUntil is when its values are destroyed.
	KeptUntil time.Time
}

// RestoreRequest brings back a field or a definition, under another key if one is given.
type RestoreRequest struct {
	Key string `json:",omitzero"`
}
