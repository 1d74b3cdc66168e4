package save

import (
	"slices"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/assignment"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/value"
)

// statements holds the writer of each kind of statement, by statementOf.
var statements = [...]func(*pgx.Batch, *model.Definition, []*Save){queueInsert, queueUpdate, queueDelete}

func statementOf(s *Save) int {
	switch {
	case s.Old == nil:
		return 0
	case s.New != nil:
		return 1
	default:
		return 2
	}
}

// queueWrites writes the saves in order, with one statement for each run of like ones.
func queueWrites(batch *pgx.Batch, saves []*Save) {
	for len(saves) > 0 {
		first, n := saves[0], 1
		for n < len(saves) && saves[n].View.Definition == first.View.Definition && statementOf(saves[n]) == statementOf(first) {
			n++
		}
		statements[statementOf(first)](batch, first.View.Definition, saves[:n])
		for _, f := range first.View.Fields {
			if f.Rows != nil && first.New != nil { // A delete cascades.
				queueRows(batch, f, saves[:n])
			}
		}
		saves = saves[n:]
	}
}

func newRows(saves []*Save) [][]value.Value {
	rows := make([][]value.Value, len(saves))
	for i, s := range saves {
		rows[i] = s.New
	}
	return rows
}

func queueInsert(batch *pgx.Batch, d *model.Definition, saves []*Save) {
	var args pg.Args
	columns := slices.DeleteFunc(d.Stored(), func(f *field.Field) bool {
		return f.Slot == model.SlotNumber || f.Slot == model.SlotRank && !d.InModule()
	})
	values := model.Unnest(&args, columns, newRows(saves))
	byID := make(map[uuid.UUID]*Save, len(saves))
	for _, s := range saves {
		byID[s.ID] = s
	}
	batch.Queue(`INSERT INTO `+d.Table+` (`+model.List(columns, model.ColumnName)+`) SELECT `+values+` RETURNING id, number`, args...).
		Query(func(rows pgx.Rows) error {
			for rows.Next() {
				raw := rows.RawValues()
				byID[uuid.UUID(raw[0])].New[model.SlotNumber] = value.Decode(value.Integer, string(raw[1]))
			}
			return rows.Err()
		})
	var staged []assignment.Change
	for _, s := range saves {
		s.eachStaged(func(_ *field.Field, change assignment.Change) { staged = append(staged, change) })
	}
	assignment.Queue(batch, d.Table, staged...)
}

// queueUpdate finds the rows by their places, which hold while they are locked. A join on ids could
// be planned as a walk of the whole table. Should one have moved, the division fails the transaction.
func queueUpdate(batch *pgx.Batch, d *model.Definition, saves []*Save) {
	columns := slices.DeleteFunc(d.Stored(), func(f *field.Field) bool {
		always := f.Slot == model.SlotUpdatedAt || f.Slot == model.SlotUpdatedBy // Fewer shapes of statement to prepare.
		return !always && !slices.ContainsFunc(saves, func(s *Save) bool { return s.changes(f) })
	})
	places := pg.NewArray(len(saves))
	for _, s := range saves {
		places.AddBytes(s.place[:])
	}
	args := pg.Args{places, len(saves)}
	values := model.Unnest(&args, columns, newRows(saves))
	batch.Queue(`
		WITH changed AS (
			UPDATE `+d.Table+` r SET `+settings(columns, "new")+`
			FROM (SELECT unnest($1::tid[]) AS place, `+values+`) new WHERE r.ctid = new.place RETURNING 1)
		SELECT 1 / (count(*) = $2)::integer FROM changed`, args...)
}

func settings(columns []*field.Field, from string) string {
	return model.List(columns, func(f *field.Field) string { return f.Column + " = " + from + "." + f.Column })
}

func queueDelete(batch *pgx.Batch, d *model.Definition, saves []*Save) {
	ids := pg.NewArray(len(saves))
	for _, s := range saves {
		ids.AddID(s.ID)
	}
	batch.Queue(`DELETE FROM `+d.Table+` WHERE id = ANY($1)`, ids)
	assignment.QueueDelete(batch, d.ID, ids)
}

// queueRows writes only the rows of a table that came, went, changed or moved.
func queueRows(batch *pgx.Batch, table *field.Field, saves []*Save) {
	var goneOwners, gone, owners, places pg.Array
	var written [][]value.Value
	for _, s := range saves {
		if !s.changes(table) {
			continue
		}
		var old [][]value.Value
		if s.Old != nil {
			old = s.Old[table.Slot].Rows()
		}
		kept := map[value.Value]bool{}
		for i, row := range s.New[table.Slot].Rows() {
			if kept[row[field.SlotID]] = true; i >= len(old) || !slices.Equal(old[i], row) {
				owners.AddID(s.ID)
				places.Add(value.OfInt(int64(i)))
				written = append(written, row)
			}
		}
		for _, row := range old {
			if !kept[row[field.SlotID]] {
				goneOwners.AddID(s.ID)
				gone.Add(row[field.SlotID])
			}
		}
	}
	if gone.Len() > 0 {
		batch.Queue(`
			DELETE FROM `+table.Rows.Table+`
			WHERE owner_id = ANY($1) AND (owner_id, id) IN (SELECT unnest($1::uuid[]), unnest($2::uuid[])) IS TRUE`, &goneOwners, &gone)
	}
	if len(written) > 0 {
		columns, args := table.Rows.Stored(), pg.Args{&owners, &places}
		values := model.Unnest(&args, columns, written)
		batch.Queue(`
			INSERT INTO `+table.Rows.Table+` (owner_id, position, `+model.List(columns, model.ColumnName)+`)
			SELECT unnest($1::uuid[]), unnest($2::bigint[]), `+values+`
			ON CONFLICT (owner_id, id) DO UPDATE SET position = excluded.position, `+settings(columns[1:], "excluded"), args...)
	}
}
