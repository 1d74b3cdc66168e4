package save

import (
	"slices"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// The errors of a record that is in the wrong state.
var (
	ErrArchived        = fault.Conflict("instances.archived", "The record is archived. Restore it before you change it.")
	ErrAlreadyArchived = fault.Conflict("instances.archive.alreadyArchived", "The record is archived already.")
	ErrNotArchived     = fault.Conflict("instances.restore.notArchived", "The record is not archived.")
	ErrDeleteActive    = fault.Conflict("instances.delete.notArchived", "Only an archived record can be deleted.")
)

// wrongState gives, for each kind of save, whether it needs an archived record and its error otherwise.
var wrongState = map[entitywire.SaveKind]struct {
	needsArchived bool
	code          *fault.Code
}{
	entitywire.SaveUpdate:  {false, ErrArchived},
	entitywire.SaveArchive: {false, ErrAlreadyArchived},
	entitywire.SaveRestore: {true, ErrNotArchived},
	entitywire.SaveDelete:  {true, ErrDeleteActive},
}

// Save is a mutation on its way through one batch.
type Save struct {
	*Mutation
	Call *op.Call
	// Old is nil for a create, and New for a delete. Only Set may change them.
	Old, New model.Row

	// locked is set if the batch holds the record, which then stays at place, its ctid.
	locked bool
	place  [6]byte
	idUsed bool
	// unreadable holds the slots of fields that were given something that is no value.
	unreadable []int
	problems   fault.List
	stopped    bool
}

// Refuse adds a refusal. Later checks still run, so that the caller learns of them all.
func (s *Save) Refuse(problem *fault.Error) { s.problems.Add(problem) }

// Stop ends the save with this error alone.
func (s *Save) Stop(problem *fault.Error) {
	s.problems, s.stopped = fault.List{}, true
	s.problems.Add(problem)
}

// Open reports whether participants should still look at the save.
func (s *Save) Open() bool { return !s.stopped && len(s.unreadable) == 0 }

// Set changes the new values, by the keys of a view of the save's definition.
func (s *Save) Set(view *model.View, values entitywire.Values) {
	given, unknown := readValues(view, values)
	if unknown != nil {
		s.Stop(unknown)
		return
	}
	s.assign(given)
}

func (s *Save) assign(given []assignment) {
	for _, a := range given {
		if a.problem == nil {
			s.New[a.field.Slot] = a.value
			continue
		}
		s.refuseAt(a.field, a.problem)
		s.unreadable = append(s.unreadable, a.field.Slot)
	}
}

func (s *Save) refuseAt(f *field.Field, problem *fault.Error) {
	if problem != nil && f != nil {
		problem = problem.At(s.View.KeyOf(f))
	}
	s.Refuse(problem)
}

// refusal returns the save's problems as its caller sees them, or nil.
func (s *Save) refusal() *fault.Error {
	if problem := s.problems.Fault(); problem == nil || s.Locate == nil {
		return problem
	}
	return s.Locate(s.problems.Fault())
}

func (s *Save) saved() model.Saved {
	if s.Old == nil {
		return model.Saved{ID: s.ID, Version: 1}
	}
	return model.Saved{ID: s.ID, Version: s.Old.Version() + 1}
}

// admit checks the state before the save. Nothing about the request is reported to a caller
// who has no access.
func (s *Save) admit() *fault.Error {
	view, action := s.View, entitywire.Action(s.Kind)
	if s.Kind == entitywire.SaveCreate {
		switch {
		case !view.Grants(s.Call, action):
			return view.Forbidden(action)
		case s.malformed == nil && s.idUsed:
			return usedID()
		}
		return s.malformed
	}
	switch {
	case !s.locked || !view.Allows(s.Call, entitywire.View, s.Old):
		return model.ErrNoRecord.New()
	case !view.Allows(s.Call, action, s.Old):
		return view.Forbidden(action)
	case s.malformed != nil && s.RowVersion != "":
		return s.malformed
	}
	if problem := op.CheckRowVersion(s.RowVersion, s.Old[model.SlotVersion].String()); problem != nil {
		return problem
	}
	if rule := wrongState[s.Kind]; s.Old.Archived() != rule.needsArchived {
		return rule.code.New()
	}
	return nil
}

// propose works out the state that the request asks for.
func (s *Save) propose() {
	if s.Kind == entitywire.SaveDelete {
		return
	}
	now, actor := value.OfTime(s.Call.Now), value.OfText(s.Call.Caller.ID)
	if s.Kind == entitywire.SaveCreate {
		s.New = make(model.Row, len(s.View.Columns))
		s.New[model.SlotID], s.New[model.SlotCreatedAt], s.New[model.SlotCreatedBy] = value.OfID(s.ID), now, actor
		for _, f := range s.View.Fields {
			s.New[f.Slot] = f.Initial
		}
	} else if s.New = slices.Clone(s.Old); now.Int() < s.Old[model.SlotUpdatedAt].Int() {
		now = s.Old[model.SlotUpdatedAt] // History never runs backwards, whatever the hosts' clocks say.
	}
	s.New[model.SlotVersion], s.New[model.SlotUpdatedAt], s.New[model.SlotUpdatedBy] = value.OfInt(s.saved().Version), now, actor
	if s.New[model.SlotArchivedAt] = (value.Value{}); s.Kind == entitywire.SaveArchive {
		s.New[model.SlotArchivedAt] = now
	}
	s.assign(s.given)
}

func (s *Save) changes(f *field.Field) bool { return s.Old == nil || s.New[f.Slot] != s.Old[f.Slot] }

// check runs the field checks and rules, and then checks access to the final state.
func (s *Save) check(canReferTo func(*Save, assignment) bool) {
	if s.stopped || !s.Kind.SetsValues() {
		return
	}
	unreadable := func(slot int) bool { return slices.Contains(s.unreadable, slot) }
	for _, f := range s.View.Fields {
		if s.changes(f) && !unreadable(f.Slot) {
			s.refuseAt(f, f.Check(s.New[f.Slot]))
		}
	}
	for _, a := range s.given { // A reference that a hook set is trusted, and left to its foreign key.
		if a.isReference() && s.New[a.field.Slot] == a.value && s.changes(a.field) && !canReferTo(s, a) {
			s.refuseAt(a.field, a.field.Dangling())
		}
	}
	env := model.Env(s.Call, s.New, s.Old)
	for _, rule := range s.View.Rules {
		if !slices.ContainsFunc(rule.Check.Slots, unreadable) && !rule.Check.Holds(env) {
			s.refuseAt(rule.Field, fault.Custom(field.ErrType.Status, rule.Code, rule.Message))
		}
	}

	action := entitywire.Action(s.Kind)
	if s.View.Allows(s.Call, action, s.New) && (s.Old == nil || s.View.Allows(s.Call, entitywire.View, s.New)) {
		return
	}
	// Validations read as the system, so they must not run for a state that the caller may not make.
	if s.stopped = true; s.problems.Fault() == nil {
		s.Refuse(op.ErrForbidden.Msgf("With these values the record would be outside your access.").With("Action", action))
	}
}

func (a assignment) isReference() bool { return a.field.TargetID != "" && !a.value.IsNull() }
