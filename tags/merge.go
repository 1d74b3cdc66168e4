package tags

import (
	"cmp"
	"context"
	"errors"

	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/resource"
	"github.com/purlin/purlin/internal/txn"
)

// Merged implements resource.Dependent. The target gains the sources' tags, and they keep their own.
func (m *Module) Merged(ctx context.Context, call *op.Call, tx *txn.Tx, merge resource.Merge) error {
	if !merge.Into.Tagged {
		return nil
	}
	w := wish{names: names{}, governs: nothing}
	for _, id := range merge.From {
		have, err := read(ctx, tx.DB(), resource.Ref{Context: merge.Into.Context, ID: id})
		if err != nil {
			return err
		}
		for key, tag := range have {
			w.names[key] = cmp.Or(w.names[key], tag.Name)
		}
	}
	_, err := store(ctx, call, tx, merge.Into, w, nil)
	if errors.Is(err, ErrTooMany) {
		return ErrTooMany.Msgf("The target and the sources have more than %d tags together. Remove some first.", MaxTags)
	}
	return err
}
