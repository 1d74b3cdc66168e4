// Package resourcewire holds what the requests about a resource's comments and tags have in common.
package resourcewire

import (
	"time"

	"github.com/google/uuid"

	"github.com/purlin/purlin/sdk/wire/eventwire"
)

// Owner names a resource in a query string.
type Owner struct {
	OwnerKind    string
	OwnerContext string
	OwnerID      uuid.UUID `json:"OwnerId"`
}

// OwnerOf returns a resource as an Owner.
func OwnerOf(r eventwire.Resource) Owner { return Owner{r.Kind, r.Context, r.ID} }

// Resource undoes OwnerOf.
func (o Owner) Resource() eventwire.Resource {
	return eventwire.Resource{Kind: o.OwnerKind, Context: o.OwnerContext, ID: o.OwnerID}
}

// Owners names up to 1,000 resources of one context, such as a page of records.
type Owners struct {
	OwnerKind    string
	OwnerContext string
	OwnerIDs     []uuid.UUID `json:"OwnerIds"`
}

// Imported says who made something in the system that it comes from, and when.
type Imported struct {
	// SourceCreatedBy is the id of a user, who may be a deleted one. The default is the caller.
	SourceCreatedBy string    `json:",omitzero"`
	SourceCreatedAt time.Time `json:",omitzero"`
	// Announce lets the import start triggers and webhooks.
	Announce bool `json:",omitzero"`
}
