package tasks

import (
	"context"
	"net/http"
	"slices"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/entity"
	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/entity/query"
	"github.com/purlin/purlin/entity/save"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/sdk/wire/taskwire"
)

// ErrBadPart reports a path that names neither Part.
var ErrBadPart = fault.Malformed("tasks.part.invalid", "A task's Parts are Input and Working.")

// The places of the two Parts.
const (
	input = iota
	working
)

var (
	parts     = taskwire.Input.Enum()
	partRules = [...]*rule{ruleOf(taskwire.EditInputData), ruleOf(taskwire.EditWorkingData)}
)

// unsaved is the version of a Part that has no record yet.
const unsaved = "0"

// partSave is the save of a Part that commits with its task.
type partSave struct {
	form       *model.Definition
	rowVersion string
	values     entitywire.Values
}

func (m *Module) partOperations() []*op.Operation {
	const path = taskPath + "/parts/{part}"
	errors := slices.Concat(commandErrors, entity.ValueErrors, []*fault.Code{ErrBadPart, ErrUnused, ErrWorkingClosed})
	return []*op.Operation{
		m.about(reading("part", path, "Get a task's Input or Working data", ErrBadPart, ErrUnused), m.part),
		op.Batched(writing("editPart", http.MethodPatch, path, "Change a task's Input or Working data", errors...), m.editPart),
	}
}

func partInPath(call *op.Call) (int, error) {
	if part := slices.Index(parts, taskwire.Part(call.Param("part"))); part >= 0 {
		return part, nil
	}
	return 0, ErrBadPart
}

// formOf returns the form that a Part was saved with or, until then, its definition's. It is nil for none.
func (a *actor) formOf(t *task, part int) *model.Definition {
	if id := *t.form(part); id != "" {
		return model.Part.In(a.Config).ByID(id)
	} else if form := a.definitions[t.Definition].forms[part]; form != nil && form.ID != *t.form(1 - part) {
		return form
	}
	return nil
}

// needsValues reports whether a form, which may be nil, refuses a record with only its defaults.
func needsValues(form *model.Definition) bool {
	return form != nil && slices.ContainsFunc(form.Declared.Fields, func(f entitywire.Field) bool {
		return f.Required && f.Default == nil && f.Computed == "" && f.Series == nil
	})
}

// queuePart reads a Part's record, if it has one.
func queuePart(batch *pgx.Batch, form *model.Definition, t *task, found func(model.Row)) {
	batch.Queue(query.ByIDs(form, form.Whole.SQL), pg.IDs([]uuid.UUID{t.ID})).Query(form.Whole.Each(func(row model.Row, _ [][]byte) { found(row) }))
}

// formInPath returns the form of the Part that the call's path names.
func (a *actor) formInPath(t *task) (*model.Definition, error) {
	part, err := partInPath(a.Call)
	if err != nil {
		return nil, err
	} else if form := a.formOf(t, part); form != nil {
		return form, nil
	}
	return nil, a.definitions[t.Definition].unused(string(parts[part]), true)
}

func (m *Module) part(ctx context.Context, who *actor, t *task, _ wire.None) (op.Encoded[taskwire.PartData], error) {
	form, err := who.formInPath(t)
	if err != nil {
		return nil, err
	}
	view, row := viewOf(who.Call, form), form.Blank(value.OfID(t.ID))
	row[model.SlotVersion] = value.OfInt(0)
	var batch pgx.Batch
	queuePart(&batch, form, t, func(found model.Row) { row = found })
	err = m.pool.SendBatch(ctx, &batch).Close()
	return model.Extend(view.AppendRecord(nil, row), "Form", value.OfText(view.Name()).AppendJSON(nil, 0)), err
}

func (m *Module) editPart(ctx context.Context, call *op.Call, req taskwire.DataRequest) (*taskwire.Task, error) {
	part, err := partInPath(call)
	if err != nil {
		return nil, err
	}
	return m.do(ctx, &command{actor: actorOf(call), rule: partRules[part], id: idInPath(call), rowVersion: &req.RowVersion, apart: true, apply: func(d *decision) *fault.Error {
		d.parts[part] = &partSave{d.formOf(d.old, part), req.PartRowVersion, req.Values}
		if req.PartRowVersion != "" && (req.PartRowVersion == unsaved) == (*d.old.form(part) == "") {
			return nil
		}
		return op.CheckRowVersion(req.PartRowVersion, "").At("PartRowVersion")
	}})
}

// saveParts passes the Parts through the records' pipeline. In a group, they are of one definition's forms.
func (b *batch) saveParts(ctx context.Context, accepted []decided) error {
	var problems fault.List
	for part := range parts {
		saving := slices.DeleteFunc(slices.Clone(accepted), func(d decided) bool { return d.parts[part] == nil })
		byForm := map[*model.Definition][]decided{}
		for _, d := range saving {
			byForm[d.parts[part].form] = append(byForm[d.parts[part].form], d)
		}
		for _, some := range byForm {
			if err := b.saveForm(ctx, part, some); !b.grouped && fault.From(err) != nil && b.tx.Broken() == nil {
				problems.Add(fault.From(err))
			} else if err != nil {
				return err
			}
		}
	}
	return problems.Err()
}

func (b *batch) saveForm(ctx context.Context, part int, accepted []decided) error {
	joined := make([]save.Joined, len(accepted))
	for i, d := range accepted {
		joined[i] = save.Joined{Call: d.Call, Mutation: d.mutation(part), Quiet: d.command.quiet}
	}
	saves, err := b.records.Pipeline.Within(ctx, b.tx, joined)
	if err != nil {
		return err
	}
	for i, d := range accepted {
		s := saves[i]
		if *d.new.form(part) = s.View.ID; d.old == nil {
			continue
		}
		if !s.Writes() {
			d.command.result.PartVersion = s.Old.Version()
			continue
		}
		d.command.result.PartVersion = s.New.Version()
		for _, f := range s.View.Fields {
			if s.Old == nil && !s.New[f.Slot].IsNull() || s.Old != nil && s.New[f.Slot] != s.Old[f.Slot] {
				d.evidence.Changes = append(d.evidence.Changes, taskwire.PropertyChange{Key: f.ID, ValueKind: taskwire.PartValue, Part: parts[part], Label: f.Label()})
			}
		}
	}
	return nil
}

func (d *decision) mutation(part int) *save.Mutation {
	p := d.parts[part]
	m := &save.Mutation{Kind: entitywire.SaveCreate, View: viewOf(d.Call, p.form), ID: d.new.ID, Values: p.values, Granted: true}
	if p.rowVersion != unsaved {
		m.Kind, m.RowVersion, m.Rests = entitywire.SaveUpdate, p.rowVersion, !setsOffChange(m.View, p.values)
	}
	m.Locate = func(e *fault.Error) *fault.Error {
		if e.Is(op.ErrStaleRowVersion) {
			return e.At("PartRowVersion")
		}
		return e.Under(string(parts[part]))
	}
	return m
}

// setsOffChange reports whether one of the form's declared changes reads a field that is sent.
func setsOffChange(view *model.View, values entitywire.Values) bool {
	for key := range values {
		f := view.Field(key)
		if f != nil && slices.ContainsFunc(view.Effects, func(e field.Effect) bool {
			return !e.Computed && (slices.Contains(e.Value.Slots, f.Slot) || e.When != nil && slices.Contains(e.When.Slots, f.Slot))
		}) {
			return true
		}
	}
	return false
}
