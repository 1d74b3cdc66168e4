// Package link is the protocol between the host and an epoch, the child process that runs a
// workspace's functions. Workspace code never uses it directly.
//
// The epoch finds its socket at descriptor 3 and writes one line of JSON, the Manifest. After
// that both sides exchange frames: the host sends Invoke, the epoch sends Call, and each is
// answered by an Outcome.
package link

import (
	"encoding/json"
	"net/http"

	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/sdk/wire/functionwire"
)

// Contract numbers this protocol. A host runs only artifacts of its own contract.
const Contract = 1

// Descriptor is where an epoch finds its socket.
const Descriptor = 3

// Marker is the only variable in an epoch's environment. It tells the SDK that a host started it.
const Marker = "PURLIN_EPOCH"

// Manifest is what an epoch says of itself.
type Manifest struct {
	Contract  int
	Functions []functionwire.Function
	// Faults are mistakes in declarations that only the SDK can see, by index into Functions.
	Faults map[int]string `json:",omitzero"`
}

// Invoke heads a request to run a function. The body is a Save, a command's arguments or a Request.
type Invoke struct {
	Function int      `json:"F"`
	Timeout  int64    `json:"T"` // milliseconds
	Now      int64    `json:"N"` // Unix microseconds, the same on every attempt
	UserID   string   `json:"U"`
	Roles    []string `json:"R"`
	// Seed is set when the call has an operation key, and is the same on every attempt.
	Seed string `json:"S,omitzero"`
}

// Call heads an operation that a running function asks for. The body is the REST body.
type Call struct {
	Invocation uint64
	Method     string
	Path       string
	Key        string `json:",omitzero"`
	Step       string `json:",omitzero"`
	AsSystem   bool   `json:",omitzero"`
}

// Outcome heads an answer that is a failure. A success has no head, and its body is the result.
type Outcome struct {
	// Refusal is set when the failure has codes that the caller may see.
	Refusal  *wire.Error `json:",omitzero"`
	Panicked bool        `json:",omitzero"`
	TimedOut bool        `json:",omitzero"`
	// BadArguments is set when the arguments passed their schema but do not fit the Go type.
	BadArguments bool   `json:",omitzero"`
	Detail       string `json:",omitzero"`
}

// Save is what a hook is given. Its result is the values that it changed.
type Save struct {
	Kind   entitywire.SaveKind
	Reason string `json:",omitzero"`
	Old    *entitywire.Record
	New    *entitywire.Record
}

// Request is what an endpoint is given. Its result is a Response.
type Request struct {
	Method string
	URL    string
	Header http.Header
	Body   []byte
}

// Response is an endpoint's answer.
type Response struct {
	Status int
	Header http.Header
	Body   []byte
}

// Failure makes the message that answers with an outcome.
func Failure(outcome Outcome) Message {
	head, err := json.Marshal(outcome)
	if err != nil {
		return Failure(Outcome{Detail: "the error cannot be written as JSON: " + err.Error()})
	}
	return Message{Head: head}
}
