package save

import (
	"context"
	"slices"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/entity/query"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/principals"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// decide takes saves through every check, in the order that callers see refusals in.
func (b *batch) decide(ctx context.Context, saves []*Save) error {
	for _, s := range saves {
		if problem := s.admit(); problem != nil {
			s.Stop(problem)
			continue
		}
		if s.propose(b.userExists); !s.stopped {
			b.checkPointers(s)
			s.restIfUnchanged(s.New) // Before any logic, which might stamp the time.
		}
	}
	err := b.logic(ctx, saves, func(s *Save, e *model.Edit) {
		if s.Past == nil {
			e.CheckEditable()
		}
		settled := s.Repoint != nil && s.Repoint.apply(*e)
		e.Compute(settled)
	})
	if err != nil {
		return err
	}
	for _, participant := range b.participants {
		participant.BeforeSave(ctx, b.tx, saves)
	}
	err = b.logic(ctx, saves, func(s *Save, e *model.Edit) {
		if s.edited {
			e.Compute(true)
		}
		if s.restIfUnchanged(e.New); s.stopped {
			return
		}
		e.Skip = append(s.awaited(e.New), e.Skip...)
		e.CheckValues()
		s.keepGapless(e)
		if e.CheckConditions(); s.unit.Mode == DryRun {
			s.required, s.readOnly = e.States()
		}
	})
	if err != nil {
		return err
	}
	for _, s := range saves {
		if !s.stopped && s.Kind.SetsValues() {
			s.checkFinalAccess()
		}
	}
	for _, participant := range b.participants {
		participant.Validate(ctx, b.tx, saves)
	}
	if err := b.tx.Broken(); err != nil {
		return err
	}
	if err := b.refuseUsedNumbers(ctx, saves); err != nil {
		return err
	}
	return b.checkTrees(ctx, saves)
}

// logic applies declared logic to each save that sets values. It is run again, from the same state,
// for a save whose references led to records that had to be fetched first.
func (b *batch) logic(ctx context.Context, saves []*Save, apply func(*Save, *model.Edit)) error {
	send := func(queue func(*pgx.Batch)) error { queue(b.tx.Batch); return b.tx.Flush(ctx) }
	return query.Settle(&b.linked, saves, send, func(s *Save) func() {
		if s.stopped || !s.Kind.SetsValues() {
			return func() {}
		}
		var problems fault.List
		e := &model.Edit{Definition: s.View.Definition, Call: s.Call, Old: s.Old, New: s.New, Follow: b.linked.Follow, Skip: s.unusable}
		if e.Report = func(path model.Path, problem *fault.Error) { problems.Add(problem.At(s.View.Name(path))) }; e.FollowsReferences {
			e.New = slices.Clone(s.New)
		}
		apply(s, e)
		return func() {
			s.New = e.New
			s.Refuse(problems.Fault())
		}
	})
}

// sibling returns another save of the same request that is of this record and not refused, or nil.
func (b *batch) sibling(d *model.Definition, id uuid.UUID) *Save {
	if s := b.siblings[target{d.ID, value.OfID(id)}]; s != nil && s.problems.Fault() == nil {
		return s
	}
	return nil
}

// pending lets a step's logic see what the other steps make of the records that it refers to.
func (b *batch) pending(d *model.Definition, id uuid.UUID) model.Row {
	if s := b.sibling(d, id); s != nil {
		s.reliedOn = true
		return s.New
	}
	return nil
}

func (b *batch) userExists(id string) bool {
	_, found := b.targets[target{id: value.OfText(id)}]
	return found
}

// checkPointers refuses the references, users and roles that the caller gave and may not. It runs
// before any logic or hook, which would read a hidden record as the system and could tell of it.
// What they set themselves is trusted, and left to its foreign key.
func (b *batch) checkPointers(s *Save) {
	var had map[model.Path]map[value.Value]bool
	s.eachValue(func(path model.Path, g model.Given) {
		if !g.Field.Points() || g.Value.IsNull() || b.mayPointTo(s, g) {
			return
		}
		column := model.Path{Field: path.Field, Cell: path.Cell}
		if had == nil {
			had = map[model.Path]map[value.Value]bool{}
		}
		if had[column] == nil {
			had[column] = valuesAt(s.Old, column)
		}
		// A value that the record has already blocks nothing, and one that it only once had is just history.
		if !had[column][g.Value] && (s.Past == nil || valuesAt(s.New, column)[g.Value]) {
			problem := g.Field.Dangling()
			if b.awaitsLaterStep(s, g) {
				problem.Problems[0].Message = g.Field.Label() + " points to the record of a later step, and must be eligible. Put that step first."
			}
			s.refuseValue(path, problem)
		}
	})
}

func valuesAt(row model.Row, column model.Path) map[value.Value]bool {
	values := map[value.Value]bool{}
	if row != nil && column.Cell == nil {
		values[row[column.Field.Slot]] = true
	} else if row != nil {
		for _, cells := range row[column.Field.Slot].Rows() {
			values[cells[column.Cell.Slot]] = true
		}
	}
	return values
}

func (b *batch) mayPointTo(s *Save, g model.Given) bool {
	switch g.Field.Type {
	case entitywire.User:
		return b.userExists(g.Value.Text())
	case entitywire.Role:
		return principals.RolesPart.In(b.snapshot).Has(g.Value.Text())
	}
	d := s.View.Target(g.Field)
	row := b.targets[target{d.ID, g.Value}]
	if row != nil && (!row.Archived() || s.Past != nil) && d.Allows(s.Call, entitywire.View, row) {
		return true
	}
	// A create that has passed its own checks so far, or cannot be of a record that exists.
	other := b.sibling(d, g.Value.UUID())
	if g.Value.UUID() == s.ID && d == s.View.Definition {
		other = s
	}
	return other != nil && !b.awaitsLaterStep(s, g) && (other.Kind == entitywire.SaveCreate && row == nil || other.Kind == entitywire.SaveRestore && row != nil && d.Allows(s.Call, entitywire.View, row))
}

// awaitsLaterStep reports whether eligibility would have to judge a record that has no values yet.
func (b *batch) awaitsLaterStep(s *Save, g model.Given) bool {
	if !s.unit.oneByOne || g.Field.EligibleIf == nil {
		return false
	}
	other := b.sibling(s.View.Target(g.Field), g.Value.UUID())
	return other != nil && other.New == nil && (other.Kind == entitywire.SaveCreate || other.Kind == entitywire.SaveRestore)
}
