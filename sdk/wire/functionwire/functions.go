// Package functionwire holds the requests and results of deploying and describing functions.
package functionwire

import (
	"encoding/json"
	"time"

	"github.com/google/uuid"

	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// Kind says when a function runs.
type Kind string

// The kinds of function.
const (
	BeforeSave Kind = "BeforeSave"
	Validation Kind = "Validation"
	Command    Kind = "Command"
	Endpoint   Kind = "Endpoint"
)

// Enum lists the kinds.
func (Kind) Enum() []Kind { return []Kind{BeforeSave, Validation, Command, Endpoint} }

// IsHook reports whether functions of this kind run inside a save.
func (k Kind) IsHook() bool { return k == BeforeSave || k == Validation }

// Function is one declaration in a workspace's call of sdk.Serve.
type Function struct {
	Key     string
	Kind    Kind
	File    string
	Line    int
	Timeout int64 `json:"TimeoutMilliseconds,omitzero"`

	Entity    string                `json:",omitzero"`
	On        []entitywire.SaveKind `json:",omitzero"`
	Reads     []string              `json:",omitzero"`
	ReadsByID []string              `json:"ReadsById,omitzero"`

	AnyAuthenticatedUser bool     `json:",omitzero"`
	Permissions          []string `json:",omitzero"`
	// Arguments is the JSON Schema of a command's arguments.
	Arguments json.RawMessage `json:",omitzero"`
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

// Surface is what a workspace's code is written against, and what it publishes now.
type Surface struct {
	Contract int
	// Schema is the source of the package workspace/schema for the current definitions.
	Schema    string
	Functions []Function
}
