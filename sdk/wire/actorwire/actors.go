// Package actorwire holds the requests and results of the actors and sagas that a host runs.
package actorwire

import (
	"time"

	"github.com/purlin/purlin/sdk/actor"
	"github.com/purlin/purlin/sdk/wire"
)

// Stream is one actor or saga, as an administrator sees it.
type Stream struct {
	// Type is the id of its declaration, which is its name unless sdk.ID gave another.
	Type      string
	ID        string `json:"Id"`
	Version   int64
	CreatedAt time.Time
	CreatedBy string
	UpdatedAt time.Time
	// Saga is nil for an actor.
	Saga *Saga
}

// Saga says where a saga stands, and why it does not go on.
type Saga struct {
	actor.Standing
	// Problem is why the last of so many Attempts to go on has failed.
	Problem  *actor.Failure
	Attempts int
	// NextAt is when it goes on. It is nil if that takes a command, and once it has ended.
	NextAt *time.Time
}

// StreamsRequest asks for a page of streams, newest first. Each member narrows it.
type StreamsRequest struct {
	Type   string       `json:",omitzero"`
	Status actor.Status `json:",omitzero"`
	// Stuck keeps the sagas that have a Problem.
	Stuck bool `json:",omitzero"`
	wire.PageRequest
}

// Event is one event of a stream.
type Event struct {
	actor.Record
	At     time.Time
	Origin wire.Origin
}

// EventPrefix starts the type that an actor's event has in the feed, as in "actor.counter.added". Its data is an EventData.
const EventPrefix = "actor."

// EventType returns that type. It goes by the id of the actor's declaration, so a rename makes no subscriber miss anything.
func EventType(typeID, event string) string { return EventPrefix + typeID + "." + event }

// EventData is an actor's event in the feed.
type EventData struct {
	ActorID string `json:"ActorId"`
	actor.Record
}

// OutcomeRequest gets how a saga stands. With WaitSeconds it waits so long for its end.
type OutcomeRequest struct {
	WaitSeconds float64 `json:",omitzero"`
}

// CancelRequest makes a saga fail. Its steps are undone, unless Force ends it at once.
type CancelRequest struct {
	Reason string
	Force  bool `json:",omitzero"`
}
