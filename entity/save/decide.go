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
)

// decide takes saves through every check, in the order that callers see refusals in.
func (b *batch) decide(ctx context.Context, saves []*Save) error {
	if err := b.fetchFor(ctx, saves, b.checksBefore); err != nil || len(saves) == 0 {
		return err
	}
	for _, s := range saves {
		if problem := s.admit(); problem != nil {
			s.Stop(problem)
			continue
		}
		if s.propose(&b.subjects); !s.stopped {
			b.checkPointers(s)
			s.restIfUnchanged(s.New) // Before any logic, which might stamp the time.
		}
	}
	if err := b.rounds.each(ctx, saves, Round.Propose); err != nil {
		return err
	}
	err := b.logic(ctx, saves, func(s *Save, e *model.Edit) {
		if s.Past == nil {
			e.CheckEditable()
		}
		s.assignCreator(e.New)
		settled := s.Repoint != nil && s.Repoint.apply(*e)
		e.Compute(settled)
	})
	if err != nil {
		return err
	}
	for _, participant := range b.participants {
		participant.BeforeSave(ctx, b.tx, saves)
	}
	for _, s := range saves {
		s.setAsideEnded()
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
	if err == nil {
		err = b.fetchFor(ctx, saves, b.checksAfter)
	}
	if err != nil {
		return err
	}
	for _, s := range saves {
		if !s.stopped && s.Kind.SetsValues() && !s.Granted {
			b.checkFinalAccess(s)
		}
	}
	if err := b.checkInvariants(ctx, saves); err != nil {
		return err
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
	if err := b.checkTrees(ctx, saves); err != nil || b.rounds == nil {
		return err
	}
	if err := b.rounds.each(ctx, saves, Round.Judge); err != nil {
		return err
	}
	return b.spawn(ctx, saves)
}

// logic applies declared logic to each save that sets values. It is run again, from the same state,
// for a save whose references led to records that had to be fetched first.
func (b *batch) logic(ctx context.Context, saves []*Save, apply func(*Save, *model.Edit)) error {
	return b.settle(ctx, saves, func(s *Save) func() {
		if s.stopped || !s.Kind.SetsValues() {
			return func() {}
		}
		var problems fault.List
		e := &model.Edit{Definition: s.View.Definition, Call: s.Call, Old: s.Old, New: s.New, Follow: b.linked.Follow, Skip: s.unusable}
		if e.Report = func(path model.Path, problem *fault.Error) { problems.Add(s.View.Locate(path, problem)) }; e.FollowsReferences {
			e.New = slices.Clone(s.New)
		}
		apply(s, e)
		return func() {
			s.New = e.New
			s.Refuse(problems.Fault())
		}
	})
}

func (b *batch) settle(ctx context.Context, saves []*Save, try func(*Save) (keep func())) error {
	return query.Settle(&b.linked, saves, func(queue func(*pgx.Batch)) error { queue(b.tx.Batch); return b.tx.Flush(ctx) }, try)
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
