package model

import (
	"slices"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/internal/expr"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/value"
)

// Follow returns the record of a *Definition that has an id, or nil.
type Follow = func(target any, id value.Value) []value.Value

// Env returns what expressions see of a call and a record.
func (d *Definition) Env(call *op.Call, record, other Row) *expr.Env {
	return &expr.Env{Record: record, Other: other, UserID: call.Caller.ID, Roles: call.Caller.Roles, Groups: call.Caller.Groups, Now: call.Now.In(d.Catalog.Settings.Zone)}
}

// Edit applies a definition's declared logic to one record.
type Edit struct {
	*Definition
	Call *op.Call
	// Old is nil for a new record, and for one that is to be checked as a whole.
	Old, New Row
	Follow   Follow
	// Skip holds the slots whose values cannot be used. Nothing that reads them runs.
	Skip   []int
	Report Report
	// refused holds the values that the caller tried to replace and may not. It is nil unless
	// CheckEditable has found that the save will be refused.
	refused map[Path]value.Value
}

// part is the record itself, or one row of its tables.
type part struct {
	*Edit
	shape    *field.Shape
	old, new Row
	// table is nil for the record.
	table *field.Field
	place int
}

// eachPart visits the rows that are new or changed, and then the record. visit may change them.
func (e *Edit) eachPart(visit func(*part)) {
	for _, f := range e.Fields {
		if f.Rows == nil || e.Old != nil && e.Old[f.Slot] == e.New[f.Slot] || slices.Contains(e.Skip, f.Slot) {
			continue
		}
		var before map[value.Value][]value.Value
		if e.Old != nil {
			before = rowsByID(e.Old[f.Slot].Rows())
		}
		rows := e.New[f.Slot].Rows()
		for i, row := range rows {
			if old := before[row[SlotID]]; !slices.Equal(old, row) {
				visit(&part{e, f.Rows, old, row, f, i})
			}
		}
		e.New[f.Slot] = value.OfRows(rows)
	}
	visit(&part{Edit: e, shape: e.Shape, old: e.Old, new: e.New})
}

func (p *part) changes(slot int) bool { return p.old == nil || p.old[slot] != p.new[slot] }

func (p *part) skips(slots ...int) bool {
	return p.table == nil && slices.ContainsFunc(slots, func(slot int) bool { return slices.Contains(p.Skip, slot) })
}

func (p *part) path(f *field.Field) Path {
	if p.table != nil {
		return Path{p.table, p.place, f}
	}
	return Path{Field: f}
}

func (p *part) refuse(f *field.Field, problem *fault.Error) {
	if problem != nil {
		p.Report(p.path(f), problem)
	}
}

func (p *part) env(record, other Row) *expr.Env {
	env := p.Env(p.Call, record, other)
	env.Follow = p.Follow
	return env
}

// holds reports whether a condition is given, can run, and holds.
func (p *part) holds(condition *expr.Expression) bool {
	return condition != nil && !p.skips(condition.Slots...) && condition.Holds(p.env(p.new, p.old))
}

// editable goes by the state before the save, so that one save can close a record and make its last edit.
func (p *part) editable(f *field.Field) bool {
	switch {
	case !MayEdit(p.Call.Caller, f), f.ReadOnly && !f.OfModule() && p.Call.Caller != op.System, f.Series != nil && (f.Series.Gapless || !op.Administrators.Allows(p.Call.Caller)):
		return false
	case f.EditableIf == nil:
		return true
	case p.old == nil:
		return p.skips(f.EditableIf.Slots...) || p.holds(f.EditableIf)
	default:
		return f.EditableIf.Holds(p.env(p.old, p.old))
	}
}

func (p *part) hasEffect(f *field.Field) bool {
	return slices.ContainsFunc(p.shape.Effects, func(effect field.Effect) bool { return effect.Field == f })
}

// CheckEditable refuses what the caller changed and may not. It runs before anything else changes values.
func (e *Edit) CheckEditable() {
	if len(e.Skip) > 0 && e.refused == nil {
		e.refused = map[Path]value.Value{}
	}
	e.eachPart(func(p *part) {
		for _, f := range p.shape.Fields {
			before := f.Initial
			if p.old != nil {
				before = p.old[f.Slot]
			}
			if p.new[f.Slot] != before && !p.editable(f) {
				p.refuseEdit(f, before)
			} else if p.old == nil && !before.IsNull() && p.hasEffect(f) && !p.editable(f) {
				p.shape.SetOwned(p.new, f, true) // Sending the default takes over no field that one may not write.
			}
		}
	})
}

func (p *part) refuseEdit(f *field.Field, before value.Value) {
	if _, already := p.refused[p.path(f)]; already { // A merge checks its target twice.
		return
	} else if p.refused == nil {
		p.refused = map[Path]value.Value{}
	}
	if p.refused[p.path(f)] = before; MayEdit(p.Call.Caller, f) {
		p.refuse(f, field.ErrReadOnly.Msgf("%s cannot be changed here.", f.Label()))
	} else {
		p.refuse(f, op.ErrForbidden.Msgf("None of your roles may change %s.", f.Label()))
	}
}

// takeBack undoes what CheckEditable refused. Logic and hooks read as the system, so with such a value
// they would copy from, or tell of, a record that the caller may not point them at.
func (p *part) takeBack() {
	for _, f := range p.shape.Fields {
		if before, isRefused := p.refused[p.path(f)]; isRefused {
			p.new[f.Slot] = before
		}
	}
	// A new record's EditableWhen may have held only by such a value, or not have run at all.
	for again := p.old == nil; again; {
		again = false
		for _, f := range p.shape.Fields {
			if f.EditableIf != nil && p.new[f.Slot] != f.Initial && !p.holds(f.EditableIf) {
				p.new[f.Slot], again = f.Initial, true
			}
		}
	}
}

// Compute runs the effects, or only the computed fields. Each sets a field that is empty, or whose
// value came from an effect.
func (e *Edit) Compute(onlyComputed bool) {
	e.eachPart(func(p *part) {
		if e.refused != nil {
			p.takeBack()
		}
		p.derive()
		for _, effect := range p.shape.Effects {
			f := effect.Field
			if onlyComputed && !effect.Computed || !p.new[f.Slot].IsNull() && !p.shape.IsOwned(p.new, f) ||
				p.skips(f.Slot) || p.skips(effect.Value.Slots...) || effect.When != nil && !p.holds(effect.When) {
				continue
			}
			v, problem := f.Coerce(effect.Value.Value(p.env(p.new, p.old)))
			if p.refuse(f, problem); problem == nil {
				p.new[f.Slot] = v
				p.shape.SetOwned(p.new, f, !v.IsNull())
			}
			if len(f.Parts) > 0 {
				p.derive()
			}
		}
	})
}

func (p *part) derive() {
	for _, f := range p.shape.Columns {
		if f.Derive == nil {
			continue
		}
		if p.changes(f.Source.Slot) {
			p.new[f.Slot] = f.Derive(p.new[f.Source.Slot])
		} else {
			p.new[f.Slot] = p.old[f.Slot]
		}
	}
}

// CheckValues tests each changed value against its field's settings.
func (e *Edit) CheckValues() {
	e.eachPart(func(p *part) {
		for _, f := range p.shape.Fields {
			if toBeDrawn := f.Series != nil && p.new[f.Slot].IsNull(); p.changes(f.Slot) && !p.skips(f.Slot) && !toBeDrawn {
				p.refuse(f, f.Check(p.new[f.Slot]))
			}
		}
	})
}

// CheckConditions tests what is required when, which records are eligible, and the rules.
func (e *Edit) CheckConditions() {
	e.eachPart(func(p *part) {
		for _, f := range p.shape.Fields {
			switch v := p.new[f.Slot]; {
			case p.skips(f.Slot):
			case f.RequiredIf != nil && !f.Required && field.IsBlank(v) && p.holds(f.RequiredIf):
				p.refuse(f, f.Missing())
			case f.EligibleIf != nil && !v.IsNull() && !p.eligible(f):
				p.refuse(f, field.ErrIneligible.Msgf("%s points to a record that cannot be chosen here.", f.Label()))
			}
		}
		if p.table != nil {
			return
		}
		for _, rule := range e.Rules {
			if !p.skips(rule.Check.Slots...) && !p.holds(rule.Check) {
				p.refuse(rule.Field, fault.Custom(field.ErrType.Status, rule.Code, rule.Message))
			}
		}
	})
}

// eligible asks again only when the reference, or a value that the condition reads, changes. A
// target that has changed since blocks no other edit.
func (p *part) eligible(f *field.Field) bool {
	if inputs := f.EligibleIf.OtherSlots; p.skips(inputs...) || !p.changes(f.Slot) && !slices.ContainsFunc(inputs, p.changes) {
		return true
	}
	target := p.Follow(p.Target(f), p.new[f.Slot])
	return target == nil || f.EligibleIf.Holds(p.env(target, p.new)) // One that does not exist has its own refusal.
}

// States lists the record's fields that are required, and those that cannot be edited, as it is now.
func (e *Edit) States() (required, readOnly []*field.Field) {
	p := &part{Edit: e, shape: e.Shape, old: e.Old, new: e.New}
	for _, f := range e.Fields {
		if f.Required && f.Series == nil || p.holds(f.RequiredIf) {
			required = append(required, f)
		}
		if !p.editable(f) {
			readOnly = append(readOnly, f)
		}
	}
	return required, readOnly
}
