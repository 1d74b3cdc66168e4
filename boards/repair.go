package boards

import (
	"cmp"
	"context"
	"net/http"

	"github.com/google/uuid"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/entity/query"
	"github.com/purlin/purlin/entity/save"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire/boardwire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/sdk/wire/tagwire"
)

// locate returns, for each of some repairs, the id of its imported item or else why it has none.
func (b *board) locate[T any](ctx context.Context, db pg.Querier, repairs []T, locator func(T) boardwire.Locator) ([]uuid.UUID, []*fault.Error, error) {
	var keys []string
	ids, refusals := make([]uuid.UUID, len(repairs)), make([]*fault.Error, len(repairs))
	for i, repair := range repairs {
		if l := locator(repair); (l.ItemID == uuid.Nil) != isSourceKey(l.SourceKey) || l.ItemID != uuid.Nil && l.SourceKey != "" {
			refusals[i] = ErrBadImport.Msgf("Each item needs either an ItemId or a SourceKey.")
		} else {
			keys, ids[i] = append(keys, l.SourceKey), l.ItemID
		}
	}
	found, err := b.readSources(ctx, db, keys, ids)
	for i, repair := range repairs {
		if known := cmp.Or(found.byItem[ids[i]], found.byKey[locator(repair).SourceKey]); known != nil && refusals[i] == nil {
			ids[i] = known.item
		} else {
			ids[i], refusals[i] = uuid.Nil, cmp.Or(refusals[i], ErrNoSource.New())
		}
	}
	return ids, refusals, err
}

func (m *Module) repairData(ctx context.Context, call *op.Call, req boardwire.DataRequest) (result entitywire.BulkResult, _ error) {
	b, err := m.batchOf(call, len(req.Items))
	if err != nil {
		return result, err
	}
	return m.each(ctx, call, b, req.Announce, func(ctx context.Context, db pg.Querier) (mutations []*save.Mutation, _ error) {
		ids, refusals, err := b.locate(ctx, db, req.Items, func(r boardwire.DataRepair) boardwire.Locator { return r.Locator })
		for i, repair := range req.Items {
			mutations = append(mutations, &save.Mutation{
				Kind: entitywire.SaveUpdate, View: b.view, ID: ids[i], Refusal: refusals[i], AnyVersion: true, Values: valuesOf(repair.Patch),
				Command: command{verb: boardwire.Import, source: &source{}, rowVersion: repair.RowVersion},
			})
		}
		return refuseRepeats(mutations), err
	})
}

// repairTags leaves the items themselves, and so their versions, as they are.
func (m *Module) repairTags(ctx context.Context, call *op.Call, tx *txn.Tx, req boardwire.TagsRequest) (result entitywire.BulkResult, _ error) {
	b, err := m.batchOf(call, len(req.Items))
	if err != nil {
		return result, err
	} else if b.process.Inactive {
		return result, ErrInactive
	}
	ids, refusals, err := b.locate(ctx, tx.DB(), req.Items, func(r boardwire.TagRepair) boardwire.Locator { return r.Locator })
	if err != nil {
		return result, err
	}
	items := map[uuid.UUID]model.Row{}
	m.records.LockForGuard(call, tx, b.Definition, family.Operation("Tag"))
	tx.Batch.Queue(query.ByIDs(b.Definition, "")+" ORDER BY r.id FOR NO KEY UPDATE", pg.IDs(ids))
	tx.Batch.Queue(query.ByIDs(b.Definition, b.Whole.SQL), pg.IDs(ids)).Query(b.Whole.Each(func(row model.Row, _ [][]byte) { items[row.ID()] = row }))
	if err := tx.Flush(ctx); err != nil {
		return result, err
	}
	for i, repair := range req.Items {
		outcome, refusal := entitywire.ItemResult{}, refusals[i]
		if refusal == nil {
			outcome, err = m.repairTagsOf(ctx, call, tx, b, items[ids[i]], repair)
			if refusal = fault.From(err); err != nil && (refusal == nil || refusal.Status >= http.StatusInternalServerError) {
				return result, err
			}
		}
		if refusal != nil {
			outcome = entitywire.ItemResult{Outcome: entitywire.Refused, Errors: refusal.Problems}
		}
		result.Items = append(result.Items, outcome)
	}
	return result, nil
}

func (m *Module) repairTagsOf(ctx context.Context, call *op.Call, tx *txn.Tx, b named, item model.Row, repair boardwire.TagRepair) (result entitywire.ItemResult, _ error) {
	if item == nil || item.Archived() || !b.IsClosed(item) {
		return result, ErrNotClosed
	}
	result = entitywire.ItemResult{Outcome: entitywire.Unchanged, ID: item.ID(), RowVersion: pg.Version(item.Version())}
	if problem := op.CheckRowVersion(repair.RowVersion, result.RowVersion); problem != nil {
		return result, problem
	}
	changed, err := m.tags.Import(ctx, call, tx, tagwire.ReplaceRequest{Owner: *b.view.Resource(item.ID()), Names: repair.Names, Managed: repair.Managed})
	if changed {
		result.Outcome = entitywire.Updated
	}
	return result, err
}
