// Package filewire holds the requests and results of attachments, and of the files in fields.
package filewire

import (
	"time"

	"github.com/google/uuid"

	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/eventwire"
	"github.com/purlin/purlin/sdk/wire/resourcewire"
)

// ImageScheme and a file's id make the address of an image in Markdown. It grants nothing by itself.
const ImageScheme = "purlin-attachment://"

// Attachment describes a file.
type Attachment struct {
	ID         uuid.UUID `json:"Id"`
	RowVersion string
	// Owner is nil for a file that was uploaded for a field, or that the caller sees only through one.
	Owner     *eventwire.Resource
	Name      string
	MediaType string
	State     Availability
	Inspection
	// Roles, if it lists any, keeps the file to their holders and administrators.
	Roles     []string
	CreatedAt time.Time
	// CreatedBy is nil if an import did not know the author.
	CreatedBy *string
	DeletedAt *time.Time
}

// Availability says whether a file can be downloaded.
type Availability string

// A file exists only once it has been inspected. It is Damaged once its stored bytes are found to differ.
const (
	Available Availability = "Available"
	Damaged   Availability = "Damaged"
)

// Enum lists them.
func (Availability) Enum() []Availability { return []Availability{Available, Damaged} }

// Inspection is what the host found a file's bytes to be.
type Inspection struct {
	Size         int64
	SHA256       string `json:"Sha256"`
	DetectedType string
	// Width and Height are set for a PNG, JPEG, GIF or WebP picture.
	Width  int `json:",omitzero"`
	Height int `json:",omitzero"`
}

// Placement says what an upload is, and where it goes. In a single upload, its members are form
// fields or stand in the query string.
type Placement struct {
	OwnerKind    string    `json:",omitzero" query:"OwnerKind"`
	OwnerContext string    `query:"OwnerContext"`
	OwnerID      uuid.UUID `json:"OwnerId,omitzero" query:"OwnerId"`
	// Field, instead of OwnerID, names the File or Markdown field that a save is to use the file in.
	Field     string   `json:",omitzero" query:"Field"`
	Name      string   `query:"Name"`
	MediaType string   `json:",omitzero" query:"MediaType"`
	Roles     []string `json:",omitzero" query:"Roles"`
	// SHA256, if given, is what the bytes must hash to.
	SHA256 string `json:"Sha256,omitzero" query:"Sha256"`
	// ID, if given, must be new. With Upsert, it may be that of one of the owner's attachments, which is replaced.
	ID     uuid.UUID `json:"Id,omitzero" query:"Id"`
	Upsert bool      `json:",omitzero" query:"Upsert"`

	// An administrator's upsert can keep who made the file, and when. It then starts triggers and webhooks only with Announce.
	SourceCreatedBy string    `json:",omitzero" query:"SourceCreatedBy"`
	SourceCreatedAt time.Time `json:",omitzero" query:"SourceCreatedAt"`
	Announce        bool      `json:",omitzero" query:"Announce"`
}

// ListRequest asks for a page of a resource's attachments, oldest first.
type ListRequest struct {
	resourcewire.Owner
	// Deleted asks instead for those that can be restored, and InFields for the files in a record's fields.
	Deleted  bool `json:",omitzero"`
	InFields bool `json:",omitzero"`
	wire.PageRequest
}

// DownloadRequest asks for a file's bytes.
type DownloadRequest struct {
	// Inline lets a browser show a picture, a PDF, plain text, sound or film instead of saving it.
	Inline bool `json:",omitzero"`
	// Range is for a caller who cannot set that header.
	Range string `json:",omitzero"`
	// SHA256, if given, must be the file's, so that pieces of two versions are never joined.
	SHA256 string `json:"Sha256,omitzero"`
}

// ThumbnailRequest asks for a small picture. Size is its longer side at most: 64, 256 or 1024.
type ThumbnailRequest struct {
	Size int `json:",omitzero"`
}

// Versioned names the version of an attachment that a change is for.
type Versioned struct {
	RowVersion string
}

// UpdateRequest changes the members that are not nil.
type UpdateRequest struct {
	RowVersion string
	Name       *string   `json:",omitzero"`
	Roles      *[]string `json:",omitzero"`
}

// ReassignRequest moves an attachment to another owner.
type ReassignRequest struct {
	RowVersion     string
	Source, Target eventwire.Resource
}

// The types of the events about attachments. Their data is an Event.
const (
	Added    = "attachment.Add"
	Updated  = "attachment.Update"
	Deleted  = "attachment.Delete"
	Restored = "attachment.Restore"
	MovedOut = "attachment.MoveOut"
	MovedIn  = "attachment.MoveIn"
)

// Event names the attachment that an event is about.
type Event struct {
	AttachmentID uuid.UUID `json:"AttachmentId"`
	RowVersion   string
}
