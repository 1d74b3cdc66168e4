package tasks

import (
	"context"
	"maps"
	"slices"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/entity/query"
	"github.com/purlin/purlin/entity/save"
	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/resource"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/sdk/wire/taskwire"
)

// The errors of the record that a task is about.
var (
	ErrContext   = fault.Refused("tasks.runtime.context.invalid", "The Context must be a record that you may see, of a definition that the task admits, and not archived.")
	ErrHasTasks  = fault.Conflict("tasks.context.inUse", "The record has unfinished tasks. Finish them, or change their Context.")
	WarnNoLabels = fault.Warning("tasks.context.unread", "The command succeeded, but the task's Context could not be read, and is masked.")
)

// unfinishedTasks is record.Tasks.Unfinished.
var unfinishedTasks = model.DeclareTally(model.Tally{Group: "Tasks", Name: "Unfinished", SQL: func(call *op.Call, definitionID, id string, args *pg.Args) string {
	sql := "(SELECT count(*) FROM purlin.tasks tallied WHERE tallied.context_id = " + id + " AND tallied.finished_at IS NULL AND tallied.context = " + args.Bind(definitionID, "text")
	if call != nil {
		sql += " AND " + actorOf(call).seesSQL("tallied", args)
	}
	return sql + ")"
}})

// heldContext is a record that a command names. view is nil if it is of no definition, and row if it was not found.
type heldContext struct {
	view    *model.View
	id      uuid.UUID
	row     model.Row
	visible bool
}

// holding takes nil too.
func holding(call *op.Call, ref *taskwire.ContextRef) *heldContext {
	if ref == nil {
		return nil
	}
	view, _ := model.ViewFor(call, ref.Entity) // The decision refuses it, once the caller is known to have access.
	return &heldContext{view: view, id: ref.ID}
}

func (h *heldContext) isMissing() bool { return h != nil && h.view != nil && h.row == nil }

// lockContexts keeps the records from being saved or deleted, so that a rule about their tasks cannot be raced.
func (b *batch) lockContexts() {
	byDefinition := map[string][]*heldContext{}
	for _, c := range b.commands {
		if h := c.context; h != nil && h.view != nil && c.Config == b.snapshot {
			h.row, h.visible, byDefinition[h.view.ID] = nil, false, append(byDefinition[h.view.ID], h)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(byDefinition)) {
		wanted, ids, locked := byDefinition[key], &pg.Array{}, map[uuid.UUID]bool{}
		for _, h := range wanted {
			ids.AddID(h.id)
		}
		d := wanted[0].view.Definition
		b.tx.Batch.Queue(query.ByIDs(d, "r.id")+b.lockMode(" ORDER BY r.id FOR SHARE"), ids).Query(pg.EachID(func(id uuid.UUID) { locked[id] = true }))
		b.tx.Batch.Queue(query.ByIDs(d, d.Whole.SQL), ids).Query(d.Whole.Each(func(row model.Row, _ [][]byte) {
			for _, h := range wanted {
				if h.id == row.ID() && locked[h.id] {
					h.row = row
				}
			}
		}))
	}
}

func (b *batch) judgeContexts(ctx context.Context, commands []*command) error {
	linked := query.Linked{ForAccess: true}
	return query.Settle(&linked, commands, func(queue func(*pgx.Batch)) error { queue(b.tx.Batch); return b.tx.Flush(ctx) }, func(c *command) func() {
		if h := c.context; h != nil && h.row != nil {
			h.visible = h.view.Allows(c.Call, entitywire.View, h.row, linked.Follow)
		}
		return func() {}
	})
}

func (d *definition) contextNeed() taskwire.Need {
	if len(d.contexts) == 0 {
		return taskwire.Unused
	}
	return d.Context
}

// setContext lets only a finished task come to be about an archived record.
func (d *decision) setContext() *fault.Error {
	h := d.about
	if problem := d.definition.meets("Context", d.definition.contextNeed(), h != nil); problem != nil || h == nil {
		d.new.Context, d.new.ContextID = "", uuid.Nil
		return problem
	} else if !h.visible || !slices.Contains(d.definition.contexts, h.view.Definition) || h.row.Archived() && !d.new.isFinished() {
		return ErrContext.New().At("Context")
	}
	d.new.Context, d.new.ContextID = h.view.ID, h.id
	return nil
}

func labelOf(view *model.View, row model.Row) taskwire.Context {
	return taskwire.Context{Entity: view.Key, ID: row.ID(), DisplayName: view.DisplayName(row)}
}

// labels holds what a caller may know of some records.
type labels map[resource.Ref]taskwire.Context

func (l labels) of(ref resource.Ref) *taskwire.Context {
	if label, visible := l[ref]; visible || ref.Context == "" {
		return orNil(label)
	}
	return &taskwire.Context{Masked: true}
}

func (m *Module) labels(ctx context.Context, call *op.Call, refs ...resource.Ref) (labels, error) {
	found, byDefinition := labels{}, map[string][]uuid.UUID{}
	for _, ref := range refs {
		byDefinition[ref.Context] = append(byDefinition[ref.Context], ref.ID)
	}
	for definitionID, ids := range byDefinition {
		if d := model.Part.In(call.Config).ByID(definitionID); d != nil && d.Grants(call, entitywire.View) {
			view := viewOf(call, d)
			rows, _, err := m.records.Permitted(ctx, call, view, entitywire.View, ids...)
			if err != nil {
				return nil, err
			}
			for id, row := range rows {
				found[resource.Ref{Context: d.ID, ID: id}] = labelOf(view, row)
			}
		}
	}
	return found, nil
}

// contextKeeper is the save.Participant that keeps a record for its unfinished tasks.
type contextKeeper struct{}

// Reads implements save.Participant.
func (contextKeeper) Reads(*config.Snapshot, *model.Definition, entitywire.SaveKind) save.Reads {
	return save.Reads{}
}

// BeforeSave implements save.Participant.
func (contextKeeper) BeforeSave(context.Context, *txn.Tx, []*save.Save) {}

// Validate implements save.Participant.
func (contextKeeper) Validate(ctx context.Context, tx *txn.Tx, saves []*save.Save) {
	asked := false
	for _, s := range saves {
		if s.Kind != entitywire.SaveDelete || !s.Open() || s.View.InModule() {
			continue
		}
		args := pg.Args{s.ID}
		sql := "SELECT WHERE " + unfinishedTasks.SQL(nil, s.View.ID, "$1", &args) + " > 0"
		tx.Batch.Queue(sql, args...).Query(pg.IfAny(func() { s.Refuse(ErrHasTasks.New()) }))
		asked = true
	}
	if asked {
		_ = tx.Flush(ctx) // The pipeline finds the transaction broken.
	}
}
