package query

import (
	"cmp"
	"context"
	"slices"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/guard"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// denials says why invariants deny actions, by record.
type denials map[uuid.UUID]*guard.Case

// of returns nil for an action that is not denied. A merge needs an update of its target, and an archive of a source.
func (d denials) of(family *model.Family, row model.Row, action entitywire.Action) *fault.Error {
	if d == nil {
		return nil
	}
	denied := d[row.ID()].Denials
	if action == entitywire.Merge && denied[entitywire.RecordArchive] != nil {
		return cmp.Or(denied[entitywire.RecordMerge], denied[entitywire.RecordUpdate])
	}
	return denied[family.Operation(entitywire.SaveKind(action))]
}

// forecast asks the invariants about the actions that access allows. A hook's read does not, as it may be an invariant's own.
func (r *Reader) forecast(ctx context.Context, call *op.Call, d *model.Definition, rows []model.Row, allowed func(i int) []entitywire.Action) (found denials, _ error) {
	if call.Hook != nil || !r.Judge.Needs(call.Config, d.GuardTarget(), d.Family.Operations()...).Guarded {
		return found, nil
	}
	found, cases := denials{}, make([]*guard.Case, len(rows))
	for i, row := range rows {
		var operations []string
		for _, action := range allowed(i) {
			if operations = append(operations, d.Family.Operation(entitywire.SaveKind(action))); action == entitywire.Merge {
				operations = append(operations, entitywire.RecordUpdate, entitywire.RecordArchive)
			}
		}
		slices.Sort(operations)
		cases[i] = d.Case(call, row, slices.Compact(operations)...)
		found[row.ID()] = cases[i]
	}
	return found, r.Judge.Judge(ctx, nil, d.GuardTarget(), cases...)
}

// Permitted reads records for an action of the caller. Each id has either its whole row or a refusal.
func (r *Reader) Permitted(ctx context.Context, call *op.Call, view *model.View, action entitywire.Action, ids []uuid.UUID) (map[uuid.UUID]model.Row, map[uuid.UUID]*fault.Error, error) {
	var found []model.Row
	err := r.runAs(ctx, call, pg.LimitTime, func(batch *pgx.Batch) {
		batch.Queue(ByIDs(view.Definition, view.Whole.SQL), pg.IDs(ids)).Query(view.Whole.Each(func(row model.Row, _ [][]byte) { found = append(found, row) }))
	})
	if err != nil {
		return nil, nil, err
	}
	rows, refusals, linked := map[uuid.UUID]model.Row{}, map[uuid.UUID]*fault.Error{}, &Linked{ForAccess: true}
	err = r.judge(ctx, call, linked, found, func(row model.Row) func() {
		switch {
		case view.Permits(call, action, row, linked.Follow):
			return func() { rows[row.ID()] = row }
		case view.Permits(call, entitywire.View, row, linked.Follow):
			return func() { refusals[row.ID()] = view.Forbidden(action) }
		}
		return func() {}
	})
	for _, id := range ids {
		if rows[id] == nil && refusals[id] == nil {
			refusals[id] = model.ErrNoRecord.New()
		}
	}
	return rows, refusals, err
}
