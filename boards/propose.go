package boards

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/purlin/purlin/entity"
	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/entity/save"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire/boardwire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// The errors of an item or a board that is in the wrong state.
var (
	ErrInactive  = fault.Conflict("boards.inactive", "The board is inactive, and its items stay as they are.")
	ErrLaterPass = fault.Conflict("boards.item.laterPass", "The record has a later item on this board, and only its latest can be reopened.")
	ErrNoTarget  = fault.NotFound("boards.target.notFound", "There is no such record, or you may not see it.")
)

// Propose implements save.Round. It decides what it can from the items alone, and reads the rest for all at once.
func (r *round) Propose(ctx context.Context, saves []*save.Save) error {
	steps, asked, cycles := r.itemSteps(saves), map[model.StandIn][]uuid.UUID{}, cycleStates{}
	for _, s := range steps {
		if first := s.Others()[0]; s.Command != nil && first.View.Family != family && first.Stopped() {
			s.Rest() // The record that comes with it is refused and may be hidden, so the item must tell nothing of it.
		} else if problem := r.propose(s); problem != nil {
			s.Stop(problem)
		} else if problem := s.readEnds(); problem != nil {
			s.Stop(problem)
		}
		if s.Stopped() {
			continue
		}
		if p := s.pass(); p.anchor != nil && !s.admitted && (s.Old == nil || s.board.IsClosed(s.Old)) {
			board := model.StandIn{Definition: s.board.Definition, Anchor: p.anchor}
			asked[board] = append(asked[board], p.target)
			delete(r.latest, p)
		}
		cycles.queue(r.tx.Batch, s)
		r.queueLinks(s)
	}
	for board, targets := range asked {
		r.queueLatest(board, targets, r.latest)
	}
	if len(steps) == 0 {
		return nil
	} else if err := r.tx.Flush(ctx); err != nil {
		return err
	}
	return r.settle(ctx, r.itemSteps(saves), func(s *step) func() {
		problem := cmp.Or(r.checkTarget(s), r.checkEnds(s))
		return func() {
			if problem = cmp.Or(problem, cycles.settle(s), r.settlePass(s)); problem != nil {
				s.Stop(problem)
			} else {
				s.settleLinks()
			}
		}
	})
}

// propose gives the item the state that its command asks for.
func (r *round) propose(s *step) *fault.Error {
	b := s.board
	if b.process.Inactive && s.Command != nil {
		return ErrInactive.New()
	}
	s.turn, r.turns = r.turns[0], r.turns[1:]
	s.Verbs, s.lasting = []entitywire.SaveKind{s.verb}, s.New != nil && !s.New.Archived()
	s.Operations = []string{family.Operation(s.verb)}
	if s.Old == nil && s.anchor != nil {
		for _, version := range s.Versions() {
			version[s.anchor.Slot] = value.OfID(s.target)
		}
	}
	switch s.verb {
	case boardwire.Add:
		s.enters = true
		b.enter(s.New, nil, s.to, s.Call.Now)
		s.rankLast()
		if s.cycle != nil { // An invariant on one operation cannot be passed by doing it within another.
			s.Operations = append(s.Operations, family.Operation(boardwire.AssignCycle))
		}
		if slices.ContainsFunc(b.Responsibilities, func(f *field.Field) bool { return !s.New[f.Slot].IsNull() }) {
			s.Operations = append(s.Operations, family.Operation(entitywire.SaveKind(entitywire.Assign)))
		}
	case boardwire.Move:
		return s.move()
	case boardwire.Import:
		return s.relive()
	case boardwire.Update, boardwire.AssignCycle:
		if s.Command != nil && b.IsClosed(s.Old) {
			return entity.ErrClosed.New()
		}
	}
	return nil
}

// enter puts an item in a status. before is nil for a new one.
func (b *board) enter(item, before model.Row, status string, at time.Time) {
	item[b.status.Slot], item[b.entered.Slot], item[b.closed.Slot] = value.OfText(status), value.OfTime(at), value.Value{}
	if b.isTerminal(status) && before != nil && b.IsClosed(before) {
		item[b.closed.Slot] = before[b.closed.Slot]
	} else if b.isTerminal(status) {
		item[b.closed.Slot] = value.OfTime(at)
	}
}

// rankLast takes no lock: every rank so far starts with a lower number than the one that it drew.
func (s *step) rankLast() {
	s.New[model.SlotRank] = value.OfText(fmt.Sprintf("%0*x", model.RankPrefix, s.turn))
}

func (s *step) move() (problem *fault.Error) {
	b, from := s.board, s.board.statusOf(s.Old)
	if len(s.Others()) > 1 && s.recordSave() == nil {
		return ErrBadRequest.Msgf("Record is not the item's target.").At("Record")
	} else if s.way != (way{}) && s.way != (way{to: from}) {
		if s.transition, problem = b.route(s.Call.Caller, from, s.way); problem != nil {
			return problem
		}
		s.from, s.enters, s.Handover = from, true, []int{b.status.Slot, b.entered.Slot, b.closed.Slot}
		b.enter(s.New, s.Old, s.transition.To, s.New[model.SlotUpdatedAt].Time())
	}
	verb := b.verbOf(from, b.statusOf(s.New))
	if b.IsClosed(s.Old) && b.IsClosed(s.New) && len(s.Values) > 0 {
		return entity.ErrClosed.New()
	}
	s.Verbs[0], s.Operations = verb, nil // As for an add, they name all that it does.
	for operation, does := range map[entitywire.SaveKind]bool{boardwire.Move: s.enters, verb: true, boardwire.Update: len(s.Values) > 0, boardwire.Link: len(s.links) > 0} {
		if does {
			s.Operations = append(s.Operations, family.Operation(operation))
		}
	}
	slices.Sort(s.Operations)
	s.rankLast()
	return nil
}

// relive gives an imported item its stays, or one that exists the last of them.
func (s *step) relive() *fault.Error {
	b, stays := s.board, s.source.stays
	switch {
	case stays == nil && !b.IsClosed(s.Old):
		return ErrNotClosed.New()
	case stays == nil && !slices.ContainsFunc(b.Fields, func(f *field.Field) bool { return s.New[f.Slot] != s.Old[f.Slot] }) && s.Writes():
		s.Rest()
		return nil
	case stays == nil:
		return op.CheckRowVersion(s.rowVersion, s.Old[model.SlotVersion].String())
	case s.Old != nil && b.passOf(s.Old) != (pass{s.anchor, s.target}):
		return ErrBadImport.Msgf("The item of this source key has another target, which cannot change.").At("Target")
	}
	var before model.Row
	versions := s.Versions()
	for i, stay := range stays {
		item := versions[min(i, len(versions)-1)]
		if b.enter(item, before, stay.Status, stay.At); i > 0 && s.Old == nil {
			s.Verbs = append(s.Verbs, b.verbOf(b.statusOf(before), stay.Status))
		}
		before = slices.Clone(item)
	}
	if s.Old == nil || b.statusOf(s.Old) != b.statusOf(s.New) {
		s.rankLast()
	}
	return nil
}

// checkTarget admits the record of a new item.
func (r *round) checkTarget(s *step) *fault.Error {
	p := s.pass()
	if s.Old != nil || p.anchor == nil || s.admitted || s.recordSave() != nil {
		return nil
	}
	switch record := r.targets[p]; {
	case !r.held[p] || !s.board.Target(p.anchor).Allows(s.Call, entitywire.View, record, r.linked.Follow):
		return ErrNoTarget.New().At("Target")
	case record.Archived() && s.source == nil:
		return save.ErrArchived.New().At("Target")
	}
	return nil
}

// settlePass numbers a new item, and notes whether a later pass has taken over from a closed one.
// seat asks again, since an earlier step of the batch may have added that pass.
func (r *round) settlePass(s *step) *fault.Error {
	b, latest := s.board, r.latest[s.pass()]
	if s.Old != nil {
		if latest != nil && b.IsClosed(s.Old) && latest.ID() != s.ID {
			if s.lasting = false; b.isOpen(s.New) {
				return ErrLaterPass.New()
			}
		}
		return nil
	}
	run := int64(1)
	if latest != nil {
		run += latest[b.run.Slot].Int()
	}
	for _, version := range s.Versions() {
		version[b.run.Slot] = value.OfInt(run)
	}
	return nil
}
