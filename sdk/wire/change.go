package wire

import (
	"encoding/json"
	"time"

	"github.com/google/uuid"
)

// Source says what kind of thing made a change.
type Source string

// The sources of a change.
const (
	SourceUser     Source = "User"
	SourceFunction Source = "Function"
	SourceSystem   Source = "System"
	SourceImport   Source = "Import"
	SourceJob      Source = "Job"
	SourceSchedule Source = "Schedule"
	SourceTrigger  Source = "Trigger"
	SourceSaga     Source = "Saga"
)

// Enum lists the sources.
func (Source) Enum() []Source {
	return []Source{SourceUser, SourceFunction, SourceSystem, SourceImport, SourceJob, SourceSchedule, SourceTrigger, SourceSaga}
}

// Origin says who made a change, and through what.
type Origin struct {
	ActorID string `json:"ActorId"`
	// OnBehalfOfID is the user whose call led a function to act as the system.
	OnBehalfOfID  string `json:"OnBehalfOfId,omitzero"`
	Source        Source
	Function      string    `json:",omitzero"`
	CorrelationID uuid.UUID `json:"CorrelationId"`
}

// LogEntry is one row of the change log.
type LogEntry struct {
	Cursor string
	At     time.Time
	// Kind names the resource and what happened to it, as in "record.Update".
	Kind string
	// Context is the id of a record's definition, or of any other resource itself.
	Context  string
	RecordID uuid.UUID `json:"RecordId,omitzero"`
	Version  int64     `json:",omitzero"`
	Origin
	Reason string `json:",omitzero"`
	// Depth counts the triggers that led to it. Quiet keeps it from starting triggers and webhooks.
	Depth  int  `json:",omitzero"`
	Quiet  bool `json:",omitzero"`
	Detail json.RawMessage
	// Before is what decided who may see the resource, if the change may have altered that. Only the host reads it.
	Before []byte `json:"-"`
}

// LogRequest asks for the entries after a cursor; with none, from the start.
type LogRequest struct {
	After string `json:",omitzero"`
	Limit int    `json:",omitzero"`
}

// AuditRequest asks for the entries that are not of records, newest first. Each member narrows them.
type AuditRequest struct {
	// Kind is a whole kind such as "user.Update", or its start, such as "user".
	Kind    string `json:",omitzero"`
	Context string `json:",omitzero"`
	// ActorID also finds what was done on that user's behalf.
	ActorID string `json:"ActorId,omitzero"`
	// From is the first instant that counts, and To the first that does not.
	From time.Time `json:",omitzero"`
	To   time.Time `json:",omitzero"`
	PageRequest
}
