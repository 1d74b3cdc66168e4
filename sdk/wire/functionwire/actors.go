package functionwire

import "encoding/json"

// ActorCommand is a command that an actor or a saga takes. With no access declaration, only functions can send it.
type ActorCommand struct {
	Name string
	// Creates is set for one that makes the actor.
	Creates              bool     `json:",omitzero"`
	AnyAuthenticatedUser bool     `json:",omitzero"`
	Permissions          []string `json:",omitzero"`
	// Arguments is its JSON Schema.
	Arguments json.RawMessage
}
