package attachments

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"github.com/purlin/purlin/events"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/resource"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire/filewire"
)

// KeepDeleted is how long a deleted attachment can be restored, and a file outlasts its use in a field.
const KeepDeleted = 30 * 24 * time.Hour

// The errors of an attachment in the wrong state.
var (
	ErrDeleted    = fault.Conflict("filesystem.file.deleted", "The attachment is deleted.")
	ErrNotDeleted = fault.Conflict("filesystem.file.notDeleted", "The attachment is not deleted.")
)

func (m *Module) changeOperations() []*op.Operation {
	spec := func(name, method, path, summary string, more ...*fault.Code) op.Spec {
		return op.Spec{
			Name: name, Method: method, Path: filePath + path, Access: op.SignedIn, Summary: summary,
			Errors: append(more, ErrNoFile, op.ErrRowVersionRequired, op.ErrStaleRowVersion),
		}
	}
	return []*op.Operation{
		op.Batched(spec("attachments.update", http.MethodPatch, "", "Rename an attachment, or change who sees it", ErrDeleted, ErrBadName, ErrTypeNotAllowed, ErrInUse, resource.ErrBadAudience),
			func(ctx context.Context, call *op.Call, req filewire.UpdateRequest) (filewire.Attachment, error) {
				return m.change(ctx, call, req.RowVersion, resource.Attach, updated, func(tx *txn.Tx, f *file) error { return update(ctx, call, tx, f, req) })
			}),
		op.Batched(spec("attachments.delete", http.MethodDelete, "", "Delete an attachment. It can be restored for 30 days", ErrDeleted),
			func(ctx context.Context, call *op.Call, req filewire.Versioned) (filewire.Attachment, error) {
				return m.change(ctx, call, req.RowVersion, resource.Detach, deleted, func(_ *txn.Tx, f *file) error {
					f.delete(call.Now)
					return nil
				})
			}),
		op.Batched(spec("attachments.restore", http.MethodPost, "/restore", "Restore a deleted attachment", ErrNotDeleted),
			func(ctx context.Context, call *op.Call, req filewire.Versioned) (filewire.Attachment, error) {
				return m.change(ctx, call, req.RowVersion, resource.Attach, restored, func(_ *txn.Tx, f *file) error {
					f.DeletedAt, f.ExpiresAt = nil, nil
					return nil
				})
			}),
	}
}

func (m *Module) change(ctx context.Context, call *op.Call, rowVersion string, use resource.Use, what events.Attached, edit func(*txn.Tx, *file) error) (filewire.Attachment, error) {
	return m.write(ctx, call, func(tx *txn.Tx) (none filewire.Attachment, _ error) {
		f, owner, err := m.lock(ctx, call, tx, namedID(call), use)
		if err != nil {
			return none, err
		} else if stale := op.CheckRowVersion(rowVersion, pg.Version(f.Version)); stale != nil {
			return none, stale
		} else if f.isListed() == (what == restored) {
			return none, map[bool]error{true: ErrNotDeleted, false: ErrDeleted}[f.isListed()]
		}
		if err := edit(tx, f); err != nil {
			return none, err
		}
		f.Version++
		f.queueUpdate(tx.Batch)
		f.announce(call, tx, what, nil)
		return f.describe(&owner.Named), nil
	})
}

func update(ctx context.Context, call *op.Call, tx *txn.Tx, f *file, req filewire.UpdateRequest) (err error) {
	if req.Roles != nil {
		if f.Roles, err = newAudience(call, *req.Roles); err == nil && len(f.Roles) > 0 { // A field would go on showing it.
			err = requireUnused(ctx, tx, f.ID, ErrInUse)
		}
	}
	if err != nil || req.Name == nil || *req.Name == f.Name {
		return err
	}
	p := policyPart.In(call.Config)
	was, _ := p.extensionOf(f.Name)
	if f.Name, err = cleanName(*req.Name); err != nil {
		return err
	}
	if extension, _ := p.extensionOf(f.Name); extension != was {
		err = p.check(f.Name, cleanMediaType(f.MediaType))
	}
	return cmp.Or(err, requireUnused(ctx, tx, f.ID, ErrInUse))
}
