package query

import (
	"strings"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/value"
)

// Linked gives declared logic the records that its references lead to. It fetches them for a
// whole batch at once, with one round trip for each step of the longest path.
type Linked struct {
	// Pending, if set, returns a record's state that is about to be saved, or nil.
	Pending func(d *model.Definition, id uuid.UUID) model.Row
	// Stored, if set, returns the definition by which d's table can be read now, or nil if it has
	// none, and what turns such a row into one of d.
	Stored func(d *model.Definition) (*model.Definition, func(model.Row) model.Row)
	// ForAccess fetches only what access conditions read.
	ForAccess bool

	rows   map[linkedID]model.Row
	wanted map[any]map[uuid.UUID]bool
	missed bool
}

// linkedID has a definition as its target, or a model.Counted.
type linkedID struct {
	target any
	id     uuid.UUID
}

// Follow implements model.Follow.
func (l *Linked) Follow(target any, v value.Value) []value.Value {
	if d, isRecord := target.(*model.Definition); isRecord && l.Pending != nil {
		if row := l.Pending(d, v.UUID()); row != nil {
			return row
		}
	}
	return l.FollowStored(target, v)
}

// FollowStored is Follow without what is pending.
func (l *Linked) FollowStored(target any, v value.Value) []value.Value {
	row, fetched := l.rows[linkedID{target, v.UUID()}]
	if !fetched {
		if l.wanted == nil {
			l.wanted = map[any]map[uuid.UUID]bool{}
		}
		if l.wanted[target] == nil {
			l.wanted[target] = map[uuid.UUID]bool{}
		}
		l.wanted[target][v.UUID()], l.missed = true, true
	}
	return row
}

// Put supplies a whole record that was read or made elsewhere.
func (l *Linked) Put(d *model.Definition, row model.Row) {
	if l.rows == nil {
		l.rows = map[linkedID]model.Row{}
	}
	l.rows[linkedID{d, row.ID()}] = row
}

// Settle calls try for each item, and again for those that needed a record which was not here.
// try must change nothing, and return the function that makes its result count.
func Settle[T any](l *Linked, items []T, send func(queue func(*pgx.Batch)) error, try func(T) (keep func())) error {
	for {
		var again []T
		for _, item := range items {
			l.missed = false
			if keep := try(item); l.missed {
				again = append(again, item)
			} else {
				keep()
			}
		}
		if items = again; len(items) == 0 {
			return nil
		}
		if err := send(l.queue); err != nil {
			return err
		}
	}
}

func (l *Linked) queue(batch *pgx.Batch) {
	if l.rows == nil {
		l.rows = map[linkedID]model.Row{}
	}
	for target, wanted := range l.wanted {
		ids := pg.NewArray(len(wanted))
		for id := range wanted {
			l.rows[linkedID{target, id}] = nil
			ids.AddID(id)
		}
		if counted, isCount := target.(model.Counted); isCount {
			l.queueCounts(batch, counted, ids)
			continue
		}
		d, _ := target.(*model.Definition)
		stored, convert := d, func(row model.Row) model.Row { return row }
		if l.Stored != nil {
			stored, convert = l.Stored(d)
		}
		if stored == nil {
			continue
		}
		selection := map[bool]*model.Selection{false: stored.Whole, true: stored.ForAccess}[l.ForAccess]
		sql := ByIDs(stored, selection.SQL)
		if l.Stored == nil && d.InheritsInTree() { // Or each level would take a round trip.
			sql = "WITH RECURSIVE above (id) AS (SELECT unnest($1::uuid[]) UNION SELECT (SELECT " + d.Parent.Column + " FROM " + d.Table +
				" WHERE id = above.id) FROM above) " + strings.Replace(sql, "$1", "ARRAY(SELECT id FROM above)", 1)
		}
		batch.Queue(sql, ids).Query(selection.Each(func(row model.Row, _ [][]byte) { l.rows[linkedID{d, row.ID()}] = convert(row) }))
	}
	l.wanted = nil
}

func (l *Linked) queueCounts(batch *pgx.Batch, counted model.Counted, ids *pg.Array) {
	args := pg.Args{ids}
	sql := "SELECT asked, " + counted.SQL(nil, counted.DefinitionID, "asked", &args) + " FROM unnest($1::uuid[]) asked"
	batch.Queue(sql, args...).Query(func(rows pgx.Rows) error {
		var id uuid.UUID
		var n int64
		_, err := pgx.ForEachRow(rows, []any{&id, &n}, func() error { l.rows[linkedID{counted, id}] = model.Row{value.OfInt(n)}; return nil })
		return err
	})
}

// ByIDs writes the query for the records whose ids are in the array $1.
func ByIDs(d *model.Definition, selectList string) string {
	return "SELECT " + selectList + " FROM " + d.Table + " r WHERE r.id = ANY($1)"
}
