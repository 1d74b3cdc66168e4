package entity

import (
	"cmp"
	"context"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/entity/query"
	"github.com/purlin/purlin/entity/save"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/resource"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// ErrClosed reports a change to a record that its module has closed.
var ErrClosed = fault.Conflict("instances.closed", "The item is closed. Reopen it before you change it.")

// actionFor gives the action that a statement must allow for each use of a record.
var actionFor = map[resource.Use]entitywire.Action{
	resource.Read: entitywire.View, resource.Comment: entitywire.Comment, resource.Attach: entitywire.Attach, resource.Detach: entitywire.Attach, resource.Tag: entitywire.Tag,
}

// owner is the resource.Owner of one family's records.
type owner struct {
	*Module
	family *model.Family
}

// Kind implements resource.Owner.
func (o owner) Kind() string { return o.family.Kind }

// Context implements resource.Owner.
func (o owner) Context(call *op.Call, key string) string {
	if view, problem := o.family.ViewFor(call, key); problem == nil {
		return view.ID
	}
	return ""
}

// Has implements resource.Owner.
func (m *Module) Has(call *op.Call, contextID string) bool {
	d := model.Part.In(call.Config).ByID(contextID)
	return d != nil && d.Through(call.Names) != nil
}

// Scope implements resource.Owner.
func (m *Module) Scope(call *op.Call, contextID string) *resource.Scope {
	view := model.Part.In(call.Config).ByID(contextID).Through(call.Names)
	if call.ReliesOn(contextID); !view.Grants(call, entitywire.View) {
		return nil
	}
	return &resource.Scope{
		Context: contextID, Kind: view.Family.Kind, Key: view.Name(), Tagged: view.Declared.Tags, Whole: view.AllowsAll(call, entitywire.View),
		From: func(alias string, args *pg.Args) string {
			return view.Table + " " + alias + " WHERE " + view.AllowsSQL(call, entitywire.View, alias, args)
		},
	}
}

// Open implements resource.Owner.
func (m *Module) Open(ctx context.Context, call *op.Call, tx *txn.Tx, ref resource.Ref, need resource.Need) (opened resource.Opened, _ error) {
	view := model.Part.In(call.Config).ByID(ref.Context).Through(call.Names)
	operation := view.Family.Operation(entitywire.SaveKind(need.Use))
	send := func(queue func(*pgx.Batch)) error {
		if tx != nil {
			queue(tx.Batch)
			return tx.Flush(ctx)
		}
		var batch pgx.Batch
		queue(&batch)
		return m.runner.Pool.SendBatch(ctx, &batch).Close()
	}
	var row model.Row
	err := send(func(batch *pgx.Batch) {
		selection := view.ForAccess
		if tx != nil && !need.Unlocked {
			m.LockForGuard(call, tx, view.Definition, operation)
			batch.Queue(`SELECT FROM `+view.Table+` WHERE id = $1 FOR NO KEY UPDATE`, ref.ID)
			selection = view.Whole
		}
		batch.Queue(query.ByIDs(view.Definition, selection.SQL), pg.IDs([]uuid.UUID{ref.ID})).Query(selection.Each(func(found model.Row, _ [][]byte) { row = found }))
	})
	if err != nil || row == nil {
		return opened, cmp.Or[error](err, resource.ErrNoOwner)
	}

	opened = m.opened(view, ref.ID, row)
	var visible, allowed bool
	linked := query.Linked{ForAccess: true}
	err = query.Settle(&linked, []bool{true}, send, func(bool) func() {
		may := func(action entitywire.Action) bool { return view.Allows(call, action, row, linked.Follow) }
		visible, allowed, opened.History = may(entitywire.View), may(actionFor[need.Use]), may(entitywire.ViewHistory)
		return func() {}
	})
	switch {
	case err != nil || !visible:
		return resource.Opened{}, cmp.Or[error](err, resource.ErrNoOwner)
	case !allowed:
		return opened, view.Forbidden(actionFor[need.Use])
	case need.Use == resource.Read:
		return opened, nil
	case row.Archived() && !need.EvenClosed:
		return opened, save.ErrArchived
	case view.IsClosed(row) && need.Use == resource.Tag && !need.EvenClosed:
		return opened, ErrClosed
	case need.Unlocked:
		return opened, nil
	}
	return opened, m.Guard(ctx, call, tx, view.Definition, row, operation)
}

func (m *Module) opened(view *model.View, id uuid.UUID, row model.Row) resource.Opened {
	return resource.Opened{
		Context: view.ID, ID: id, Named: *view.Resource(id),
		Tagged: view.Declared.Tags, Number: row[model.SlotNumber].Int(),
	}
}

// dropAttached is a save.Follower, by which what is attached to a record goes with it.
func (m *Module) dropAttached(tx *txn.Tx, saves []*save.Save) {
	for _, s := range saves {
		if s.New == nil {
			m.Resources.Deleted(tx.Batch, s.View.ID, pg.IDs([]uuid.UUID{s.ID}), s.Call.Now)
		}
	}
}
