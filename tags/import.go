package tags

import (
	"context"

	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/resource"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire/tagwire"
)

// Import changes tags within another module's transaction, also those of a resource that is closed.
// Without Managed it only adds. A refusal leaves the transaction as it was.
func (m *Module) Import(ctx context.Context, call *op.Call, tx *txn.Tx, req tagwire.ReplaceRequest) (changed bool, err error) {
	w := wish{governs: nothing}
	if len(req.Managed) > 0 {
		if w, err = replacing(req); err != nil {
			return false, err
		}
	}
	if w.names, err = readNames("Names", req.Names, MaxTags); err != nil {
		return false, err
	}
	result, err := m.write(ctx, call, tx, tagwire.AddRequest{Owner: req.Owner}, w, &resource.Import{})
	return result.Changed, err
}
