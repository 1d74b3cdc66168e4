package schema

import (
	"context"
	"slices"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/entity/save"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/value"
)

// Some things are wrong only with several records together, and no scan of one at a time finds them.

// isStoredAlready reports whether a field's column holds now what it will after the switch.
func (m *migration) isStoredAlready(f *field.Field) bool {
	f = storedIn(f)
	if f.Type == "" {
		return f.Slot < model.SlotRank
	}
	return m.Old.ColumnByID(f.ID) != nil && !slices.Contains(m.shadowed, f)
}

// isComparableAlready reports whether values that are equal in a field's column now will be so after the switch.
func (m *migration) isComparableAlready(f *field.Field) bool {
	return m.isStoredAlready(f) || f.Source == nil && f.Computed == "" && m.Old.ColumnByID(f.ID) != nil
}

func (m *migration) hasNewParent() bool {
	return m.New.Parent != nil && (m.Old.Parent == nil || m.Old.Parent.ID != m.New.Parent.ID)
}

// checkTogether finds duplicates of what is to be unique, and cycles in what is to be a tree.
func (m *migration) checkTogether(ctx context.Context, db pg.Querier, how pass) error {
	for _, index := range m.New.Indexes {
		columns := model.List(index.Fields, func(f *field.Field) string { return f.SQL("r") })
		stored := !slices.ContainsFunc(index.Fields, func(f *field.Field) bool { return !m.isStoredAlready(f) })
		if !index.Unique || stored && slices.ContainsFunc(m.Old.Indexes, func(old model.Index) bool { return old.Name == index.Name }) {
			continue
		}
		switch {
		case how == withShadows:
			columns = m.inShadows(columns, index.Fields)
		case slices.ContainsFunc(index.Fields, func(f *field.Field) bool { return !m.isComparableAlready(f) }):
			continue
		case !stored: // An empty text becomes no value.
			columns = model.List(index.Fields, func(f *field.Field) string {
				if m.isStoredAlready(f) {
					return f.SQL("r")
				}
				return "NULLIF(r." + f.Column + "::text, '')"
			})
		}
		err := m.noteAll(ctx, db, storedIn(index.Fields[0]), save.Duplicate(m.New.Own(), index.Fields...), `
			SELECT id, number FROM (
				SELECT id, number, count(*) OVER (PARTITION BY `+columns+`) AS sharing FROM `+m.New.Table+` r
				WHERE archived_at IS NULL AND ROW(`+columns+`) IS NOT NULL) counted
			WHERE sharing > 1 ORDER BY number`)
		if err != nil {
			return err
		}
	}
	if err := m.findUnknownPrincipals(ctx, db); err != nil {
		return err
	}
	if m.hasNewParent() && m.isStoredAlready(m.New.Parent) {
		return m.findCycles(ctx, db)
	}
	return nil
}

// findUnknownPrincipals notes the records whose text is to be the id of a user or a role, and is none.
func (m *migration) findUnknownPrincipals(ctx context.Context, db pg.Querier) error {
	for _, f := range m.checked {
		old := m.Old.ColumnByID(f.ID)
		if !f.Points() || f.Kind != value.Text || old == nil || old.Kind != value.Text || old.Type == f.Type {
			continue
		}
		from, column := m.New.Table+" r", f.SQL("r")
		if f.Owner != nil {
			from, column = from+" JOIN "+f.Owner.Rows.Table+" t ON t.owner_id = r.id", f.SQL("t")
		}
		err := m.noteAll(ctx, db, f, f.Dangling(), `
			SELECT r.id, r.number FROM `+from+`
			WHERE `+column+` <> '' AND NOT EXISTS (SELECT FROM `+pointedTable(m.New, f)+` p WHERE p.id = `+column+` COLLATE "C") ORDER BY r.number`)
		if err != nil {
			return err
		}
	}
	return nil
}

// findCycles notes the records that no root leads down to.
func (m *migration) findCycles(ctx context.Context, db pg.Querier) error {
	table, parent := m.New.Table, m.New.Parent.Column
	return m.noteAll(ctx, db, m.New.Parent, save.ErrCycle.New(), `
		WITH RECURSIVE rooted (id) AS (
			SELECT id FROM `+table+` WHERE `+parent+` IS NULL
			UNION ALL SELECT r.id FROM `+table+` r JOIN rooted ON r.`+parent+` = rooted.id)
		SELECT id, number FROM `+table+` r WHERE NOT EXISTS (SELECT FROM rooted WHERE rooted.id = r.id) ORDER BY number`)
}

func (m *migration) noteAll(ctx context.Context, db pg.Querier, f *field.Field, problem *fault.Error, sql string) error {
	return flush(ctx, db)(func(batch *pgx.Batch) {
		batch.Queue(pg.PlanFreely, "0")
		batch.Queue(sql).Query(func(rows pgx.Rows) error {
			var id uuid.UUID
			var number int64
			_, err := pgx.ForEachRow(rows, []any{&id, &number}, func() error {
				m.note(model.Row{model.SlotID: value.OfID(id), model.SlotNumber: value.OfInt(number)}, f, problem, true)
				return nil
			})
			return err
		})
	})
}

// afterSwitch does what needs the final columns and no saves: it looks for cycles once more, and
// lets each new series go on after the numbers that records have already.
func (m *migration) afterSwitch(ctx context.Context, db pg.Querier) error {
	if m.hasNewParent() {
		if err := m.findCycles(ctx, db); err != nil {
			return err
		}
	}
	for _, f := range m.New.Fields {
		if old := m.Old.ColumnByID(f.ID); f.Series == nil || old == nil || same(old.Series, f.Series) {
			continue
		}
		_, err := db.Exec(ctx, `
			INSERT INTO purlin.series AS s (field, year, last)
			SELECT $1, COALESCE(substring(`+f.Column+` FROM NULLIF($3, ''))::integer, 0), max(substring(`+f.Column+` FROM $2)::bigint)
			FROM `+m.New.Table+` WHERE `+f.Column+` ~ $2 GROUP BY 2
			ON CONFLICT (field, year) DO UPDATE SET last = greatest(s.last, excluded.last)`,
			save.CounterName(m.New, f), f.Numbering.NumberPattern, f.Numbering.YearPattern)
		if err != nil {
			return err
		}
	}
	return nil
}
