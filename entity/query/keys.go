package query

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// having writes the test for one of the keys, in a form that the field's index answers.
func having(f *field.Field, keys *pg.Array, args *pg.Args) string {
	return f.SQL("r") + " = ANY(ARRAY(SELECT " + args.Unnest(keys, f.Kind) + "))"
}

// selectionOf reads a record's id, number and state, and these fields.
func selectionOf(view *model.View, fields ...*field.Field) *model.Selection {
	return view.Select(func(slot int) bool {
		return slot == model.SlotID || slot == model.SlotNumber || slot == model.SlotArchivedAt || slices.ContainsFunc(fields, func(f *field.Field) bool {
			return f.Slot == slot || slices.ContainsFunc(f.Parts, func(part *field.Field) bool { return part.Slot == slot })
		})
	})
}

// Matches finds the records that an upsert would update, with the unique field and some more. For each key
// the one that counts comes last: an active record, even a hidden one, or else an archived one that the caller may see.
func Matches(ctx context.Context, db pg.Querier, call *op.Call, view *model.View, f *field.Field, keys *pg.Array, more []*field.Field, found func(model.Row)) error {
	var args pg.Args
	selection := selectionOf(view, append(slices.Clip(more), f)...)
	matching := "SELECT " + selection.SQL + " FROM " + view.Table + " r WHERE " + having(f, keys, &args)
	sql := matching + " AND r.archived_at IS NULL UNION ALL " + matching + " AND r.archived_at IS NOT NULL AND " +
		view.AllowsSQL(call, entitywire.View, "r", &args) + " ORDER BY archived_at"
	rows, _ := db.Query(ctx, sql, args...)
	defer rows.Close()
	return selection.Each(func(row model.Row, _ [][]byte) { found(row) })(rows)
}

// Having finds the active records that the caller may view, and that have one of the keys in a field.
func (r *Reader) Having(ctx context.Context, call *op.Call, view *model.View, f *field.Field, keys *pg.Array, found func(model.Row)) error {
	var args pg.Args
	test := having(f, keys, &args)
	return r.eachActive(ctx, call, view, pg.LimitTime, test, args, selectionOf(view, f), found)
}

// Scan reads some fields of every active record that the caller may view.
func (r *Reader) Scan(ctx context.Context, call *op.Call, view *model.View, fields []*field.Field, found func(model.Row)) error {
	return r.eachActive(ctx, call, view, pg.PlanFreely, "TRUE", nil, selectionOf(view, fields...), found)
}

func (r *Reader) eachActive(ctx context.Context, call *op.Call, view *model.View, settings, test string, args pg.Args, selection *model.Selection, found func(model.Row)) error {
	sql := "SELECT " + selection.SQL + " FROM " + view.Table + " r WHERE " + test + " AND r.archived_at IS NULL AND " + view.AllowsSQL(call, entitywire.View, "r", &args)
	return r.runAs(ctx, call, settings, func(batch *pgx.Batch) {
		batch.Queue(sql, args...).Query(selection.Each(func(row model.Row, _ [][]byte) { found(row) }))
	})
}
