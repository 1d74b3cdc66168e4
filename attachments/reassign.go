package attachments

import (
	"bytes"
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/resource"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire/filewire"
)

// The errors of moving an attachment.
var (
	ErrMoveNowhere = fault.Malformed("filesystem.reassign.sameOwner", "Source and Target are the same.")
	ErrMoveSource  = fault.Conflict("filesystem.reassign.sourceMismatch", "The file is not an attachment of Source.")
	ErrMoveInUse   = fault.Conflict("filesystem.reassign.inUse", "A field uses the file, or did within 30 days.")
	ErrMoveDamaged = fault.Conflict("filesystem.reassign.contentUnavailable", "The file is damaged.")
	ErrMoveBusy    = fault.Conflict("filesystem.reassign.uploadActive", "An upload that is to replace the file is open.")
	ErrMoveName    = fault.Conflict("filesystem.reassign.nameConflict", "Target has an attachment of this name.")
)

func (m *Module) reassignOperation() *op.Operation {
	return op.Batched(op.Spec{
		Name: "attachments.reassign", Method: http.MethodPost, Path: filePath + "/reassign", Access: op.SignedIn,
		Summary: "Move an attachment to another owner. Its id, its author and its bytes stay",
		Errors: []*fault.Code{
			ErrNoFile, resource.ErrNoOwner, op.ErrRowVersionRequired, op.ErrStaleRowVersion, ErrMoveNowhere, ErrMoveSource, ErrMoveInUse, ErrMoveDamaged, ErrMoveBusy, ErrMoveName,
		},
	}, func(ctx context.Context, call *op.Call, req filewire.ReassignRequest) (filewire.Attachment, error) {
		return m.write(ctx, call, func(tx *txn.Tx) (none filewire.Attachment, _ error) {
			source, target, err := m.openBoth(ctx, call, tx, req)
			if err != nil {
				return none, err
			}
			f, err := findFile(ctx, tx.DB(), namedID(call), "FOR UPDATE")
			if err == nil {
				_, err = m.sees(ctx, call, tx, f, false)
			}
			if err == nil {
				err = checkMove(ctx, call, tx, f, req.RowVersion, source.Ref, target.Ref)
			}
			if err != nil {
				return none, err
			}
			f.moveTo(call, tx, target.Ref)
			return f.describe(&target.Named), nil
		})
	})
}

// openBoth locks the owners in the order in which a save would.
func (m *Module) openBoth(ctx context.Context, call *op.Call, tx *txn.Tx, req filewire.ReassignRequest) (source, target resource.Opened, err error) {
	source.Ref, err = m.resources.Resolve(call, req.Source)
	if err == nil {
		target.Ref, err = m.resources.Resolve(call, req.Target)
	}
	order := cmp.Or(strings.Compare(source.Context, target.Context), bytes.Compare(source.ID[:], target.ID[:]))
	if err != nil || order == 0 {
		return source, target, cmp.Or[error](err, ErrMoveNowhere)
	}
	both := []*resource.Opened{&source, &target}
	if order > 0 {
		slices.Reverse(both)
	}
	for _, owner := range both {
		if err == nil {
			*owner, err = m.resources.Open(ctx, call, tx, owner.Ref, resource.Need{Use: map[bool]resource.Use{true: resource.Detach, false: resource.Attach}[owner == &source]})
		}
	}
	return source, target, err
}

func checkMove(ctx context.Context, call *op.Call, tx *txn.Tx, f *file, rowVersion string, source, target resource.Ref) error {
	switch stale := op.CheckRowVersion(rowVersion, pg.Version(f.Version)); {
	case f.Owner != source || !f.isListed() || !f.Roles.Includes(call.Caller):
		return ErrMoveSource
	case stale != nil:
		return stale
	case f.Damaged:
		return ErrMoveDamaged
	}
	var busy bool
	var names []string
	args := pg.Args{f.ID.String(), call.Now, target.ID, target.Context, source.ID.String()}
	sql := `
		SELECT EXISTS (SELECT FROM purlin.uploads WHERE ` + isOpenSQL + ` AND placement->>'Id' = $1 AND placement->>'OwnerId' = $5),
		       ARRAY(SELECT name FROM purlin.attachments WHERE owner_id = $3 AND context = $4 AND deleted_at IS NULL AND ` + resource.IncludesSQL("roles", call.Caller, &args) + `)`
	switch err := tx.DB().QueryRow(ctx, sql, args...).Scan(&busy, &names); {
	case err != nil:
		return err
	case busy:
		return ErrMoveBusy
	case slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, f.Name) }):
		return ErrMoveName
	}
	return requireUnused(ctx, tx, f.ID, ErrMoveInUse)
}
