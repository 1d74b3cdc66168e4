package model

import (
	"fmt"
	"slices"
	"strings"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// ruledOut says why a record's state allows nobody an action, or gives "".
func (d *Definition) ruledOut(action entitywire.Action, row Row) string {
	if d.InModule() && (action == entitywire.Restore || action == entitywire.Merge) {
		return "A " + d.Family.Noun + " has no such action."
	}
	switch action {
	case entitywire.View, entitywire.Create, entitywire.ViewHistory, entitywire.Export:
		return ""
	case entitywire.Restore, entitywire.Delete:
		if !row.Archived() {
			return "The record is not archived."
		} else if action == entitywire.Delete && d.HasGaplessNumber(row) {
			return "The record has a number of a gapless series."
		}
		return ""
	}
	switch {
	case row.Archived():
		return "The record is archived."
	case d.IsClosed(row) && slices.Contains([]entitywire.Action{entitywire.Update, entitywire.Tag, entitywire.Assign}, action):
		return "The record is closed."
	}
	return ""
}

// HasGaplessNumber reports whether the record must stay for its number.
func (d *Definition) HasGaplessNumber(row Row) bool {
	return slices.ContainsFunc(d.Fields, func(f *field.Field) bool { return f.IsGapless() && !row[f.Slot].IsNull() })
}

// Next says what the caller may do with a record, as far as access and its state decide, and which
// of its fields they could not edit. A rule or a hook may still refuse.
func (v *View) Next(call *op.Call, row Row, follow Follow) (actions []entitywire.Action, readOnly []string) {
	visible := v.Allows(call, entitywire.View, row, follow)
	for _, action := range entitywire.View.Enum() {
		if visible && action != entitywire.Create && v.ruledOut(action, row) == "" && (action == entitywire.View || v.Allows(call, action, row, follow)) {
			actions = append(actions, action)
		}
	}
	_, locked := (&Edit{Definition: v.Definition, Call: call, Old: row, New: row, Follow: follow}).States()
	return actions, v.Keys(locked)
}

// Keys lists the keys of those fields that the view has.
func (v *View) Keys(fields []*field.Field) (keys []string) {
	for _, f := range fields {
		if v.KeyOf(f) != "" {
			keys = append(keys, v.KeyOf(f))
		}
	}
	return keys
}

// Explain says why the caller may or may not take an action on a record. It decides by the same
// code as a request does. Create is judged as that of a record with these values.
func (d *Definition) Explain(call *op.Call, action entitywire.Action, row Row, follow Follow) entitywire.Verdict {
	verdict := entitywire.Verdict{Action: action}
	for i := range d.statements {
		if s := &d.statements[i]; slices.Contains(s.Allow, action) {
			applies, reason := d.explainStatement(call, s, action, row, follow)
			verdict.Statements = append(verdict.Statements, entitywire.StatementVerdict{Place: i, Statement: s.Statement, Applies: applies, Reason: reason})
		}
	}
	switch {
	case !d.Allows(call, action, row, follow) && verdict.Statements == nil:
		verdict.Reason = fmt.Sprintf("No statement allows %s, so only owners and administrators have it.", action)
	case !d.Allows(call, action, row, follow):
		verdict.Reason = fmt.Sprintf("None of the statements that allow %s applies.", action)
	case action != entitywire.Create && !d.Allows(call, entitywire.View, row, follow):
		verdict.Reason = "The user may not view the record, which every action on it needs."
	case d.ruledOut(action, row) != "":
		verdict.Reason = d.ruledOut(action, row)
	case op.Administrators.Allows(call.Caller):
		verdict.Allowed, verdict.Reason = true, "Owners and administrators have every action."
	default:
		first := slices.IndexFunc(verdict.Statements, func(s entitywire.StatementVerdict) bool { return s.Applies })
		verdict.Allowed, verdict.Reason = true, fmt.Sprintf("Access[%d] applies.", verdict.Statements[max(first, 0)].Place)
	}
	return verdict
}

func (d *Definition) explainStatement(call *op.Call, s *statement, action entitywire.Action, row Row, follow Follow) (applies bool, reason string) {
	switch {
	case !call.Caller.Has(s.Role):
		return false, fmt.Sprintf("The user lacks the role %s.", s.Role)
	case !d.meets(call, s, row, follow):
		return false, "Where does not hold for this user and record."
	case s.inherit == nil && s.where == nil:
		return true, fmt.Sprintf("The user has the role %s.", s.Role)
	case s.inherit == nil:
		return true, fmt.Sprintf("The user has the role %s, and Where holds.", s.Role)
	case row[s.inherit.Slot].IsNull():
		return false, fmt.Sprintf("The record has no %s to inherit from.", s.Inherit)
	}
	applies = d.inherits(call, s, action, row, follow)
	return applies, fmt.Sprintf("The user %s %s on the %s %s, which %s points to.",
		map[bool]string{true: "has", false: "lacks"}[applies], s.needed(action), d.Target(s.inherit).Key, row[s.inherit.Slot].UUID(), s.Inherit)
}

// ExplainFields lists the fields that the caller may not see or edit.
func (d *Definition) ExplainFields(call *op.Call, row Row, follow Follow) (verdicts []entitywire.FieldVerdict) {
	_, locked := (&Edit{Definition: d, Call: call, Old: row, New: row, Follow: follow}).States()
	view := d.own.For(call.Caller)
	for _, f := range d.AllFields() {
		verdict := entitywire.FieldVerdict{Field: f.Path(), Visible: view.Sees(f)}
		switch {
		case !verdict.Visible:
			lacking := f.Guards[slices.IndexFunc(f.Guards, func(roles []string) bool { return !slices.ContainsFunc(roles, call.Caller.Has) })]
			if verdict.Reason = "Seeing it needs one of the roles " + strings.Join(lacking, ", "); !slices.Equal(lacking, f.ViewRoles) {
				verdict.Reason += ", as does a field that it shows or belongs to"
			}
		case !MayEdit(call.Caller, f):
			verdict.Reason = "Editing it needs one of the roles " + strings.Join(f.EditRoles, ", ")
		case !slices.Contains(locked, f):
			continue
		case f.ReadOnly || f.Series != nil:
			verdict.Reason = "It is read-only"
		default:
			verdict.Reason = "Its EditableWhen does not hold"
		}
		verdict.Reason += "."
		verdicts = append(verdicts, verdict)
	}
	return verdicts
}
