package attachments

import (
	"context"

	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/resource"
	"github.com/purlin/purlin/internal/txn"
)

// Merged implements resource.Dependent. The sources' attachments move to the target, but for those that are deleted.
func (m *Module) Merged(ctx context.Context, call *op.Call, tx *txn.Tx, merge resource.Merge) error {
	found, err := findFiles(ctx, tx.DB(), `owner_id = ANY($1) AND context = $2 AND deleted_at IS NULL ORDER BY id FOR NO KEY UPDATE`, pg.IDs(merge.From), merge.Into.Context)
	for _, f := range found {
		f.moveTo(call, tx, merge.Into.Ref)
	}
	return err
}

func (f *file) moveTo(call *op.Call, tx *txn.Tx, owner resource.Ref) {
	f.Version++
	f.announce(call, tx, movedOut, nil)
	f.Owner = owner
	f.announce(call, tx, movedIn, nil)
	f.queueUpdate(tx.Batch)
}
