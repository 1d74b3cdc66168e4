// Package link is the protocol between the host and an epoch, the child process that runs a
// workspace's functions. Workspace code never uses it directly.
//
// The epoch finds its socket at descriptor 3 and writes one line of JSON, the Manifest. After
// that both sides exchange frames: the host sends Invoke, the epoch sends Call, and each is
// answered by an Outcome.
package link

import (
	"encoding/binary"
	"encoding/json"
	"net/http"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/functionwire"
)

// Contract numbers this protocol. A host runs only artifacts of its own contract.
const Contract = 1

// Descriptor is where an epoch finds its socket.
const Descriptor = 3

// Marker is the variable that tells the SDK that a host started it.
const Marker = "PURLIN_EPOCH"

// Manifest is what an epoch says of itself.
type Manifest struct {
	Contract  int
	Functions []functionwire.Function
	// Faults are mistakes in declarations that only the SDK can see, by index into Functions.
	Faults map[int]string `json:",omitzero"`
}

// Invoke heads a request to run a function. The body is a command's arguments, an endpoint's
// Request, or for a hook {Kind, Reason, Old, New}, to which it answers the values that it changed.
type Invoke struct {
	Function int
	Timeout  int64 // milliseconds
	Now      int64 // Unix microseconds, the same on every attempt
	// Seed is set when the call has an operation key, and is the same on every attempt.
	Seed          string
	UserID        string
	Roles, Groups []string
}

// Head writes the three numbers, and then the texts with a NUL between them. Every call has
// one, and JSON would cost more than a small function does.
func (i *Invoke) Head() []byte {
	head := make([]byte, 0, 128)
	for _, n := range [...]int64{int64(i.Function), i.Timeout, i.Now} {
		head = binary.BigEndian.AppendUint64(head, uint64(n))
	}
	head = append(append(append(head, i.Seed...), 0), i.UserID...)
	for _, ids := range [...][]string{i.Roles, i.Groups} {
		head = append(head, 0)
		for _, id := range ids {
			head = append(append(head, id...), ' ')
		}
	}
	return head
}

// ReadInvoke reads what Head wrote.
func ReadInvoke(head []byte) Invoke {
	number := func(place int) int64 { return int64(binary.BigEndian.Uint64(head[8*place:])) }
	texts := strings.Split(string(head[8*3:]), "\x00")
	return Invoke{
		Function: int(number(0)), Timeout: number(1), Now: number(2), Seed: texts[0], UserID: texts[1],
		Roles: strings.Fields(texts[2]), Groups: strings.Fields(texts[3]),
	}
}

// These stand as a Call's Method for what is no operation.
const (
	// ReadSecret asks for the value of the secret whose key is the Path.
	ReadSecret = "SECRET"
	// WriteLog has a line as its body, and its level as the Path.
	WriteLog = "LOG"
	// ReportProgress has a jobwire.Progress as its body.
	ReportProgress = "PROGRESS"
)

// StopHead heads the request to end the context of an invocation. It is shorter than any Invoke.
func StopHead(invocation uint64) []byte { return binary.BigEndian.AppendUint64(nil, invocation) }

// ReadStop reports whether StopHead wrote a head.
func ReadStop(head []byte) (invocation uint64, isStop bool) {
	return binary.BigEndian.Uint64(head), len(head) == 8
}

// Job is what a job or a trigger is given.
type Job struct {
	ID      uuid.UUID
	Attempt int
	Slot    time.Time `json:",omitzero"`
	Input   json.RawMessage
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
