package resource

import (
	"context"

	"github.com/google/uuid"

	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/txn"
)

// Merge says which resources have been merged into another of their context. Its transaction holds them all.
type Merge struct {
	From []uuid.UUID
	Into Opened
}

// Merged implements Dependent for them all.
func (r *Registry) Merged(ctx context.Context, call *op.Call, tx *txn.Tx, merge Merge) error {
	for _, dependent := range r.Dependents {
		if err := dependent.Merged(ctx, call, tx, merge); err != nil {
			return err
		}
	}
	return nil
}
