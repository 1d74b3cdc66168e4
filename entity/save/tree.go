package save

import (
	"context"
	"maps"
	"slices"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/pg"
)

// ErrCycle reports a parent that is the record itself, or lies below it.
var ErrCycle = fault.Refused("instances.tree.cycle", "A record cannot be its own parent, or be moved below one of its own descendants.")

// checkTrees refuses the moves that would close a cycle. Moves within one tree take turns on a lock,
// so that two cannot each pass the check and together make one.
func (b *batch) checkTrees(ctx context.Context, saves []*Save) error {
	var moves map[string][]*Save
	for _, s := range saves {
		// Nothing can lie below a new record, unless its id was known before.
		if parent := s.View.Parent; parent != nil && s.Open() && s.New != nil && s.changes(parent) && !s.New[parent.Slot].IsNull() && (s.Old != nil || s.chosenID) {
			if moves == nil {
				moves = map[string][]*Save{}
			}
			moves[s.View.ID] = append(moves[s.View.ID], s)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(moves)) {
		parents, err := b.ancestry(ctx, moves[id][0].View.Definition, moves[id], saves)
		if err != nil {
			return err
		}
		refuseCycles(parents, moves[id], saves)
	}
	return nil
}

func newParent(s *Save) uuid.UUID { return s.New[s.View.Parent.Slot].UUID() }

// ancestry locks the tree, and returns the parent of every record that is above one of the new parents.
func (b *batch) ancestry(ctx context.Context, d *model.Definition, moves, all []*Save) (map[uuid.UUID]uuid.UUID, error) {
	starts, parents := pg.NewArray(len(moves)), map[uuid.UUID]uuid.UUID{}
	for _, s := range all {
		if s.View.Definition == d && s.New != nil {
			starts.AddID(newParent(s))
		}
	}
	b.tx.Batch.Queue(`SELECT pg_advisory_xact_lock($1, $2)`, pg.LockTree, d.Lock)
	b.tx.Batch.Queue(`
		WITH RECURSIVE above (id, parent) AS (
			SELECT NULL::uuid, unnest($1::uuid[])
			UNION SELECT parent, (SELECT `+d.Parent.Column+` FROM `+d.Table+` WHERE id = above.parent) FROM above WHERE parent IS NOT NULL)
		SELECT id, parent FROM above WHERE id IS NOT NULL AND parent IS NOT NULL`, starts,
	).Query(func(rows pgx.Rows) error {
		for rows.Next() {
			parents[uuid.UUID(rows.RawValues()[0])] = uuid.UUID(rows.RawValues()[1])
		}
		return rows.Err()
	})
	return parents, b.tx.Flush(ctx)
}

// refuseCycles judges the steps of one request by the tree that they make together, and any other
// move by the tree that those before it have left.
func refuseCycles(parents map[uuid.UUID]uuid.UUID, moves, all []*Save) {
	for _, s := range all {
		if s.View.Definition == moves[0].View.Definition && s.New != nil && s.writes() && (s.Old == nil || s.unit.Mode == Together && len(s.unit.saves) > 1) {
			parents[s.ID] = newParent(s)
		}
	}
	for _, s := range all {
		if s.View.Definition != moves[0].View.Definition || !s.Open() || s.New == nil || !s.changes(s.View.Parent) {
			continue
		}
		at := newParent(s)
		for steps := 0; at != uuid.Nil && at != s.ID && steps <= len(parents); steps++ {
			at = parents[at]
		}
		if at == s.ID {
			s.Refuse(ErrCycle.New().At(s.View.KeyOf(s.View.Parent)))
		} else if s.writes() {
			parents[s.ID] = newParent(s)
		}
	}
}
