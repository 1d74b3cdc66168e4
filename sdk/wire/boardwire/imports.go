package boardwire

import (
	"time"

	"github.com/google/uuid"

	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// ImportRequest brings items with the history that they had elsewhere. Each succeeds or fails on its own.
type ImportRequest struct {
	Items []ImportedItem
	// Announce lets it start triggers and webhooks.
	Announce bool `json:",omitzero"`
}

// ImportedItem is an item as its source has it.
type ImportedItem struct {
	// SourceKey is unique on the board, and case-sensitive.
	SourceKey   string
	Target      *TargetRef        `json:",omitzero"`
	Subject     string            `json:",omitzero"`
	Description string            `json:",omitzero"`
	DueAt       time.Time         `json:",omitzero"`
	Cycle       string            `json:",omitzero"`
	Values      entitywire.Values `json:",omitzero"`
	// Stays has one at least, oldest first. The last is where the item is now.
	Stays []Stay
	// RowVersion is needed only if the key was imported with other content.
	RowVersion string `json:",omitzero"`
	// Recover is needed if the target has an item that no import made.
	Recover *Recovery `json:",omitzero"`
}

// SourceRequest asks what has become of a source key.
type SourceRequest struct {
	SourceKey string
}

// Recovery says how an import can go on with a target that has an item already.
type Recovery struct {
	Mode       RecoveryMode
	ItemID     uuid.UUID `json:"ItemId,omitzero"`
	RowVersion string    `json:",omitzero"`
}

// RecoveryMode is one way to do so.
type RecoveryMode string

// The modes.
const (
	// NotNeeded is for a target with no item, or with only imported ones.
	NotNeeded RecoveryMode = "NotNeeded"
	// Adopt makes the item the imported one. It keeps its own history.
	Adopt RecoveryMode = "Adopt"
	// AfterRemoval leaves an item that was removed as it is, and imports the next pass.
	AfterRemoval RecoveryMode = "AfterRemoval"
)

// Enum lists the modes.
func (RecoveryMode) Enum() []RecoveryMode { return []RecoveryMode{NotNeeded, Adopt, AfterRemoval} }

// Locator names an imported item by exactly one of ItemID and SourceKey.
type Locator struct {
	ItemID     uuid.UUID `json:"ItemId,omitzero"`
	SourceKey  string    `json:",omitzero"`
	RowVersion string
}

// DataRequest repairs the details and data of imported items that are closed.
type DataRequest struct {
	Items    []DataRepair
	Announce bool `json:",omitzero"`
}

// DataRepair is one of those repairs.
type DataRepair struct {
	Locator
	Patch
}

// TagsRequest repairs the tags of imported items that are closed.
type TagsRequest struct {
	Items []TagRepair
}

// TagRepair adds the Names that an item lacks. With Managed, it also removes those of that set which Names leaves out.
type TagRepair struct {
	Locator
	Names   []string
	Managed []string `json:",omitzero"`
}
