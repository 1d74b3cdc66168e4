package save

import (
	"fmt"
	"slices"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/entity/model"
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
		saves = saves[n:]
	}
}

// unnest binds one column of the saves' new rows as an array.
func unnest(args *pg.Args, f *field.Field, saves []*Save) string {
	column := pg.NewArray(len(saves))
	for _, s := range saves {
		column.Add(s.New[f.Slot])
	}
	return args.Unnest(column, f.Kind) + " AS " + f.Column
}

func columnName(f *field.Field) string { return f.Column }

func queueInsert(batch *pgx.Batch, d *model.Definition, saves []*Save) {
	var args pg.Args
	columns := slices.Delete(slices.Clone(d.Columns), model.SlotNumber, model.SlotNumber+1)
	values := model.List(columns, func(f *field.Field) string { return unnest(&args, f, saves) })
	batch.Queue(`INSERT INTO `+d.Table+` (`+model.List(columns, columnName)+`) SELECT `+values+` RETURNING id, number`, args...).
		Query(func(rows pgx.Rows) error {
			for i := 0; rows.Next(); i++ {
				raw := rows.RawValues()
				if uuid.UUID(raw[0]) != saves[i].ID {
					return fmt.Errorf("the rows of %s came back out of order", d.Table)
				}
				saves[i].New[model.SlotNumber] = value.Decode(value.Integer, string(raw[1]))
			}
			return rows.Err()
		})
}

// queueUpdate finds the rows by their places, which hold while they are locked. A join on ids
// could be planned as a walk of the whole table.
func queueUpdate(batch *pgx.Batch, d *model.Definition, saves []*Save) {
	columns := slices.DeleteFunc(slices.Clone(d.Columns), func(f *field.Field) bool {
		always := f.Slot == model.SlotUpdatedAt || f.Slot == model.SlotUpdatedBy // Fewer shapes of statement to prepare.
		return !always && !slices.ContainsFunc(saves, func(s *Save) bool { return s.changes(f) })
	})
	places := pg.NewArray(len(saves))
	for _, s := range saves {
		places.AddBytes(s.place[:])
	}
	args := pg.Args{places}
	values := model.List(columns, func(f *field.Field) string { return unnest(&args, f, saves) })
	settings := model.List(columns, func(f *field.Field) string { return f.Column + " = new." + f.Column })
	batch.Queue(`UPDATE `+d.Table+` r SET `+settings+` FROM (SELECT unnest($1::tid[]) AS place, `+values+`) new WHERE r.ctid = new.place`, args...).
		Exec(func(done pgconn.CommandTag) error {
			if int(done.RowsAffected()) != len(saves) {
				return fmt.Errorf("%d locked rows of %s were to change, and %d did", len(saves), d.Table, done.RowsAffected())
			}
			return nil
		})
}

func queueDelete(batch *pgx.Batch, d *model.Definition, saves []*Save) {
	ids := make([]uuid.UUID, len(saves))
	for i, s := range saves {
		ids[i] = s.ID
	}
	batch.Queue(`DELETE FROM `+d.Table+` WHERE id = ANY($1)`, ids)
}
