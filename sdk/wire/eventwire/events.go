// Package eventwire holds the requests and results of the feed of events.
package eventwire

import (
	"encoding/json"
	"time"

	"github.com/google/uuid"

	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// Event is something that has happened, as one reader may see it.
type Event struct {
	// Cursor identifies the event, and is the place to go on from after it.
	Cursor string
	// Type has a capital after its dot if it is the host's, as in "record.Update". A workspace's own have none.
	Type string
	// Version is that of the shape of Data.
	Version  int
	At       time.Time
	Resource *Resource
	wire.Origin
	Data json.RawMessage
}

// EntityInstance is the kind of resource that a record is.
const EntityInstance = "EntityInstance"

// Resource is what an event is about. A record's Context is the key of its definition.
type Resource struct {
	Kind    string
	Context string
	ID      uuid.UUID `json:"Id"`
}

// The events that stand in for a change which the reader may not see. They have no Data, and name no user.
const (
	// Leave is about a record that the reader could view before a change, and cannot now.
	Leave = "record.Leave"
	// Enter is about a record that a hidden responsibility has brought into the reader's view.
	Enter = "record.Enter"
)

// RecordData is the Data of the events "record.Create" to "record.Delete". Reason and Changes need ViewHistory.
type RecordData struct {
	RowVersion string
	Reason     string                            `json:",omitzero"`
	Changes    map[string]entitywire.FieldChange `json:",omitzero"`
}

// AssignmentData is the Data of "responsibility.Replace". RowVersion is that of the record's assignments.
type AssignmentData struct {
	RowVersion     string
	Responsibility string
	// Subjects needs ViewHistory.
	Subjects []wire.Assignment `json:",omitzero"`
}

// Now as a cursor stands for the end of the feed.
const Now = "now"

// Filter chooses events. Each member narrows them.
type Filter struct {
	// Types has commas between them. "record" stands for every type that starts with "record.".
	Types string `json:",omitzero"`
	// Context keeps the events about the records of one definition, and ID those about one of them.
	Context string    `json:",omitzero"`
	ID      uuid.UUID `json:"Id,omitzero"`
}

// FeedRequest asks for the events after a cursor. With none, a page starts at the beginning, and a live stream now.
type FeedRequest struct {
	After string `json:",omitzero"`
	// Consumer, instead of After, goes on from what that consumer has acknowledged.
	Consumer string `json:",omitzero"`
	Limit    int    `json:",omitzero"`
	Filter
}

// Feed is a page of events. NextCursor is never null.
type Feed struct {
	Items      []Event
	NextCursor string
	// HasMore is set unless the page has reached the end of the feed.
	HasMore bool
	// Access changes with the reader's roles and groups, and with the workspace's access statements and
	// field roles. Records may then have entered or left the reader's view with no event.
	Access string
}

// Consumer is a reader whose place in the feed the host keeps. Each user has their own.
type Consumer struct {
	Name      string `json:",omitzero"`
	Cursor    string
	UpdatedAt time.Time `json:",omitzero"`
}

// PublishRequest publishes a business event. Administrators see it, and whoever else it names.
type PublishRequest struct {
	Type    string
	Version int             `json:",omitzero"`
	Data    json.RawMessage `json:",omitzero"`
	// About is the record that it concerns. With ToViewers, all who may view that record see the event.
	About     *Resource `json:",omitzero"`
	ToViewers bool      `json:",omitzero"`
	// Permission shows it to those who hold this one.
	Permission string `json:",omitzero"`
}
