package save

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/entity/query"
	"github.com/purlin/purlin/internal/assignment"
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
	ErrDeleteNumbered  = fault.Conflict("instances.delete.numbered", "The record has a number of a gapless series, and must stay.")
)

// ErrMergeBlocked reports a reference that the caller may not repoint. It does not say which.
var ErrMergeBlocked = fault.Forbidden("merge.blocked", "A record or a field that you may not see or change refers to a source, so you cannot merge it.")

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
	// A governor sets these for its own records: what history calls each of the Versions, and the operations that invariants judge.
	Verbs      []entitywire.SaveKind
	Operations []string
	// Handover holds the slots of its own fields whose change may take the record out of the caller's access.
	Handover []int

	unit *unit
	// step is the save's place in its request.
	step   int
	linked *query.Linked
	// locked is set if the batch holds the record, which then stays at place, its ctid.
	locked bool
	place  [6]byte
	idUsed bool
	// unusable holds the slots of fields that were given something that is no value, or a
	// reference that the caller may not make. No logic reads them, and no hook runs.
	unusable []int
	problems fault.List
	stopped  bool
	// edited is set once a participant has changed a value.
	edited bool
	// reliedOn is set once the logic of a save in the same request has read New.
	reliedOn bool
	// idle, if set, says why a save that is not refused writes nothing.
	idle entitywire.Outcome
	// earlier holds the imported versions before New.
	earlier            []model.Row
	required, readOnly []*field.Field
	// ended holds the assignments of a new record that are over already.
	ended map[*field.Field]assignment.List
	// spawned holds the creates that come with this one, each of which has it as its origin.
	spawned []*Save
	origin  *Save
}

// Refuse adds a refusal. Later checks still run, so that the caller learns of them all.
func (s *Save) Refuse(problem *fault.Error) {
	if s.problems.Add(problem); s.origin != nil && problem != nil {
		s.origin.Refuse(s.Locate(problem.Clone()))
	}
}

// Stop ends the save with this error alone.
func (s *Save) Stop(problem *fault.Error) {
	s.problems, s.stopped = fault.List{}, true
	s.Refuse(problem)
}

// Open reports whether participants should still look at the save.
func (s *Save) Open() bool { return !s.stopped && len(s.unusable) == 0 }

// Set changes the new values, by the keys of a view of the save's definition.
func (s *Save) Set(view *model.View, values entitywire.Values) {
	given, unknown := view.Read(values)
	if s.edited = true; unknown != nil {
		s.Stop(unknown)
		return
	}
	s.assign(given, false, s.Call.Now)
}

func (s *Save) assign(given []model.Given, fresh bool, now time.Time) {
	var before model.Row
	if len(s.View.Responsibilities) > 0 {
		before = slices.Clone(s.New)
	}
	model.Assignment{Fresh: fresh, RowsByPlace: s.Match != nil, Report: s.refuseValue}.Assign(s.View.Shape, s.New, given)
	for _, g := range given {
		if g.Field.IsResponsibility() && g.Problem == nil {
			s.stage(g.Field, before[g.Field.Slot], now)
		}
	}
}

func (s *Save) refuseValue(path model.Path, problem *fault.Error) {
	s.Refuse(s.View.Locate(path, problem))
	s.unusable = append(s.unusable, path.Field.Slot)
}

// writes reports whether the save, as far as it has come, is to be written.
func (s *Save) writes() bool { return s.problems.Fault() == nil && s.idle == "" }

// refusal returns the save's problems as its caller sees them, or nil.
func (s *Save) refusal() *fault.Error {
	if problem := s.problems.Fault(); problem == nil || s.Locate == nil {
		return problem
	}
	return s.Locate(s.problems.Fault().Clone())
}

// version returns the record's version after the save.
func (s *Save) version() int64 {
	switch {
	case s.Old == nil:
		return int64(len(s.earlier) + 1)
	case s.idle != "":
		return s.Old.Version()
	default:
		return s.Old.Version() + 1
	}
}

func (s *Save) action() entitywire.Action {
	if s.Kind == entitywire.SaveAssert {
		return cmp.Or(s.Action, entitywire.View)
	}
	return cmp.Or(s.Action, entitywire.Action(s.Kind))
}

// admit checks the state before the save. Nothing about the request is reported to a caller
// who has no access.
func (s *Save) admit() *fault.Error {
	view, action, creates := s.View, s.action(), s.Kind == entitywire.SaveCreate
	switch {
	case s.Refusal != nil:
		return s.Refusal
	case creates && !s.Granted && !view.Grants(s.Call, action):
		return view.Forbidden(action)
	case s.Match != nil && !view.Grants(s.Call, entitywire.Create) && !s.mayBefore(entitywire.View):
		return view.Forbidden(entitywire.Create) // As for a value that nothing has.
	case !creates && (!s.locked || !s.mayBefore(entitywire.View)):
		return cmp.Or(s.Match, model.ErrNoRecord.New())
	case s.Match != nil && s.Old.Archived():
		s.idle = entitywire.ArchivedMatch
		return nil
	case !creates && (!s.mayBefore(action) || len(s.Values) > 0 && !s.mayBefore(entitywire.Update)):
		return view.Forbidden(action)
	case view.CheckVersion(s.Expect) != nil:
		return view.CheckVersion(s.Expect)
	case s.malformed != nil && (creates || s.RowVersion != "" || s.Match != nil || s.AnyVersion):
		return s.malformed
	case creates && s.idUsed:
		return usedID()
	case creates:
		return nil
	}
	return s.admitState()
}

func (s *Save) admitState() *fault.Error {
	if s.Repoint != nil && s.RowVersion == "" || s.Match != nil {
		return nil
	}
	if problem := op.CheckRowVersion(s.RowVersion, s.Old[model.SlotVersion].String()); problem != nil && !s.AnyVersion {
		return problem
	}
	if rule, changes := wrongState[s.Kind]; !changes {
		s.idle = entitywire.Unchanged
	} else if s.Old.Archived() != rule.needsArchived {
		return rule.code.New()
	}
	if s.Kind == entitywire.SaveDelete && s.View.HasGaplessNumber(s.Old) {
		return ErrDeleteNumbered.New()
	}
	return nil
}

// propose works out the state that the request asks for.
func (s *Save) propose(subjects *Subjects) {
	now, actor := value.OfTime(s.Call.Now), value.OfText(s.Call.Caller.ID)
	switch {
	case s.idle != "":
		s.New, s.stopped = s.Old, true
		return
	case s.Kind == entitywire.SaveDelete:
		return
	case s.Kind == entitywire.SaveCreate:
		s.New = s.View.Blank(value.OfID(s.ID))
		if s.New[model.SlotCreatedAt], s.New[model.SlotCreatedBy] = now, actor; s.Past != nil {
			s.relive(subjects)
			return
		}
	default:
		if s.New = slices.Clone(s.Old); now.Int() < s.Old[model.SlotUpdatedAt].Int() {
			now = s.Old[model.SlotUpdatedAt] // History never runs backwards, whatever the hosts' clocks say.
		}
	}
	s.New[model.SlotVersion], s.New[model.SlotUpdatedAt], s.New[model.SlotUpdatedBy] = value.OfInt(s.version()), now, actor
	switch s.Kind {
	case entitywire.SaveArchive:
		s.New[model.SlotArchivedAt] = now
	case entitywire.SaveRestore:
		s.New[model.SlotArchivedAt] = value.Value{}
	}
	if s.assign(s.given, s.Old == nil, s.Call.Now); !s.Rank.IsNull() {
		s.New[model.SlotRank] = s.Rank
	}
}

// apply repoints a record, and reports whether it is settled: archived, or closed to an edit of
// those references. No changes run then, or a merge of products would reprice old invoices.
func (r *Repoint) apply(e model.Edit) (settled bool) {
	r.repoint(e.Shape, e.New)
	report := e.Report
	e.Report = func(_ model.Path, problem *fault.Error) {
		if settled = true; errors.Is(problem, op.ErrForbidden) {
			report(model.Path{}, ErrMergeBlocked.New())
		}
	}
	e.CheckEditable()
	return settled || e.Old.Archived()
}

// Covers reports whether a field is one of those that the merge repoints. What stands for a source stays with it.
func (r *Repoint) Covers(f *field.Field) bool {
	return f.Type == entitywire.Reference && f.TargetID == r.Definition && !f.IsAnchor()
}

// repoint replaces references in a row of the shape, and in its tables.
func (r *Repoint) repoint(shape *field.Shape, row model.Row) {
	for _, f := range shape.Fields {
		if f.Rows != nil {
			rows := row[f.Slot].Rows()
			for _, cells := range rows {
				r.repoint(f.Rows, cells)
			}
			row[f.Slot] = value.OfRows(rows)
		} else if r.Covers(f) && slices.Contains(r.From, row[f.Slot].UUID()) {
			row[f.Slot] = value.OfID(r.To)
		}
	}
}

func (s *Save) changes(f *field.Field) bool { return s.Old == nil || s.New[f.Slot] != s.Old[f.Slot] }

// restIfUnchanged ends an upsert, or a save that Rests, whose values are those that its record has.
func (s *Save) restIfUnchanged(row model.Row) {
	if (s.Match != nil || s.Rests) && s.writes() && !slices.ContainsFunc(s.View.Fields, func(f *field.Field) bool { return row[f.Slot] != s.Old[f.Slot] }) {
		s.idle, s.stopped = entitywire.Unchanged, true
	}
}
