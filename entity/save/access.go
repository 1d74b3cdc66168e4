package save

import (
	"context"
	"slices"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// Access before a save is judged by the stored records alone. After it, a step of a request also
// sees what the other steps make of the records that it refers to.

// mayBefore reports whether the caller has an action on the record as it is stored.
func (s *Save) mayBefore(action entitywire.Action) bool {
	return s.Granted || s.View.Allows(s.Call, action, s.Old, s.linked.FollowStored)
}

func (s *Save) mayAfter(action entitywire.Action) bool {
	return s.allowsIn(s.New, s.linked.Follow, action)
}

// staysInAccess reports whether the caller may make the new state, leaving aside what only hands the record over.
func (s *Save) staysInAccess() bool {
	if s.mayAfter(s.action()) && (s.Old == nil || s.mayAfter(entitywire.View)) {
		return true
	} else if s.Handover == nil {
		return false
	}
	row := slices.Clone(s.New)
	for _, slot := range s.Handover {
		row[slot] = s.Old[slot]
	}
	return s.allowsIn(row, s.linked.Follow, s.action(), entitywire.View)
}

// allowsIn reports whether the caller has the actions on a state of the record. A refused value does
// not count: it may point to a hidden record, of which the answer must tell nothing.
func (s *Save) allowsIn(row model.Row, follow model.Follow, actions ...entitywire.Action) bool {
	if len(s.unusable) > 0 {
		row = slices.Clone(row)
		for _, slot := range s.unusable {
			if row[slot] = (value.Value{}); s.Old != nil {
				row[slot] = s.Old[slot]
			}
		}
	}
	if s.View.Catalog.AccessFollows {
		follow = s.followTo(row, follow)
	}
	return !slices.ContainsFunc(actions, func(action entitywire.Action) bool { return !s.View.Allows(s.Call, action, row, follow) })
}

// followTo makes a path that leads back to the record itself find it in this state.
func (s *Save) followTo(row model.Row, others model.Follow) model.Follow {
	return func(target any, id value.Value) []value.Value {
		if target == s.View.Definition && id == row[model.SlotID] {
			return row
		}
		return others(target, id)
	}
}

// fetchFor gets the records that access leads to, by making the checks once for nothing.
func (b *batch) fetchFor(ctx context.Context, saves []*Save, checks func(*Save)) error {
	if !model.Part.In(b.snapshot).AccessFollows {
		return nil
	}
	return b.settle(ctx, saves, func(s *Save) func() { checks(s); return func() {} })
}

func (b *batch) checksBefore(s *Save) {
	if s.Old != nil && s.mayBefore(entitywire.View) {
		s.mayBefore(s.action())
		s.mayBefore(entitywire.Update)
	}
	s.eachValue(func(_ model.Path, g model.Given) {
		if g.Field.Type == entitywire.Reference {
			b.visibleTarget(s, g)
		}
	})
}

func (b *batch) checksAfter(s *Save) {
	if s.New != nil {
		s.staysInAccess()
		s.mayAfter(entitywire.View)
		b.mayStage(s)
		s.visibleAnchor()
	}
}

// visibleAnchor returns the record that the saved one stands for, if the caller may view it.
func (s *Save) visibleAnchor() model.Row {
	if f := s.View.AnchorOf(s.New); f != nil {
		if row := s.linked.Follow(s.View.Target(f), s.New[f.Slot]); row != nil && s.View.Target(f).Allows(s.Call, entitywire.View, row, s.linked.Follow) {
			return row
		}
	}
	return nil
}

// checkFinalAccess refuses a state that the caller may not make. Validations read as the system,
// so they must not run for one.
func (b *batch) checkFinalAccess(s *Save) {
	var problem *fault.Error
	switch {
	case !s.staysInAccess():
		problem = op.ErrForbidden.Msgf("With these values the record would be outside your access.").With("Action", s.action())
	case !b.mayStage(s):
		problem = s.View.Forbidden(entitywire.Assign)
	default:
		return
	}
	if s.stopped = true; s.problems.Fault() == nil {
		s.Refuse(problem)
	}
}
