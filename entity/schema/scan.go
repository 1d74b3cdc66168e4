package schema

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/google/uuid"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/entity/query"
	"github.com/purlin/purlin/internal/assignment"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// A scan takes so many records at once, or fewer if they are large.
const (
	scanRecords = 1000
	scanBytes   = 16 << 20
)

// pass says what a scan does beside checking the values.
type pass uint8

const (
	// withConditions also tests the rules and conditions, and writes nothing.
	withConditions pass = iota
	// withShadows fills the shadow columns.
	withShadows
)

func (m *migration) needsScan() bool { return len(m.checked)+len(m.shadowed) > 0 }

func (m *migration) preview(ctx context.Context, db pg.Querier) error {
	if m.tallies = m.newTallies(); m.needsScan() || m.conditionsChange || m.tallies != nil {
		if err := m.scan(ctx, db, nil, withConditions); err != nil {
			return err
		}
	}
	m.noteTallies()
	if err := m.findDuplicates(ctx, db, withConditions); err != nil {
		return err
	}
	return m.previewColumns(ctx, db)
}

// scan takes the records with these ids, or with nil all of them, through the change.
func (m *migration) scan(ctx context.Context, db pg.Querier, ids []uuid.UUID, how pass) error {
	number, among, args := "r.number", "", []any{nil}
	if ids != nil {
		// As a sum, the number cannot lead the planner into a walk of the whole table in its order.
		number, among, args = "r.number + 0", " AND r.id = ANY($2)", append(args, pg.IDs(ids))
	}
	sql := "SELECT " + m.Old.Whole.SQL + " FROM " + m.Old.Table + " r WHERE " + number + " > $1" + among + " ORDER BY " + number
	for after := int64(0); ; {
		var page []model.Row
		args[0] = after
		rows, _ := db.Query(ctx, sql+" LIMIT "+strconv.Itoa(scanRecords), args...)
		for room := scanBytes; room > 0 && rows.Next(); {
			row, size, _ := m.Old.Whole.Scan(rows.RawValues())
			page, room = append(page, row), room-size
		}
		if rows.Close(); rows.Err() != nil || len(page) == 0 {
			return rows.Err()
		}
		after = page[len(page)-1][model.SlotNumber].Int()
		converted, err := m.check(ctx, db, page, how)
		for _, t := range m.tallies {
			for _, row := range converted {
				t.add(row)
			}
		}
		if err == nil && how == withShadows && m.refusal() == nil {
			err = m.fillShadows(ctx, db, converted)
		}
		if err != nil {
			return err
		}
	}
}

// check runs the same logic as a save would, and returns the records as they will be.
func (m *migration) check(ctx context.Context, db pg.Querier, page []model.Row, how pass) (converted []model.Row, _ error) {
	linked := &query.Linked{Stored: m.stored}
	err := query.Settle(linked, page, flush(ctx, db), func(old model.Row) func() {
		var notes []func()
		var lossy []int
		reporter := func(blocking bool) model.Report {
			return func(path model.Path, problem *fault.Error) {
				f := cmp.Or(path.Cell, path.Field)
				if !blocking || slices.ContainsFunc(m.checked, func(c *field.Field) bool { return c == f || c.Owner == f && c.Unique }) {
					notes = append(notes, func() { m.note(old, f, problem, blocking) })
				}
			}
		}
		row := m.convert(m.Old.Shape, m.New.Shape, old, func(path model.Path, problem *fault.Error) {
			lossy = append(lossy, path.Field.Slot)
			reporter(true)(path, problem)
		})
		for _, f := range m.New.Responsibilities { // One that has run out may not be swept yet.
			row[f.Slot] = assignment.Of(row[f.Slot]).Open(m.call.Now).Value()
		}
		edit := &model.Edit{Definition: m.New, Call: m.call, New: row, Follow: linked.Follow, Skip: lossy, Report: reporter(true)}
		edit.Compute(true)
		edit.CheckValues()
		for _, f := range m.checked {
			if f.Type == entitywire.Reference {
				m.checkTargets(edit, f)
			} else if f.Series != nil && f.Required && row[f.Slot].IsNull() {
				edit.Report(model.Path{Field: f}, f.Missing())
			}
		}
		if edit.Report = reporter(false); how == withConditions && m.conditionsChange && !row.Archived() {
			edit.CheckConditions()
		}
		return func() {
			for _, note := range notes {
				note()
			}
			converted = append(converted, row)
		}
	})
	return converted, err
}

// checkTargets reports a reference, of the record or of any of its rows, that points to nothing.
func (m *migration) checkTargets(edit *model.Edit, f *field.Field) {
	for _, row := range rowsOf(edit.New, f.Owner) {
		if !row[f.Slot].IsNull() && edit.Follow(m.New.Target(f), row[f.Slot]) == nil {
			edit.Report(model.Path{Field: f}, f.Dangling())
		}
	}
}

// rowsOf returns the rows of a record's table, or with nil the record itself.
func rowsOf(record model.Row, table *field.Field) [][]value.Value {
	if table == nil {
		return [][]value.Value{record}
	}
	return record[table.Slot].Rows()
}

// fillShadows writes the new values. A record that is saved meanwhile is looked at again later.
func (m *migration) fillShadows(ctx context.Context, db pg.Querier, records []model.Row) error {
	for _, table := range append([]*field.Field{nil}, m.New.Fields...) {
		columns := slices.DeleteFunc(slices.Clone(m.shadowed), func(f *field.Field) bool { return f.Owner != table })
		if len(columns) == 0 {
			continue
		}
		var owners pg.Array
		var rows [][]value.Value
		for _, record := range records {
			own := rowsOf(record, table)
			for range own {
				owners.AddID(record.ID())
			}
			rows = append(rows, own...)
		}
		shape, args, owner := m.New.ShapeOf(columns[0]), pg.Args{&owners}, "r.id"
		if table != nil {
			owner = "r.owner_id"
		}
		values := model.Unnest(&args, append([]*field.Field{shape.Columns[field.SlotID]}, columns...), rows)
		settings := model.List(columns, func(f *field.Field) string { return shadowPrefix + f.Column + " = new." + f.Column })
		sql := "UPDATE " + shape.Table + " r SET " + settings + " FROM (SELECT unnest($1::uuid[]) AS owner, " + values + ") new WHERE r.id = new.id AND " + owner + " = new.owner"
		_, err := db.Exec(ctx, sql, args...)
		for pg.Failure(err).Code == pg.Deadlock {
			_, err = db.Exec(ctx, sql, args...)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
