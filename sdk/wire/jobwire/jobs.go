// Package jobwire holds the requests and results of background jobs, and of the runs that all functions leave.
package jobwire

import (
	"encoding/json"
	"time"

	"github.com/google/uuid"

	"github.com/purlin/purlin/sdk/wire"
)

// Kind says what a job does. Each kind has workers of its own.
type Kind string

// A job calls a job function, or delivers one event to a trigger or a webhook.
const (
	Function Kind = "Job"
	Trigger  Kind = "Trigger"
	Webhook  Kind = "Webhook"
)

// Enum lists the kinds.
func (Kind) Enum() []Kind { return []Kind{Function, Trigger, Webhook} }

// State says how a job stands.
type State string

// The states. A job is Queued also while it waits for its time, its next attempt, or another job.
const (
	Queued    State = "Queued"
	Running   State = "Running"
	Succeeded State = "Succeeded"
	Failed    State = "Failed"
	Cancelled State = "Cancelled"
)

// Enum lists the states.
func (State) Enum() []State { return []State{Queued, Running, Succeeded, Failed, Cancelled} }

// IsFinal reports whether a job in this state never changes again.
func (s State) IsFinal() bool { return s != Queued && s != Running }

// EnqueueRequest has the function's arguments as its body, and the rest in the query string.
type EnqueueRequest struct {
	Arguments json.RawMessage
	// JobID, if given, must be new. It lets a unit of work know its job before it commits.
	JobID        uuid.UUID `json:"-" query:"JobId"`
	DelaySeconds float64   `json:"-" query:"DelaySeconds"`
}

// UnmarshalJSON takes the whole body as the arguments.
func (r *EnqueueRequest) UnmarshalJSON(body []byte) error { return r.Arguments.UnmarshalJSON(body) }

// Enqueued names a new job.
type Enqueued struct {
	JobID uuid.UUID `json:"JobId"`
}

// Job is one piece of background work.
type Job struct {
	ID   uuid.UUID `json:"Id"`
	Kind Kind
	// Name is the id of the function, or the key of the webhook.
	Name  string
	State State
	// RowVersion changes whenever anything else does.
	RowVersion           string
	Attempt, MaxAttempts int
	TimeoutSeconds       float64
	CreatedAt            time.Time
	// RunAt is the earliest start of the next attempt.
	RunAt      time.Time
	FinishedAt *time.Time
	// FailureCode is that of the last attempt that failed, unless a later one succeeded.
	FailureCode string `json:",omitzero"`
	Progress    *Progress
	Origin      wire.Origin
	Arguments   json.RawMessage `json:",omitzero"`
	// Schedule and Slot are set if a schedule enqueued it.
	Schedule string    `json:",omitzero"`
	Slot     time.Time `json:",omitzero"`
}

// Progress is what a running job last said of itself.
type Progress struct {
	Done, Total int64
	Message     string
}

// WatchRequest gets a job. With WaitSeconds it waits until the job is final or, with Seen, until it has another RowVersion.
type WatchRequest struct {
	WaitSeconds float64 `json:",omitzero"`
	Seen        string  `json:",omitzero"`
}

// JobsRequest asks for a page of jobs, newest first.
type JobsRequest struct {
	Kind  Kind   `json:",omitzero"`
	Name  string `json:",omitzero"`
	State State  `json:",omitzero"`
	wire.PageRequest
}

// FailedEvent is the type of the event whose data is a Failure.
const FailedEvent = "job.Failed"

// Failure says that a job, a trigger's delivery or a webhook's has failed for good.
type Failure struct {
	JobID    uuid.UUID `json:"JobId"`
	Kind     Kind
	Name     string
	Attempts int
	Code     string
}
