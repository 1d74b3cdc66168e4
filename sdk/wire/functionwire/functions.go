// Package functionwire holds the requests and results of deploying and describing functions.
package functionwire

import (
	"encoding/json"
	"time"

	"github.com/google/uuid"

	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/sdk/wire/jobwire"
)

// Kind says when a function runs.
type Kind string

// The kinds of function.
const (
	BeforeSave Kind = "BeforeSave"
	Validation Kind = "Validation"
	Command    Kind = "Command"
	Endpoint   Kind = "Endpoint"
	Job        Kind = "Job"
	Trigger    Kind = "Trigger"
	Action     Kind = "Action"
	Invariant  Kind = "Invariant"
	Actor      Kind = "Actor"
	Saga       Kind = "Saga"
)

// Enum lists the kinds.
func (Kind) Enum() []Kind {
	return []Kind{BeforeSave, Validation, Command, Endpoint, Job, Trigger, Action, Invariant, Actor, Saga}
}

// Function is one declaration in a workspace's call of sdk.Serve. The tag option names what sets a member.
type Function struct {
	// ID is what its jobs, its runs and its settings know it by. It is the Key, unless it is given.
	ID                string `json:"Id,omitzero"`
	Key               string
	Kind              Kind
	Name              string `json:",omitzero"`
	Description       string `json:",omitzero"`
	DisabledByDefault bool   `json:",omitzero"`
	File              string
	Line              int
	Timeout           int64 `json:"TimeoutMilliseconds,omitzero"`

	Entity    string                `json:",omitzero"`
	On        []entitywire.SaveKind `json:",omitzero" option:"sdk.On"`
	Reads     []string              `json:",omitzero" option:"sdk.Reads"`
	ReadsByID []string              `json:"ReadsById,omitzero" option:"sdk.ReadsByID"`
	// Event is the type that a trigger with no Entity runs for.
	Event          string `json:",omitzero"`
	FunctionWrites bool   `json:",omitzero" option:"sdk.AlsoFunctionWrites"`

	AnyAuthenticatedUser bool     `json:",omitzero" option:"access declaration"`
	Permissions          []string `json:",omitzero" option:"access declaration"`
	// EventPermissions are those that show the events which it publishes.
	EventPermissions []string `json:",omitzero"`
	// Arguments is the JSON Schema of a command's or a job's arguments, an action's input or an invariant's parameters.
	Arguments json.RawMessage `json:",omitzero"`

	Scope        Scope `json:",omitzero"`
	AlsoArchived bool  `json:",omitzero" option:"sdk.AlsoArchived"`

	Guards  []string `json:",omitzero" option:"sdk.Guards"`
	Except  []string `json:",omitzero" option:"sdk.Except"`
	Denials []Denial `json:",omitzero" option:"sdk.Denies"`

	Commands    []ActorCommand `json:",omitzero" option:"sdk.ForCommand"`
	IdleTimeout int64          `json:"IdleTimeoutMilliseconds,omitzero" option:"sdk.UnloadAfter"`

	Attempts    int   `json:",omitzero" option:"sdk.Retries"`
	Backoff     int64 `json:"BackoffMilliseconds,omitzero" option:"sdk.Retries"`
	Concurrency int   `json:",omitzero" option:"sdk.Concurrency"`

	Inbound   Inbound            `json:",omitzero" option:"option of endpoints"`
	Schedules []jobwire.Schedule `json:",omitzero" option:"sdk.Cron"`
	Usage     Usage              `json:",omitzero" option:"sdk.Affects"`
}

// Setting enables or disables one function, whatever its code says.
type Setting struct {
	ID      string `json:"Id,omitzero"`
	Enabled bool
}

// CatalogEntry is a function of the active build.
type CatalogEntry struct {
	Function
	Enabled bool
}

// DeployRequest holds a workspace's Go source, by path.
type DeployRequest struct {
	Files map[string]string
}

// Build is one compiled revision of the source.
type Build struct {
	ID        uuid.UUID `json:"Id"`
	Active    bool
	CreatedAt time.Time
	CreatedBy string
	Functions []Function
	// Failed is set if the source was refused. Such a build has never been active.
	Failed      bool
	Diagnostics []Diagnostic `json:",omitempty"`
}

// BuildSource is a build with the files that it was made from.
type BuildSource struct {
	Build
	Files map[string]string
}

// Callable is a command, as one who may call it sees it.
type Callable struct {
	Key         string
	Name        string `json:",omitzero"`
	Description string `json:",omitzero"`
	// Arguments is their JSON Schema.
	Arguments json.RawMessage
}
