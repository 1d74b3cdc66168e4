// Package viewwire holds the requests and results of saved views.
package viewwire

import (
	"github.com/google/uuid"

	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// ViewQuery says which records a view lists, and how.
type ViewQuery struct {
	Filter   string              `json:",omitzero"`
	Params   entitywire.Values   `json:",omitempty"`
	Search   string              `json:",omitzero"`
	Archived entitywire.Archived `json:",omitzero"`
	// Sort holds paths, each perhaps after a minus.
	Sort []string `json:",omitempty"`
	// Columns holds keys of the record's own fields and members, and Tags.
	Columns []string `json:",omitempty"`
	// AsTree asks for records to be shown below their parents.
	AsTree bool `json:",omitzero"`
}

// ViewVersion names one state of a view.
type ViewVersion struct {
	ID         uuid.UUID `json:"Id"`
	RowVersion string
}

// SavedView is a view as its reader may know it.
type SavedView struct {
	ViewVersion
	Name   string
	Shared bool
	Query  ViewQuery
	// Outdated is set if the filter no longer works for the reader. It is then left out of Query.
	Outdated bool `json:",omitzero"`
}

// SaveViewRequest makes or changes a view.
type SaveViewRequest struct {
	// RowVersion is for a change.
	RowVersion string `json:",omitzero"`
	Name       string
	// Shared shows it to everyone who may view the records. Otherwise it is the caller's alone.
	Shared bool `json:",omitzero"`
	// Query may be left out, and then stays as it is.
	Query *ViewQuery `json:",omitzero"`
}

// DeleteViewRequest removes a view.
type DeleteViewRequest struct {
	RowVersion string
}
