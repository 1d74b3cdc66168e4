package query

import (
	"context"
	"slices"

	"github.com/google/uuid"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/op"
)

// targets returns the JSON of the anchors' records that the caller may view, by the ids of the rows that stand for them.
func (r *Reader) targets(ctx context.Context, call *op.Call, view *model.View, rows []model.Row) (map[uuid.UUID][]byte, error) {
	byRow := map[uuid.UUID][]byte{}
	for _, f := range view.Anchors {
		anchored := slices.DeleteFunc(slices.Clone(rows), func(row model.Row) bool { return row[f.Slot].IsNull() })
		if len(anchored) == 0 || view.Linked(f) == nil {
			continue
		}
		if mayQuery(call, view.Target(f)) != nil { // A hook that does not read those.
			for _, row := range anchored {
				byRow[row.ID()] = view.BareTarget(row)
			}
			continue
		}
		found, err := r.included(ctx, call, &include{field: f, target: view.Linked(f)}, anchored)
		if err != nil {
			return nil, err
		}
		for _, row := range anchored {
			byRow[row.ID()] = found[row[f.Slot].UUID()]
		}
	}
	return byRow, nil
}
