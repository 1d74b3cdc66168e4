package jobwire

import (
	"time"

	"github.com/google/uuid"

	"github.com/purlin/purlin/sdk/wire"
)

// Run is one call of a function, or one attempt at a job.
type Run struct {
	ID uuid.UUID `json:"Id"`
	// Kind is that of the function, or Webhook. Name is the function's id, or the webhook's key.
	Kind, Name string
	// Origin says what started it, who it acted as, and for which user.
	Origin       wire.Origin
	BuildID      uuid.UUID `json:"BuildId,omitzero"`
	JobID        uuid.UUID `json:"JobId,omitzero"`
	Attempt      int       `json:",omitzero"`
	StartedAt    time.Time
	Milliseconds float64
	// FailureCode is "" if it succeeded.
	FailureCode string
	Notes
}

// Notes is what a run has to say.
type Notes struct {
	Log []LogLine `json:",omitempty"`
	// Errors holds the first 50 of a refusal, and Detail the text of any other failure.
	Errors []RunError `json:",omitempty"`
	Detail string     `json:",omitzero"`
	// Status and Answer are the HTTP status and the start of the body that a webhook got, or that an endpoint failed with.
	Status int    `json:",omitzero"`
	Answer string `json:",omitzero"`
}

// LogLine is one line that a function logged.
type LogLine struct {
	At    time.Time
	Level string
	Text  string
}

// RunError is one error of a refusal. One about a record or a field that the viewer may not see has only its Code.
type RunError struct {
	Code    string
	Message string `json:",omitzero"`
	Field   string `json:",omitzero"`
	// DefinitionID and FieldID are set if it refused a save.
	DefinitionID string `json:"DefinitionId,omitzero"`
	FieldID      string `json:"FieldId,omitzero"`
}

// RunsRequest asks for a page of runs, newest first. Each member narrows them.
type RunsRequest struct {
	Name          string    `json:",omitzero"`
	Kind          string    `json:",omitzero"`
	JobID         uuid.UUID `json:"JobId,omitzero"`
	CorrelationID uuid.UUID `json:"CorrelationId,omitzero"`
	Failed        bool      `json:",omitzero"`
	wire.PageRequest
}
