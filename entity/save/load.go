package save

import (
	"maps"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/changelog"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// groupLockWait is how long a group waits where it cannot skip, as for a unique value or a
// referenced row that another transaction holds. Then its members run apart.
const groupLockWait = 100 * time.Millisecond

// needs is what a batch must know of one definition's records.
type needs struct {
	*model.Definition
	// changed holds the saves of records that should exist, and chosen the creates with a chosen id.
	changed, chosen map[uuid.UUID]*Save
	referenced      []uuid.UUID
	deletes         bool
}

// queueLocksAndReads takes the locks in the one order that all writers use, each in its final
// mode. Rows are read in later statements, whose snapshots are then newer than any wait.
func (b *batch) queueLocksAndReads(saves []*Save) {
	catalog := model.Part.In(b.snapshot)
	exclusive, byID := map[int32]bool{}, map[string]*needs{}
	of := func(d *model.Definition) *needs {
		if byID[d.ID] == nil {
			byID[d.ID] = &needs{Definition: d, changed: map[uuid.UUID]*Save{}, chosen: map[uuid.UUID]*Save{}}
		}
		return byID[d.ID]
	}
	for _, s := range saves {
		exclusive[s.View.Lock] = false
		if n := of(s.View.Definition); s.chosenID {
			n.chosen[s.ID] = s
		} else if s.Kind != entitywire.SaveCreate {
			n.changed[s.ID], n.deletes = s, n.deletes || s.Kind == entitywire.SaveDelete
		}
		for _, a := range s.given {
			if a.isReference() {
				n := of(catalog.ByID(a.field.TargetID))
				n.referenced = append(n.referenced, a.value.UUID())
			}
		}
	}
	for _, id := range b.units[0].locked {
		exclusive[catalog.ByID(id).Lock] = true
	}

	for _, lock := range slices.Sorted(maps.Keys(exclusive)) {
		switch {
		case b.grouped:
			b.tx.Batch.Queue(`SELECT pg_advisory_xact_lock_shared($1, $2), set_config('lock_timeout', $3, true)`,
				pg.LockDefinition, lock, pg.Milliseconds(groupLockWait))
		case exclusive[lock]:
			b.tx.Batch.Queue(`SELECT pg_advisory_xact_lock($1, $2)`, pg.LockDefinition, lock)
		default:
			b.tx.Batch.Queue(`SELECT pg_advisory_xact_lock_shared($1, $2)`, pg.LockDefinition, lock)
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
	read := func(selection string, ids []uuid.UUID, found func(raw [][]byte)) {
		if len(ids) == 0 {
			return
		}
		b.tx.Batch.Queue(`SELECT `+selection+` FROM `+n.Table+` WHERE id = ANY($1)`, pg.IDs(ids)).Query(func(rows pgx.Rows) error {
			for rows.Next() {
				found(rows.RawValues())
			}
			return rows.Err()
		})
	}
	read(n.Whole.SQL+", ctid", keysOf(n.changed), func(raw [][]byte) {
		row := n.Whole.Scan(raw)
		s := n.changed[row.ID()]
		s.Old, s.place = row, [6]byte(raw[len(raw)-1])
	})
	read(n.ForAccess.SQL, n.referenced, func(raw [][]byte) {
		row := n.ForAccess.Scan(raw)
		b.targets[target{n.ID, row.ID()}] = row
	})
	if len(n.chosen) > 0 { // An id is used once, or a new record would inherit a deleted one's history.
		changelog.FindUsed(b.tx.Batch, n.ID, keysOf(n.chosen), func(id uuid.UUID) { n.chosen[id].idUsed = true })
	}
}

func keysOf(saves map[uuid.UUID]*Save) []uuid.UUID {
	return slices.AppendSeq(make([]uuid.UUID, 0, len(saves)), maps.Keys(saves))
}
