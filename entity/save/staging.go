package save

import (
	"slices"
	"time"

	"encoding/json/v2"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/assignment"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// stage finishes a Responsibility that was given a value in the place of the one before. Only a new
// record takes one, though a form or an upsert may name those who are assigned already.
func (s *Save) stage(f *field.Field, before value.Value, now time.Time) {
	was, given := assignment.Of(before), assignment.Of(s.New[f.Slot])
	if s.Old != nil {
		s.New[f.Slot] = before
		next, problem := was.Replace(given.Open(now), now, false)
		if leftToCreator := s.Match != nil && f.AssignCreator && given == nil; !leftToCreator && (problem != nil || !next.Equal(was.Open(now))) {
			s.refuseValue(model.Path{Field: f}, field.ErrReadOnly.Msgf("%s changes only through the record's responsibilities.", f.Label()))
		}
		return
	}
	next, problem := was.Replace(given, now, f.Single)
	if s.New[f.Slot] = next.Value(); problem != nil {
		s.refuseValue(model.Path{Field: f}, problem)
	} else if s.Past != nil {
		s.end(f, was.LeftOut(next, now))
	}
}

// end notes assignments that a new record has only in its timeline.
func (s *Save) end(f *field.Field, list assignment.List) {
	if len(list) == 0 {
		return
	} else if s.ended == nil {
		s.ended = map[*field.Field]assignment.List{}
	}
	s.ended[f] = append(s.ended[f], list...)
}

// setAsideEnded takes the assignments that are over out of a new record's values, so that they meet no requirement.
func (s *Save) setAsideEnded() {
	for _, f := range s.View.Responsibilities {
		if s.Old == nil && s.New != nil {
			list := assignment.Of(s.New[f.Slot])
			s.end(f, list.Over(s.Call.Now))
			s.New[f.Slot] = list.Open(s.Call.Now).Value()
		}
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

// unstaged returns a new record with only the assignments that it gets by itself.
func (s *Save) unstaged() model.Row {
	row := slices.Clone(s.New)
	for _, f := range s.View.Responsibilities {
		row[f.Slot] = value.Value{}
	}
	s.assignCreator(row)
	return row
}

// mayStage judges Assign without what this step and the later ones staged, or a caller could give
// themselves the right to.
func (b *batch) mayStage(s *Save) bool {
	if s.Old != nil || !namesAssignees(s.given) {
		return true
	}
	return s.allowsIn(s.unstaged(), func(target any, id value.Value) []value.Value {
		d, _ := target.(*model.Definition) // Access reads no counts.
		row := s.linked.Follow(target, id)
		if other := b.sibling(d, id.UUID()); other != nil && other.step > s.step && other.Old == nil && other.New != nil {
			return other.unstaged()
		}
		return row
	}, entitywire.View, entitywire.Assign)
}

// eachStaged visits the responsibilities that a new record starts with.
func (s *Save) eachStaged(visit func(*field.Field, assignment.Change)) {
	for _, f := range s.View.Responsibilities {
		if s.Old == nil && (!s.New[f.Slot].IsNull() || s.ended[f] != nil) {
			visit(f, assignment.Change{
				Responsibility: s.View.Responsibility(f), Owner: s.ID, New: slices.Concat(s.ended[f], assignment.Of(s.New[f.Slot])), Version: 1,
				Now: s.Call.Now, Actor: s.Call.Caller.ID, Reason: "Assigned when the record was created.",
			})
		}
	}
}

// AssignmentKind is that of the entries for changes to a record's assignments. Their context is the record's id.
const AssignmentKind = "responsibility.Replace"

// AssignmentDetail is the detail of such an entry.
type AssignmentDetail struct {
	DefinitionID   string `json:"DefinitionId"`
	FieldID        string `json:"FieldId"`
	Responsibility string
	Old, New       []wire.Assignment
}

// AssignmentEntry is what the audit trail holds of a change to a record's assignments.
func AssignmentEntry(call *op.Call, d *model.Definition, f *field.Field, change assignment.Change) wire.LogEntry {
	detail, _ := json.Marshal(AssignmentDetail{d.ID, f.ID, f.Key, change.Old.Wire(), change.New.Wire()}) // It holds only ids and times that were checked.
	entry := call.Entry(AssignmentKind, change.Owner.String(), detail)
	entry.Version, entry.Reason = change.Version, change.Reason
	return entry
}
