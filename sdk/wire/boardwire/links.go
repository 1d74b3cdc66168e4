package boardwire

import (
	"time"

	"github.com/google/uuid"

	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// Direction says which end of a link an item is.
type Direction string

// In "A blocks B" the link is Outgoing for A, which is the default, and Incoming for B.
const (
	Outgoing Direction = "Outgoing"
	Incoming Direction = "Incoming"
)

// Enum lists the directions.
func (Direction) Enum() []Direction { return []Direction{Outgoing, Incoming} }

// LinkRef names a link by its other end. In a move whose transition needs one kind of link, ItemID is enough.
type LinkRef struct {
	Relation  string    `json:",omitzero"`
	Direction Direction `json:",omitzero"`
	// Board is the item's own if it is left out.
	Board  string    `json:",omitzero"`
	ItemID uuid.UUID `json:"ItemId,omitzero"`
}

// LinkRequest adds links, or takes them away.
type LinkRequest struct {
	RowVersion string
	Links      []LinkRef
	entitywire.Show
}

// ItemLink is one of an item's links. If the caller may not view its other end, it is Masked and names none.
type ItemLink struct {
	LinkRef
	Masked    bool   `json:",omitzero"`
	Number    string `json:",omitzero"`
	Status    string `json:",omitzero"`
	CreatedAt time.Time
	CreatedBy string
}

// The types of the events that both ends of a link get. Their data is a LinkChange.
const (
	LinkAdded   = "link.Add"
	LinkDeleted = "link.Delete"
)

// LinkChange says what kind of link an item has gained or lost.
type LinkChange struct {
	Relation  string
	Direction Direction
}
