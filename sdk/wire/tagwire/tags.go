// Package tagwire holds the requests and results of tags.
package tagwire

import (
	"time"

	"github.com/google/uuid"

	"github.com/purlin/purlin/sdk/wire/eventwire"
	"github.com/purlin/purlin/sdk/wire/resourcewire"
)

// Tag is a name on one resource. Names that differ only in letter case are the same tag.
type Tag struct {
	Name      string
	CreatedAt time.Time
	CreatedBy string
}

// AddRequest gives a resource those of the names that it lacks.
type AddRequest struct {
	Owner eventwire.Resource
	Names []string
	// Import is for administrators, and reaches archived records too. A source author or time implies it.
	Import bool `json:",omitzero"`
	resourcewire.Imported
}

// ReplaceRequest makes Names the tags of a resource, spelt as given.
type ReplaceRequest struct {
	Owner eventwire.Resource
	Names []string
	// Managed, if it is not nil, lists the only tags that may change. Each of Names must be among them.
	Managed []string `json:",omitzero"`
	// Import and the source are as in an AddRequest.
	Import bool `json:",omitzero"`
	resourcewire.Imported
}

// Result says what a change did.
type Result struct {
	Changed bool
	// Tags are those that the resource has now. A replay leaves them out if the caller may no longer see them.
	Tags []Tag `json:",omitzero"`
}

// Tagged is the tags of one resource.
type Tagged struct {
	OwnerID uuid.UUID `json:"OwnerId"`
	Tags    []Tag
}

// SuggestRequest asks for the names in use that start with Prefix, in alphabetical order.
type SuggestRequest struct {
	OwnerKind    string
	OwnerContext string
	Prefix       string `json:",omitzero"`
	Limit        int    `json:",omitzero"`
	Cursor       string `json:",omitzero"`
}

// The types of the events about tags. Their data is an Event.
const (
	Added   = "tag.Add"
	Updated = "tag.Update"
	Deleted = "tag.Delete"
)

// Event names the tag that an event is about. OldName is its spelling before an update.
type Event struct {
	Name    string
	OldName string `json:",omitzero"`
}
