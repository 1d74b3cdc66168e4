package sdk

import (
	"context"
	"net/http"

	"github.com/google/uuid"

	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/eventwire"
	"github.com/purlin/purlin/sdk/wire/filewire"
	"github.com/purlin/purlin/sdk/wire/resourcewire"
)

// Attachments is the handle of all files: those that are attached to a resource, and those in fields. A hook cannot make its calls.
var Attachments AttachmentAPI

// The events about attachments, for [OnEvent]. They hold ids, and [AttachmentAPI.Get] gives the rest.
var (
	AttachmentAdded    = EventType[filewire.Event]{Name: filewire.Added, Version: 1}
	AttachmentUpdated  = EventType[filewire.Event]{Name: filewire.Updated, Version: 1}
	AttachmentDeleted  = EventType[filewire.Event]{Name: filewire.Deleted, Version: 1}
	AttachmentRestored = EventType[filewire.Event]{Name: filewire.Restored, Version: 1}
	AttachmentMovedOut = EventType[filewire.Event]{Name: filewire.MovedOut, Version: 1}
	AttachmentMovedIn  = EventType[filewire.Event]{Name: filewire.MovedIn, Version: 1}
)

// AttachmentAPI is the type of [Attachments].
type AttachmentAPI struct{}

const attachmentsPath = "attachments"

func attachmentPath(id uuid.UUID) string { return below(attachmentsPath, id.String()) }

// AttachTo places an upload among a resource's attachments.
func AttachTo(owner eventwire.Resource, name string) filewire.Placement {
	return filewire.Placement{OwnerKind: owner.Kind, OwnerContext: owner.Context, OwnerID: owner.ID, Name: name}
}

// ForField places an upload with a File or Markdown field, such as "scan" or "annexes.file". A save must use it within a day.
func (e *Entity[T]) ForField(field, name string) filewire.Placement {
	return filewire.Placement{OwnerContext: e.key, Field: field, Name: name}
}

// Get describes a file.
func (AttachmentAPI) Get(ctx context.Context, id uuid.UUID) (filewire.Attachment, error) {
	return ask[filewire.Attachment](ctx, http.MethodGet, attachmentPath(id), nil)
}

// List returns a page of a resource's attachments, oldest first. It fills in the request's owner.
func (AttachmentAPI) List(ctx context.Context, owner eventwire.Resource, request filewire.ListRequest) (wire.Page[filewire.Attachment], error) {
	request.Owner = resourcewire.OwnerOf(owner)
	return list[filewire.Attachment](ctx, attachmentsPath, request)
}

// Update renames an attachment, or changes who sees it. An empty list of roles makes it no longer internal.
func (AttachmentAPI) Update(ctx context.Context, id uuid.UUID, change filewire.UpdateRequest) (filewire.Attachment, error) {
	if change.Roles != nil {
		change.Roles = new(neverNull(*change.Roles))
	}
	return ask[filewire.Attachment](ctx, http.MethodPatch, attachmentPath(id), change)
}

// Delete deletes an attachment that was read, unless it has changed since. The result can be restored for 30 days.
func (AttachmentAPI) Delete(ctx context.Context, read filewire.Attachment) (filewire.Attachment, error) {
	return ask[filewire.Attachment](ctx, http.MethodDelete, attachmentPath(read.ID), filewire.Versioned{RowVersion: read.RowVersion})
}

// Restore undoes Delete.
func (AttachmentAPI) Restore(ctx context.Context, read filewire.Attachment) (filewire.Attachment, error) {
	return ask[filewire.Attachment](ctx, http.MethodPost, attachmentPath(read.ID)+"/restore", filewire.Versioned{RowVersion: read.RowVersion})
}

// Reassign moves an attachment that was read to another owner, unless it has changed since. Its id and its bytes stay.
func (AttachmentAPI) Reassign(ctx context.Context, read filewire.Attachment, target eventwire.Resource) (filewire.Attachment, error) {
	request := filewire.ReassignRequest{RowVersion: read.RowVersion, Target: target}
	if read.Owner != nil {
		request.Source = *read.Owner
	}
	return ask[filewire.Attachment](ctx, http.MethodPost, attachmentPath(read.ID)+"/reassign", request)
}
