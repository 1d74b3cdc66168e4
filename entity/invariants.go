package entity

import (
	"context"

	"github.com/google/uuid"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/entity/save"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/guard"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// JudgeBy names who runs the invariants. It is called once, before the host serves.
func (m *Module) JudgeBy(judge guard.Judge) { m.reader.Judge = judge }

// GuardNeeds says whether invariants cover the operations, and which definitions they need locked.
func (m *Module) GuardNeeds(call *op.Call, d *model.Definition, operations ...string) guard.Needs {
	return m.reader.Judge.Needs(call.Config, d.GuardTarget(), operations...)
}

// LockForGuard queues the locks of definitions that operations on d's records take: that of any
// writer of d, and those of GuardNeeds. It comes before the record is locked.
func (m *Module) LockForGuard(call *op.Call, tx *txn.Tx, d *model.Definition, operations ...string) {
	save.LockDefinitions(tx.Batch, d.Catalog, []*model.Definition{d}, m.GuardNeeds(call, d, operations...).Locked)
}

// Guard refuses operations on a record that an invariant denies. The caller's access is checked
// before. row is the whole record, locked at least for share, after LockForGuard in the same transaction.
func (m *Module) Guard(ctx context.Context, call *op.Call, tx *txn.Tx, d *model.Definition, row model.Row, operations ...string) error {
	if !m.GuardNeeds(call, d, operations...).Guarded {
		return nil
	}
	asked := d.Case(call, row, operations...)
	if err := m.reader.Judge.Judge(ctx, tx, d.GuardTarget(), asked); err != nil || asked.Denial() == nil {
		return err
	}
	return asked.Denial()
}

// Permitted reads records for an action of the caller. Each id has either its whole row or a refusal.
func (m *Module) Permitted(ctx context.Context, call *op.Call, view *model.View, action entitywire.Action, ids ...uuid.UUID) (map[uuid.UUID]model.Row, map[uuid.UUID]*fault.Error, error) {
	return m.reader.Permitted(ctx, call, view, action, ids)
}
