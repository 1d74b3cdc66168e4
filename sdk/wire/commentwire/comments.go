// Package commentwire holds the requests and results of comments, and of a resource's activity.
package commentwire

import (
	"time"

	"github.com/google/uuid"

	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/eventwire"
	"github.com/purlin/purlin/sdk/wire/filewire"
	"github.com/purlin/purlin/sdk/wire/resourcewire"
)

// Comment is a comment as one reader may see it. A deleted one has no content. A replay gives only ID
// and RowVersion if the comment has changed since, or the caller may no longer see it.
type Comment struct {
	ID         string `json:"Id"`
	RowVersion string
	Owner      eventwire.Resource `json:",omitzero"`
	// Text is Markdown, and Excerpt the start of it as plain text.
	Text    string `json:",omitzero"`
	Excerpt string `json:",omitzero"`
	// Roles, if it lists any, makes it an internal note for their holders and administrators.
	Roles     []string   `json:",omitzero"`
	Quote     *Quote     `json:",omitzero"`
	Relations []Relation `json:",omitzero"`
	// FileIDs lists the linked files, and Files describes them. For an administrator, FileIDs has deleted ones too.
	FileIDs   []uuid.UUID           `json:"FileIds,omitzero"`
	Files     []filewire.Attachment `json:",omitzero"`
	CreatedAt time.Time             `json:",omitzero"`
	CreatedBy string                `json:",omitzero"`
	// EditedAt and EditedBy are of the last change of Text.
	EditedAt  *time.Time `json:",omitzero"`
	EditedBy  string     `json:",omitzero"`
	DeletedAt *time.Time `json:",omitzero"`
	DeletedBy string     `json:",omitzero"`
}

// Quote is the comment that another answers, as it is now.
type Quote struct {
	ID        string `json:"Id"`
	Owner     eventwire.Resource
	Excerpt   string
	CreatedAt time.Time
	CreatedBy string
	Deleted   bool
}

// Relation points to just one of a user, a resource and a comment. One to a user mentions them.
type Relation struct {
	UserID    string             `json:"UserId,omitzero"`
	Resource  eventwire.Resource `json:",omitzero"`
	CommentID string             `json:"CommentId,omitzero"`
	// Label is the workspace's own word for it, such as "duplicate".
	Label string `json:",omitzero"`
}

// CreateRequest adds a comment to a resource. FileIDs lists attachments of that resource, which Roles restricts too.
type CreateRequest struct {
	Owner     eventwire.Resource
	Text      string
	Roles     []string    `json:",omitzero"`
	QuotedID  string      `json:"QuotedId,omitzero"`
	Relations []Relation  `json:",omitzero"`
	FileIDs   []uuid.UUID `json:"FileIds,omitzero"`
}

// UpdateRequest changes the members that are not nil. Relations and files that the caller cannot see stay.
type UpdateRequest struct {
	RowVersion string
	Text       *string     `json:",omitzero"`
	Roles      []string    `json:",omitzero"`
	QuotedID   *string     `json:"QuotedId,omitzero"`
	Relations  []Relation  `json:",omitzero"`
	FileIDs    []uuid.UUID `json:"FileIds,omitzero"`
}

// DeleteRequest deletes a comment if it still has this version and, if one is given, this owner.
type DeleteRequest struct {
	RowVersion string
	Owner      eventwire.Resource `json:",omitzero"`
}

// GetRequest asks for a comment. WithDeleted gives a tombstone too.
type GetRequest struct {
	WithDeleted bool `json:",omitzero"`
}

// ListRequest asks for a page of a resource's comments, oldest first unless it says otherwise.
type ListRequest struct {
	resourcewire.Owner
	NewestFirst bool `json:",omitzero"`
	WithDeleted bool `json:",omitzero"`
	// Count adds TotalCount.
	Count bool `json:",omitzero"`
	wire.PageRequest
}

// Count is how many of a resource's comments the caller may see.
type Count struct {
	OwnerID uuid.UUID `json:"OwnerId"`
	Count   int64
}

// The types of the events about comments. Their data is an Event.
const (
	Added     = "comment.Add"
	Updated   = "comment.Update"
	Deleted   = "comment.Delete"
	Restored  = "comment.Restore"
	MovedOut  = "comment.MoveOut"
	MovedIn   = "comment.MoveIn"
	Mentioned = "comment.Mention"
)

// Event names the comment that an event is about, and the user whom it mentions.
type Event struct {
	CommentID  string `json:"CommentId"`
	RowVersion string
	UserID     string `json:"UserId,omitzero"`
}

// ActivityRequest asks for a page of what has happened to a resource, newest first.
type ActivityRequest struct {
	resourcewire.Owner
	// Types has commas between them, as in a filter of events.
	Types string `json:",omitzero"`
	wire.PageRequest
}

// Activity is an event about a resource.
type Activity struct {
	eventwire.Event
	// Comment is the one that the event names, as it is now, unless it has moved away.
	Comment *Comment `json:",omitzero"`
	// File is likewise the attachment that it names, unless that is deleted.
	File *filewire.Attachment `json:",omitzero"`
}
