package save

import (
	"slices"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/assignment"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/principals"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// checkPointers refuses the references, users, groups and roles that the caller gave and may not. It runs
// before any logic or hook, which would read a hidden record as the system and could tell of it.
// What they set themselves is trusted, and left to its foreign key.
func (b *batch) checkPointers(s *Save) {
	var had map[model.Path]map[value.Value]bool
	s.eachValue(func(path model.Path, g model.Given) {
		if isStaged := g.Field.IsResponsibility() && s.Old == nil; !g.Field.Points() && !isStaged || g.Value.IsNull() || b.mayPointTo(s, g) {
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
		if !had[column][g.Value] && (s.Past == nil || g.Field.IsResponsibility() || valuesAt(s.New, column)[g.Value]) {
			problem := g.Field.Dangling()
			if b.awaitsLaterStep(s, g) {
				problem.Problems[0].Message = g.Field.Label() + " points to the record of a later step, by which this one must be judged. Put that step first."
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
	case entitywire.User, entitywire.Group, entitywire.Responsibility:
		return !slices.ContainsFunc(subjectsIn(g), func(subject assignment.Subject) bool { return !b.subjects.Has(subject, s.Past != nil) })
	case entitywire.Role:
		return principals.RolesPart.In(b.snapshot).Has(g.Value.Text())
	}
	d := s.View.Target(g.Field)
	row := b.targets[target{d.ID, g.Value}]
	if row != nil && (!row.Archived() || s.Past != nil) && b.visibleTarget(s, g) {
		return true
	}
	// A create that has passed its own checks so far, or cannot be of a record that exists.
	other := b.sibling(d, g.Value.UUID())
	if g.Value.UUID() == s.ID && d == s.View.Definition {
		other = s
	}
	return other != nil && !b.awaitsLaterStep(s, g) && (other.Kind == entitywire.SaveCreate && row == nil || other.Kind == entitywire.SaveRestore && b.visibleTarget(s, g))
}

// visibleTarget reports whether a reference points to a stored record that the caller may view.
func (b *batch) visibleTarget(s *Save, g model.Given) bool {
	d := s.View.Target(g.Field)
	row := b.targets[target{d.ID, g.Value}]
	return row != nil && d.Allows(s.Call, entitywire.View, row, b.linked.FollowStored)
}

// awaitsLaterStep reports whether eligibility or access would have to judge a record that has no values yet.
func (b *batch) awaitsLaterStep(s *Save, g model.Given) bool {
	if !s.unit.oneByOne || g.Field.EligibleIf == nil && !s.View.AccessReads(s.Call, g.Field) {
		return false
	}
	other := b.sibling(s.View.Target(g.Field), g.Value.UUID())
	return other != nil && other.New == nil && (other.Kind == entitywire.SaveCreate || other.Kind == entitywire.SaveRestore)
}
