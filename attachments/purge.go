package attachments

import (
	"context"
	"net/http"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire"
)

// ErrStillNeeded reports a file that cannot be purged.
var ErrStillNeeded = fault.Conflict("filesystem.file.stillNeeded", "Delete the attachment first, and take the file out of every field.")

func purgeOperation() *op.Operation {
	return op.Transactional(op.Spec{
		Name: "attachments.purge", Method: http.MethodDelete, Path: "admin/attachments/{id}", Access: op.Administrators,
		Summary: "Remove a file that is deleted or no longer used, without waiting 30 days", Errors: []*fault.Code{ErrNoFile, ErrStillNeeded},
	}, func(ctx context.Context, call *op.Call, tx *txn.Tx, none wire.None) (wire.None, error) {
		f, err := findFile(ctx, tx.DB(), namedID(call), "FOR UPDATE")
		if err != nil {
			return none, err
		} else if f.isListed() {
			return none, ErrStillNeeded
		}
		tx.Batch.Queue(`DELETE FROM purlin.file_uses WHERE file_id = $1 AND ended_at IS NOT NULL`, f.ID)
		if err = tx.Flush(ctx); err == nil {
			err = requireUnused(ctx, tx, f.ID, ErrStillNeeded)
		}
		if err != nil {
			return none, err
		}
		tx.Batch.Queue(`DELETE FROM purlin.attachments WHERE id = $1`, f.ID)
		release(tx.Batch, call.Now, f.ContentID)
		return none, call.Audit(tx, "file.Purge", f.ID.String(), f.Inspection)
	})
}
