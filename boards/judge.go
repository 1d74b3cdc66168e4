package boards

import (
	"context"
	"slices"

	"github.com/purlin/purlin/entity"
	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/entity/save"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire/boardwire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// The refusals of an item's final state.
var (
	ErrAlreadyOpen   = fault.Conflict("boards.item.alreadyOpen", "The record has an open item on this board already.")
	ErrLimit         = fault.Refused("boards.status.limitReached", "The status has as many items as its limit allows.")
	ErrOpenChildren  = fault.Refused("boards.item.openChildren", "The item has open children, which must be closed first.")
	ErrParentClosed  = fault.Refused("boards.item.parentClosed", "An open item cannot have a closed parent on this board.")
	ErrEarlierPasses = fault.Conflict("boards.item.earlierPasses", "The record has earlier items on this board, which must be deleted first.")
)

// Judge implements save.Round.
func (r *round) Judge(ctx context.Context, saves []*save.Save) error {
	err := r.settle(ctx, saves, func(s *save.Save) func() {
		switch {
		case !s.Open() || s.New == nil:
			return func() {}
		case s.View.Family == family:
			problem := r.judgeItem(r.stepOf(s))
			return func() { s.Refuse(problem) }
		case s.Old == nil:
			items := r.admit(s)
			return func() { r.admitted[s] = items }
		}
		problem := r.judgeRecord(s)
		return func() { s.Refuse(problem) }
	})
	steps := slices.DeleteFunc(r.itemSteps(saves), func(s *step) bool { return !s.Open() })
	if err != nil || len(steps) == 0 {
		return err
	}
	for _, s := range steps {
		s.Refuse(s.missingLinks())
		r.queueKin(s, steps)
	}
	counts := r.queueCounts(steps)
	if err := r.tx.Flush(ctx); err != nil {
		return err
	}
	for _, s := range steps {
		if err := r.seat(ctx, s, counts); err != nil {
			return err
		}
	}
	return nil
}

// judgeRecord holds a record's new state against the invariants of its items.
func (r *round) judgeRecord(s *save.Save) *fault.Error {
	var problems fault.List
	others := s.Others()
	for _, standIn := range s.View.StandIns {
		item := r.current[pass{standIn.Anchor, s.ID}]
		if item == nil || item.Archived() {
			continue
		}
		if len(r.steps) > 0 {
			at := slices.IndexFunc(others, func(other *save.Save) bool { return other.View.ID == standIn.ID && other.ID == item.ID() })
			if at > slices.Index(others, s) { // That save is judged by this one's record.
				continue
			} else if at >= 0 && others[at].New != nil {
				item = others[at].New
			}
		}
		problems.Add(r.boards.For(standIn.Definition).failures(s.Call, passage{lasting: true}, item, r.following(s.View.Definition, s.New)))
	}
	return problems.Fault()
}

func (r *round) judgeItem(s *step) *fault.Error {
	b, record := s.board, s.recordSave()
	switch p := s.pass(); {
	case b.process.Inactive && s.Verbs == nil:
		return ErrInactive.New()
	case record != nil && !record.Writes(), b.process.Inactive:
		return nil
	case s.Old != nil && p.anchor != nil && !r.held[p]: // It was added after the targets were locked.
		return model.ErrNoRecord.New()
	case s.Verbs == nil: // Its assignments change, which is no save.
		s.lasting = true
	}
	var problems fault.List
	if b.AnchorOf(s.New) == nil && field.IsBlank(s.New[b.subject.Slot]) {
		problems.Add(b.subject.Missing().At(subjectKey))
	}
	problems.Add(b.failures(s.Call, s.passage, s.New, r.linked.Follow))
	return problems.Fault()
}

func (b *board) openChildrenSQL(parent string) string {
	return "SELECT FROM " + b.Table + " c WHERE " + b.parent.SQL("c") + " = " + parent + " AND (c.archived_at IS NULL AND " + b.closed.SQL("c") + " IS NULL) IS TRUE"
}

// queueKin asks about the items that must be in a certain state for the step. A child locks its parent,
// so it cannot open while that closes.
func (r *round) queueKin(s *step, steps []*step) {
	b := s.board
	refuseIf := func(problem *fault.Error, sql string, args ...any) {
		r.tx.Batch.Queue(sql, args...).Query(pg.IfAny(func() { s.Refuse(problem) }))
	}
	switch p := s.pass(); {
	case s.verb == boardwire.Delete && p.anchor != nil: // Or the one before would govern again.
		refuseIf(ErrEarlierPasses.New(), "SELECT FROM "+b.Table+" r WHERE "+p.anchor.SQL("r")+" = $1 HAVING count(*) > 1 AND max(r.number) = $2", p.target, s.Old[model.SlotNumber])
	case !b.process.ChildrenBlockClosing || s.source != nil || s.New == nil:
	case b.isOpen(s.Old) && b.IsClosed(s.New):
		refuseIf(ErrOpenChildren.New(), b.openChildrenSQL("$1")+" LIMIT 1", s.ID)
	case b.isOpen(s.New) && !s.New[b.parent.Slot].IsNull() && (!b.isOpen(s.Old) || s.Old[b.parent.Slot] != s.New[b.parent.Slot]):
		parent := s.New[b.parent.Slot].UUID()
		if slices.ContainsFunc(steps, func(other *step) bool { return other.ID == parent && other.New != nil && b.IsClosed(other.New) }) {
			s.Refuse(ErrParentClosed.New().At(parentKey))
			return
		}
		r.tx.Batch.Queue("SELECT FROM "+b.Table+" WHERE id = $1 FOR SHARE", parent)
		refuseIf(ErrParentClosed.New().At(parentKey), "SELECT FROM "+b.Table+" r WHERE id = $1 AND r.archived_at IS NULL AND "+b.closed.SQL("r")+" IS NOT NULL", parent)
	}
}

// limit returns that of the status which the step enters, or 0.
func (s *step) limit() int {
	if !s.enters {
		return 0
	}
	return s.board.statuses[s.board.statusOf(s.New)].Limit
}

// limitReached names the status only to those who know the board, as the creator of an admitted record may not.
func (s *step) limitReached() *fault.Error {
	if !s.board.viewers.Includes(s.Call.Caller) {
		return ErrLimit.New()
	}
	return ErrLimit.Msgf("The status %s takes %d items at most.", s.board.statusOf(s.New), s.limit()).With("Limit", s.limit())
}

// queueCounts takes the lock on which a board's limits and neighbours take turns, if a step needs it, and counts after that.
func (r *round) queueCounts(steps []*step) map[column]int64 {
	counts, locked := map[column]int64{}, map[*board]bool{}
	for _, s := range steps {
		if b := s.board; !locked[b] && (s.limit() > 0 || s.Writes() && s.Neighbours != boardwire.Neighbours{}) {
			locked[b] = true
			r.tx.Batch.Queue(`SELECT pg_advisory_xact_lock($1, $2)`, pg.LockBoard, b.Lock)
			queueCounts(r.tx.Batch, b.ID, counts)
		}
	}
	return counts
}

// seat makes the checks by which the steps of one batch depend on each other, and gives the item its place.
func (r *round) seat(ctx context.Context, s *step, counts map[column]int64) error {
	b, p := s.board, s.pass()
	if s.Old == nil && p.anchor != nil && b.isOpen(r.latest[p]) {
		s.Stop(ErrAlreadyOpen.New().At("Target"))
	} else if problem := r.settlePass(s); problem != nil {
		s.Stop(problem)
	} else if limit := s.limit(); limit > 0 && counts[column{b.ID, b.statusOf(s.New)}] >= int64(limit) {
		s.Refuse(s.limitReached())
	}
	if !s.Writes() || s.New == nil {
		return nil
	}
	if s.enters {
		counts[column{b.ID, b.statusOf(s.New)}]++
	}
	if p.anchor != nil && (s.Old == nil || s.lasting) {
		r.latest[p] = s.New
	}
	if s.Neighbours == (boardwire.Neighbours{}) {
		return nil
	}
	among := "r.archived_at IS NULL AND " + b.status.SQL("r") + " = " + pg.Literal(s.New[b.status.Slot])
	rank, err := entity.Mover{DB: r.tx.DB(), Call: s.Call, View: s.View, ID: s.ID, Among: among}.
		Place(ctx, entitywire.MoveRequest{AfterID: s.AfterItemID, BeforeID: s.BeforeItemID})
	if problem := fault.From(err); problem != nil {
		s.Refuse(problem.At(map[string]string{"AfterId": "AfterItemId", "BeforeId": "BeforeItemId"}[problem.Problems[0].Field]))
		return nil
	}
	s.New[model.SlotRank] = value.OfText(rank)
	return err
}
