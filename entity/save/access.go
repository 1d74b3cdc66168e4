package save

import (
	"context"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// Access before a save is judged by the stored records alone. After it, a step of a request also
// sees what the other steps make of the records that it refers to.

// mayBefore reports whether the caller has an action on the record as it is stored.
func (s *Save) mayBefore(action entitywire.Action) bool {
	return s.View.Allows(s.Call, action, s.Old, s.linked.FollowStored)
}

func (s *Save) mayAfter(action entitywire.Action) bool {
	return s.View.Allows(s.Call, action, s.New, s.linked.Follow)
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

func (s *Save) checksAfter() {
	if s.New != nil {
		s.mayAfter(s.action())
		s.mayAfter(entitywire.View)
		s.mayStage()
	}
}

// checkFinalAccess refuses a state that the caller may not make. Validations read as the system,
// so they must not run for one.
func (s *Save) checkFinalAccess() {
	var problem *fault.Error
	switch action := s.action(); {
	case !s.mayAfter(action) || s.Old != nil && !s.mayAfter(entitywire.View):
		problem = op.ErrForbidden.Msgf("With these values the record would be outside your access.").With("Action", action)
	case !s.mayStage():
		problem = s.View.Forbidden(entitywire.Assign)
	default:
		return
	}
	if s.stopped = true; s.problems.Fault() == nil {
		s.Refuse(problem)
	}
}
