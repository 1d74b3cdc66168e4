package save

import (
	"bytes"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/assignment"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// stage finishes a Responsibility that was given a value. Only a new record takes one, though a
// form may send back what it read.
func (s *Save) stage(f *field.Field) {
	given := s.New[f.Slot]
	if s.Old != nil {
		if s.New[f.Slot] = s.Old[f.Slot]; !bytes.Equal(f.AppendJSON(nil, given), f.AppendJSON(nil, s.Old[f.Slot])) {
			s.refuseValue(model.Path{Field: f}, field.ErrReadOnly.Msgf("%s changes only through the record's responsibilities.", f.Label()))
		}
		return
	}
	list, problem := assignment.List(nil).Replace(assignment.Of(given), s.Call.Now, f.Single)
	if s.New[f.Slot] = list.Value(); problem != nil {
		s.refuseValue(model.Path{Field: f}, problem)
	}
}

// assignCreator fills the empty responsibilities of a new record that are its creator's by default.
func (s *Save) assignCreator(row model.Row) {
	if s.Old != nil || s.Past != nil || s.Call.Caller == op.System {
		return
	}
	for _, f := range s.View.Responsibilities {
		if f.AssignCreator && row[f.Slot].IsNull() {
			row[f.Slot] = assignment.List{{Subject: assignment.User(s.Call.Caller.ID), From: s.Call.Now, Begun: true}}.Value()
		}
	}
}

// mayStage judges Assign without what the caller staged, or they could give themselves the right to.
func (s *Save) mayStage() bool {
	if s.Old != nil || !slices.ContainsFunc(s.given, func(g model.Given) bool { return g.Field.IsResponsibility() && !g.Value.IsNull() }) {
		return true
	}
	unstaged := slices.Clone(s.New)
	for _, f := range s.View.Responsibilities {
		unstaged[f.Slot] = value.Value{}
	}
	s.assignCreator(unstaged)
	return s.View.Allows(s.Call, entitywire.Assign, unstaged, s.linked.Follow)
}

// eachStaged visits the responsibilities that a new record starts with.
func (s *Save) eachStaged(visit func(*field.Field, assignment.Change)) {
	for _, f := range s.View.Responsibilities {
		if s.Old == nil && !s.New[f.Slot].IsNull() {
			visit(f, assignment.Change{
				Responsibility: s.View.Responsibility(f), Owner: s.ID, New: assignment.Of(s.New[f.Slot]), Version: 1,
				Now: s.Call.Now, Actor: s.Call.Caller.ID, Reason: "Assigned when the record was created.",
			})
		}
	}
}

// AssignmentEntry is what the audit trail holds of a change to a record's assignments.
func AssignmentEntry(call *op.Call, d *model.Definition, f *field.Field, change assignment.Change) wire.LogEntry {
	detail, _ := json.Marshal(struct { // It holds only ids and times that were checked.
		DefinitionID   string `json:"DefinitionId"`
		FieldID        string `json:"FieldId"`
		Responsibility string
		Old, New       []wire.Assignment
	}{d.ID, f.ID, f.Key, change.Old.Wire(), change.New.Wire()})
	entry := call.Entry("responsibility.Replace", change.Owner.String(), detail)
	entry.Version, entry.Reason = change.Version, change.Reason
	return entry
}
