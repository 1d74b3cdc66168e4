package link

import (
	"encoding/json"

	"github.com/purlin/purlin/sdk/actor"
)

// Phase says what an Invoke of an actor or a saga is for.
type Phase string

// The first three are the methods of actor.Machine. Verify reads streams, to learn whether a build can.
const (
	Handle  Phase = "Handle"
	Decide  Phase = "Decide"
	Perform Phase = "Perform"
	Verify  Phase = "Verify"
)

// Turn is the body of such an Invoke, which answers with a TurnResult.
//
// The epoch keeps actors in memory, but the host alone stores events, and says how far each stream is.
type Turn struct {
	Phase   Phase
	ID      string
	Version int64
	// Stamp names the append that brought the stream to its Version. If this turn's records are stored as
	// they are, it becomes Next. So an epoch learns from a later turn whether to apply them.
	Stamp, Next int64
	Command     string          `json:",omitzero"`
	Arguments   json.RawMessage `json:",omitzero"`
}

// TurnResult is what a turn asks the host to store.
type TurnResult struct {
	Records []actor.Record  `json:",omitzero"`
	Reply   json.RawMessage `json:",omitzero"`
	// Failed is set if the command has failed its saga.
	Failed bool `json:",omitzero"`
	// Unreadable is the result of Verify. Each says which stream or event does not fit, and why.
	Unreadable []string `json:",omitzero"`
}

// ReadStream is the method of a Call by which a turn reaches its stream. These are its paths.
const (
	ReadStream = "STREAM"
	// Events has a version as its body. It gives some of the actorwire.EventData after that, or none at the end. In
	// Verify it gives those of one stream after another, and single events with no ActorID.
	Events = "events"
	// Snapshot gives the snapshot's bytes.
	Snapshot = "snapshot"
	// SaveSnapshot has those as its body, and is followed by their version.
	SaveSnapshot = "snapshot/"
)
