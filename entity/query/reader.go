// Package query reads records: by id, by filter, and as they were.
package query

import (
	"context"
	"slices"
	"strings"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/coalesce"
	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/guard"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// getGroups says how gets of one definition are grouped.
var getGroups = coalesce.Limits{Lanes: 1, MaxGroup: 128}

// ErrUndeclaredRead reports a hook that reads what it has not locked.
var ErrUndeclaredRead = fault.Refused("functions.undeclaredRead", "A hook read a definition that it does not declare.")

// Reader reads records.
type Reader struct {
	// Judge runs the invariants.
	Judge guard.Judge

	pool   *pgxpool.Pool
	config *config.Store
	gets   model.PerDefinition[*coalesce.Queue[*get]]
}

type get struct {
	id      uuid.UUID
	row     model.Row
	version int64
}

// NewReader makes a reader.
func NewReader(pool *pgxpool.Pool, store *config.Store) *Reader {
	r := &Reader{Judge: guard.None{}, pool: pool, config: store}
	r.gets.New = func(d *model.Definition) *coalesce.Queue[*get] {
		return coalesce.New(getGroups, func(group []*get) error { return r.getGroup(d, group) })
	}
	return r
}

// Get answers with a record that the caller may view.
func (r *Reader) Get(ctx context.Context, call *op.Call, view *model.View, id uuid.UUID, req entitywire.GetRequest) ([]byte, error) {
	row, err := r.Visible(ctx, call, view, id)
	if err != nil {
		return nil, err
	}
	next, err := r.Next(ctx, call, view, req.Show, row)
	if err == nil && req.At != "" {
		row, err = r.asOf(ctx, call, view, row, req.At)
		view = view.Past()
	}
	if err != nil {
		return nil, err
	}
	if req.Include == "" {
		return next.Extend(view.AppendRecord(make([]byte, 0, model.RecordRoom), row), row), nil
	}
	includes, err := readIncludes(call, view, strings.Split(req.Include, ","))
	if err != nil {
		return nil, err
	}
	return r.appendRecords(ctx, call, nil, view, []model.Row{row}, includes, next)
}

// Visible returns a record that the caller may view. The row must not be changed.
func (r *Reader) Visible(ctx context.Context, call *op.Call, view *model.View, id uuid.UUID) (model.Row, error) {
	row, err := r.find(ctx, call, view, id)
	permitted := false
	if err == nil && row != nil {
		permitted, err = r.permits(ctx, call, view.Definition, entitywire.View, row)
	}
	if err == nil && !permitted {
		err = model.ErrNoRecord
	}
	return row, err
}

// find returns the row, or nil, whatever the caller's access.
func (r *Reader) find(ctx context.Context, call *op.Call, view *model.View, id uuid.UUID) (model.Row, error) {
	g := &get{id: id}
	hook := call.Hook
	if hook == nil {
		if err := r.gets.For(view.Definition).Do(g); err != nil {
			return nil, err
		}
		return g.row, call.Confirm(g.version)
	}
	if !slices.Contains(hook.Reads, view.ID) {
		if !slices.Contains(hook.ReadsByID, view.ID) {
			return nil, undeclared(call, view.Definition, "sdk.ReadsByID")
		} else if !hook.Unlocked {
			hook.Tx.Batch.Queue(`SELECT FROM `+view.Table+` WHERE id = $1 FOR SHARE`, id)
		}
	}
	queueGets(hook.Tx.Batch, view.Definition, []*get{g})
	err := hook.Tx.Flush(ctx)
	return g.row, err
}

func undeclared(call *op.Call, d *model.Definition, option string) error {
	return ErrUndeclaredRead.Msgf("The hook %s reads %s without declaring it. Add %s, with the handle of %s from workspace/schema, to its options.",
		call.Function, d.Key, option, d.Key)
}

func (r *Reader) getGroup(d *model.Definition, group []*get) error {
	var batch pgx.Batch
	var version int64
	queueGets(&batch, d, group)
	r.config.Check(&batch, &version) // After the rows, so that they are no newer than the access confirmed.
	err := r.pool.SendBatch(context.Background(), &batch).Close()
	for _, g := range group {
		g.version = version
	}
	return err
}

func queueGets(batch *pgx.Batch, d *model.Definition, group []*get) {
	ids := pg.NewArray(len(group))
	for _, g := range group {
		ids.AddID(g.id)
	}
	batch.Queue(ByIDs(d, d.Whole.SQL), ids).Query(d.Whole.Each(func(row model.Row, _ [][]byte) {
		id := row.ID()
		for _, g := range group {
			if g.id == id {
				g.row = row
			}
		}
	}))
}

// run sends statements whose shape a caller chose: within a hook's save, or else confirming the call.
func (r *Reader) run(ctx context.Context, call *op.Call, queue func(*pgx.Batch)) error {
	return r.runAs(ctx, call, pg.PlanFreely, queue)
}

// runAs is run with another statement for the settings.
func (r *Reader) runAs(ctx context.Context, call *op.Call, settings string, queue func(*pgx.Batch)) error {
	batch := &pgx.Batch{}
	if call.Hook != nil {
		batch = call.Hook.Tx.Batch
	}
	batch.Queue(settings, pg.Milliseconds(MaxQueryTime))
	queue(batch)
	if call.Hook != nil {
		batch.Queue(pg.PlanByKey)
		return call.Hook.Tx.Flush(ctx)
	}
	var version int64
	r.config.Check(batch, &version)
	if err := r.pool.SendBatch(ctx, batch).Close(); err != nil {
		return err
	}
	return call.Confirm(version)
}
