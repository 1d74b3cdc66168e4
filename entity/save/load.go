package save

import (
	"maps"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/entity/query"
	"github.com/purlin/purlin/internal/assignment"
	"github.com/purlin/purlin/internal/changelog"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// Locks are taken in the one order that all writers use, each in its final mode. Rows are read in
// later statements, whose snapshots are then newer than any wait.

// groupLockWait is how long a group waits where it cannot skip, as for a unique value or a
// referenced row that another transaction holds. Then its members run apart.
const groupLockWait = 100 * time.Millisecond

func (b *batch) lockDefinitions() {
	first := b.units[0]
	if b.grouped {
		b.tx.Batch.Queue(`SELECT pg_advisory_xact_lock_shared($1, $2), set_config('lock_timeout', $3, true)`,
			pg.LockDefinition, first.Mutations[0].View.Lock, pg.Milliseconds(groupLockWait))
		if u := slices.IndexFunc(b.units, func(u *unit) bool { return u.spawns != nil }); u >= 0 { // Out of order, but it waits only briefly.
			LockDefinitions(b.tx.Batch, model.Part.In(b.snapshot), b.units[u].spawns, nil)
		}
		return
	}
	written := make([]*model.Definition, len(first.Mutations))
	for i, m := range first.Mutations {
		written[i] = m.View.Definition
	}
	LockDefinitions(b.tx.Batch, model.Part.In(b.snapshot), append(written, first.spawns...), first.locked)
}

// LockDefinitions queues the locks of a writer of some definitions, who keeps other writers from
// those whose ids are in locked.
func LockDefinitions(batch *pgx.Batch, catalog *model.Catalog, written []*model.Definition, locked []string) {
	exclusive := map[int32]bool{}
	for _, d := range written {
		exclusive[d.Lock] = false
	}
	for _, id := range locked {
		if d := catalog.ByID(id); d != nil {
			exclusive[d.Lock] = true
		}
	}
	for _, lock := range slices.Sorted(maps.Keys(exclusive)) {
		if exclusive[lock] {
			batch.Queue(`SELECT pg_advisory_xact_lock($1, $2)`, pg.LockDefinition, lock)
		} else {
			batch.Queue(`SELECT pg_advisory_xact_lock_shared($1, $2)`, pg.LockDefinition, lock)
		}
	}
}

// needs is what a batch must know of one definition's records.
type needs struct {
	*model.Definition
	// changed holds the saves of records that should exist, and chosen the creates with a chosen id.
	changed, chosen map[uuid.UUID]*Save
	referenced      []uuid.UUID
	deletes         bool
}

func (b *batch) lockAndReadRecords(saves []*Save) {
	byID := map[string]*needs{}
	of := func(d *model.Definition) *needs {
		if byID[d.ID] == nil {
			byID[d.ID] = &needs{Definition: d, changed: map[uuid.UUID]*Save{}, chosen: map[uuid.UUID]*Save{}}
		}
		return byID[d.ID]
	}
	for _, s := range saves {
		switch n := of(s.View.Definition); {
		case s.Refusal != nil:
			continue
		case s.chosenID:
			n.chosen[s.ID] = s
		case s.Kind != entitywire.SaveCreate:
			n.changed[s.ID], n.deletes = s, n.deletes || s.Kind == entitywire.SaveDelete
		}
		s.eachValue(func(_ model.Path, g model.Given) {
			if b.subjects.Want(subjectsIn(g)...); g.Field.Type == entitywire.Reference && !g.Value.IsNull() {
				n := of(s.View.Target(g.Field))
				n.referenced = append(n.referenced, g.Value.UUID())
			}
		})
		for _, version := range s.Past {
			if value.IsStorable(version.ActorID) {
				b.subjects.Want(assignment.User(version.ActorID))
			}
		}
	}
	inOrder := slices.Sorted(maps.Keys(byID))
	for _, id := range inOrder {
		b.lockRecords(byID[id])
	}
	b.targets = map[target]model.Row{}
	for _, id := range inOrder {
		b.readRecords(byID[id])
	}
	b.subjects.Queue(b.tx.Batch)
}

func (b *batch) lockRecords(n *needs) {
	if len(n.changed) == 0 {
		return
	}
	mode := "NO KEY UPDATE" // It lets other saves refer to the record meanwhile.
	if n.deletes {
		mode = "UPDATE"
	} else if b.grouped {
		mode += " SKIP LOCKED"
	}
	b.tx.Batch.Queue(`SELECT id FROM `+n.Table+` WHERE id = ANY($1) ORDER BY id FOR `+mode, pg.IDs(keysOf(n.changed))).
		Query(pg.EachID(func(id uuid.UUID) { n.changed[id].locked = true }))
}

func (b *batch) readRecords(n *needs) {
	if len(n.changed) > 0 {
		b.tx.Batch.Queue(query.ByIDs(n.Definition, n.Whole.SQL+", r.ctid"), pg.IDs(keysOf(n.changed))).
			Query(n.Whole.Each(func(row model.Row, rest [][]byte) {
				s := n.changed[row.ID()]
				s.Old, s.place = row, [6]byte(rest[0])
			}))
	}
	if len(n.referenced) > 0 {
		b.tx.Batch.Queue(query.ByIDs(n.Definition, n.ForAccess.SQL), pg.IDs(n.referenced)).
			Query(n.ForAccess.Each(func(row model.Row, _ [][]byte) { b.targets[target{n.ID, row[model.SlotID]}] = row }))
	}
	if len(n.chosen) > 0 { // An id is used once, or a new record would inherit a deleted one's history.
		changelog.FindUsed(b.tx.Batch, n.ID, keysOf(n.chosen), func(id uuid.UUID) { n.chosen[id].idUsed = true })
	}
}

func keysOf(saves map[uuid.UUID]*Save) []uuid.UUID {
	return slices.AppendSeq(make([]uuid.UUID, 0, len(saves)), maps.Keys(saves))
}
