package boards

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/entity/query"
	"github.com/purlin/purlin/entity/save"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire/boardwire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// Whatever writes an item locks its target first, as does a save of that record. Each then reads the
// other, so an invariant over both cannot be raced, and a record never gets two open items.

// command is what a request wants of one item.
type command struct {
	verb entitywire.SaveKind
	// anchor and target are those of a new item. anchor is nil if it has none.
	anchor *field.Field
	target uuid.UUID
	// admitted is set if the item comes with a new record by itself.
	admitted bool
	way
	boardwire.Neighbours
	links []boardwire.LinkRef
	// cycle is nil unless the item is to change its cycle.
	cycle *string
	// source is set for an import. One with no stays repairs a closed item, if it has rowVersion.
	source     *source
	rowVersion string
}

// pass names the items that one record has on one board.
type pass struct {
	anchor *field.Field
	target uuid.UUID
}

func (b *board) passOf(item model.Row) pass {
	if f := b.AnchorOf(item); f != nil {
		return pass{f, item[f.Slot].UUID()}
	}
	return pass{}
}

// step is a save of an item, on its way through one round.
type step struct {
	*save.Save
	command
	board *board
	passage
	// turn is higher than that of every earlier write for its target, and than the start of every rank so far.
	turn int64
	// ends holds the links that it names, had those that the item has, and changed those that come or go.
	ends         []*end
	had, changed []link
}

// round is the boards' share of one batch.
type round struct {
	*Module
	tx      *txn.Tx
	linked  *query.Linked
	grouped bool
	steps   map[*save.Save]*step
	// governed lists, by anchor, the saved records that an invariant may read. current holds their items.
	governed map[model.StandIn][]uuid.UUID
	current  map[pass]model.Row
	// targets holds the records of the steps, of which held are locked.
	targets map[pass]model.Row
	held    map[pass]bool
	// latest holds the last pass of the targets for which a step asked.
	latest map[pass]model.Row
	// admitted holds the items that new records get.
	admitted map[*save.Save][]*save.Mutation
	// turns holds those that were drawn once the targets were locked, of which the steps may need wanted.
	turns  []int64
	wanted int
}

// active lists the active boards that take records of a definition, and that a test keeps.
func (m *Module) active(d *model.Definition, keep func(*board) bool) (found []model.StandIn) {
	for _, s := range d.StandIns {
		if s.Family == family {
			if b := m.boards.For(s.Definition); !b.process.Inactive && keep(b) {
				found = append(found, s)
			}
		}
	}
	return found
}

func admits(b *board) bool  { return b.admissions != nil }
func governs(b *board) bool { return b.governs }

// Spawns implements save.Governor.
func (m *Module) Spawns(d *model.Definition) (found []*model.Definition) {
	for _, s := range m.active(d, admits) {
		found = append(found, s.Definition)
	}
	return found
}

// Govern implements save.Governor.
func (m *Module) Govern(tx *txn.Tx, saves []*save.Save, linked *query.Linked, grouped bool) save.Round {
	r := &round{Module: m, tx: tx, linked: linked, grouped: grouped, steps: map[*save.Save]*step{}, governed: map[model.StandIn][]uuid.UUID{}}
	var last *model.Definition
	var admitting, governing []model.StandIn
	for _, s := range saves {
		if d := s.View.Definition; d != last {
			last, admitting, governing = d, m.active(d, admits), m.active(d, governs)
		}
		switch {
		case s.Refusal != nil:
		case s.View.Family == family:
			r.stepOf(s)
			r.wanted++
		case s.Kind == entitywire.SaveCreate:
			r.wanted += len(admitting)
		case s.Kind != entitywire.SaveDelete:
			for _, board := range governing {
				r.governed[board] = append(r.governed[board], s.ID)
			}
		}
	}
	if len(r.steps)+len(r.governed)+r.wanted == 0 {
		return nil
	}
	r.current, r.targets, r.held, r.latest = map[pass]model.Row{}, map[pass]model.Row{}, map[pass]bool{}, map[pass]model.Row{}
	r.admitted = map[*save.Save][]*save.Mutation{}
	return r
}

// stepOf takes a save of an item. One that no request of this module made, as in a merge, is an Update.
func (r *round) stepOf(s *save.Save) *step {
	if r.steps[s] == nil {
		c, _ := s.Command.(command)
		c.verb = cmp.Or(c.verb, boardwire.Update)
		r.steps[s] = &step{Save: s, command: c, board: r.boards.For(s.View.Definition)}
	}
	return r.steps[s]
}

// itemSteps returns the steps among some saves that are still to be looked at, in their order.
func (r *round) itemSteps(saves []*save.Save) (steps []*step) {
	for _, s := range saves {
		if s.View.Family == family && !s.Stopped() {
			steps = append(steps, r.stepOf(s))
		}
	}
	return steps
}

// eachTargets calls visit for each anchor of the steps' boards, in the order of the targets' definitions.
// It is given the condition for the records that the steps are about, with its arguments.
func (r *round) eachTargets(visit func(anchor *field.Field, target *model.Definition, condition string, args []any)) {
	type among struct {
		*board
		named, items pg.Array
	}
	byAnchor := map[*field.Field]*among{}
	for _, s := range r.steps {
		for _, f := range s.board.Anchors {
			if byAnchor[f] == nil {
				byAnchor[f] = &among{board: s.board}
			}
			if s.Kind != entitywire.SaveCreate {
				byAnchor[f].items.AddID(s.ID)
			} else if s.anchor == f {
				byAnchor[f].named.AddID(s.target)
			}
		}
	}
	for _, f := range slices.SortedFunc(maps.Keys(byAnchor), func(a, b *field.Field) int { return strings.Compare(a.TargetID, b.TargetID) }) {
		a := byAnchor[f]
		visit(f, a.Target(f), "r.id = ANY($1::uuid[] || ARRAY(SELECT "+f.Column+" FROM "+a.Table+" WHERE id = ANY($2)))", []any{&a.named, &a.items})
	}
}

// Lock implements save.Round. An item's target never changes, so it can be looked up before the item is locked.
func (r *round) Lock() {
	mode := map[bool]string{true: " SKIP LOCKED"}[r.grouped]
	r.eachTargets(func(anchor *field.Field, target *model.Definition, condition string, args []any) {
		r.tx.Batch.Queue("SELECT r.id FROM "+target.Table+" r WHERE "+condition+" ORDER BY r.id FOR NO KEY UPDATE"+mode, args...).
			Query(pg.EachID(func(id uuid.UUID) { r.held[pass{anchor, id}] = true }))
	})
}

// Read implements save.Round.
func (r *round) Read() {
	r.eachTargets(func(anchor *field.Field, target *model.Definition, condition string, args []any) {
		r.tx.Batch.Queue("SELECT "+target.Whole.SQL+" FROM "+target.Table+" r WHERE "+condition, args...).Query(target.Whole.Each(func(row model.Row, _ [][]byte) {
			r.targets[pass{anchor, row.ID()}] = row
			r.linked.Put(target, row)
		}))
	})
	for board, ids := range r.governed {
		r.queueLatest(board, ids, r.current)
	}
	if r.wanted > 0 {
		r.tx.Batch.Queue(`SELECT ARRAY(SELECT nextval('purlin.board_ranks') FROM generate_series(1, $1))`, r.wanted).QueryRow(func(row pgx.Row) error { return row.Scan(&r.turns) })
	}
}

func (r *round) queueLatest(board model.StandIn, targets []uuid.UUID, into map[pass]model.Row) {
	r.tx.Batch.Queue("SELECT "+board.Whole.SQL+" FROM "+board.Table+" r WHERE "+board.Anchor.SQL("r")+" = ANY($1) AND "+board.LatestSQL("r"), pg.IDs(targets)).
		Query(board.Whole.Each(func(item model.Row, _ [][]byte) { into[pass{board.Anchor, item[board.Anchor.Slot].UUID()}] = item }))
}

// pass returns that of the step's item. It is zero if the item has no target.
func (s *step) pass() pass {
	if s.Old != nil {
		return s.board.passOf(s.Old)
	}
	return pass{s.anchor, s.target}
}

// Holds implements save.Round.
func (r *round) Holds(s *save.Save) bool {
	step := r.steps[s]
	return step == nil || r.targets[step.pass()] == nil || r.held[step.pass()]
}

// recordSave returns the save of the item's target that commits with it, or nil.
func (s *step) recordSave() *save.Save {
	if p := s.pass(); p.anchor != nil && len(s.Others()) > 1 && s.Others()[0].View.Family != family {
		for _, other := range s.Others() {
			if other.View.ID == p.anchor.TargetID && other.ID == p.target {
				return other
			}
		}
	}
	return nil
}

// settle runs try again for each item that needed a record which had to be fetched first.
func (r *round) settle[T any](ctx context.Context, items []T, try func(T) (keep func())) error {
	return query.Settle(r.linked, items, func(queue func(*pgx.Batch)) error { queue(r.tx.Batch); return r.tx.Flush(ctx) }, try)
}

// following is the round's own Follow, but that it finds one record in a given state.
func (r *round) following(d *model.Definition, row model.Row) model.Follow {
	return func(target any, id value.Value) []value.Value {
		if target == d && id == row[model.SlotID] {
			return row
		}
		return r.linked.Follow(target, id)
	}
}
