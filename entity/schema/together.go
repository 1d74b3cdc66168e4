package schema

import (
	"context"
	"crypto/sha256"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/entity/save"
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
	return (m.Old.ColumnByID(f.ID) != nil || m.isRestored(f)) && !slices.Contains(m.shadowed, f)
}

func (m *migration) isRestored(f *field.Field) bool { return m.old.Restorable(m.New.ID, f.ID) != nil }

func (m *migration) isIndexableAlready(index model.Index) bool {
	return !slices.ContainsFunc(index.Fields, func(f *field.Field) bool { return !m.isStoredAlready(f) })
}

// findDuplicates notes the records that share what is to be unique. A preview has no shadows to
// ask, and finds the duplicates among new values with a tally.
func (m *migration) findDuplicates(ctx context.Context, db pg.Querier, how pass) error {
	for _, index := range m.New.Indexes {
		stored, known := m.isIndexableAlready(index), slices.ContainsFunc(m.Old.Indexes, func(old model.Index) bool { return old.Name == index.Name })
		if !index.Unique || stored && known || !stored && how != withShadows {
			continue
		}
		columns := model.List(index.Fields, func(f *field.Field) string { return f.SQL("r") })
		if how == withShadows {
			columns = m.inShadows(columns, index.Fields)
		}
		err := m.noteAll(ctx, db, look{}, storedIn(index.Fields[0]), save.Duplicate(m.New.Own(), index.Fields...), `
			SELECT id, number FROM (
				SELECT id, number, count(*) OVER (PARTITION BY `+columns+`) AS sharing FROM `+m.New.Table+` r
				WHERE archived_at IS NULL AND ROW(`+columns+`) IS NOT NULL) counted
			WHERE sharing > 1`)
		if err != nil {
			return err
		}
	}
	return nil
}

type digest = [sha256.Size / 2]byte

// tally counts the converted values of a unique index.
type tally struct {
	index   model.Index
	records []offender
	digests []digest
	counts  map[digest]int
}

func (m *migration) newTallies() (tallies []*tally) {
	for _, index := range m.New.Indexes {
		unread := slices.ContainsFunc(index.Fields, func(f *field.Field) bool { return m.isRestored(storedIn(f)) })
		if index.Unique && !m.isIndexableAlready(index) && !unread {
			tallies = append(tallies, &tally{index: index, counts: map[digest]int{}})
		}
	}
	return tallies
}

func (t *tally) add(row model.Row) {
	var text []byte
	for _, f := range t.index.Fields {
		v := f.Of(row)
		if v.IsNull() || row.Archived() {
			return
		}
		text = append(v.AppendJSON(text, 0), ',')
	}
	sum := sha256.Sum256(text)
	t.records, t.digests = append(t.records, offender{row.ID(), row[model.SlotNumber].Int()}), append(t.digests, digest(sum[:]))
	t.counts[digest(sum[:])]++
}

func (m *migration) noteTallies() {
	for _, t := range m.tallies {
		problem := save.Duplicate(m.New.Own(), t.index.Fields...)
		for i, record := range t.records {
			if t.counts[t.digests[i]] > 1 {
				m.note(record.row(), storedIn(t.index.Fields[0]), problem, true)
			}
		}
	}
}

// previewColumns finds from the present columns what checkConstraints would from the future ones:
// text that is to be the id of a user or a role and is none, and gaps in a restored field.
func (m *migration) previewColumns(ctx context.Context, db pg.Querier) (err error) {
	for _, f := range m.New.AllFields() {
		switch old, column := m.Old.ColumnByID(f.ID), f.SQL("t"); {
		case f.Required && f.Column != "" && m.isRestored(f):
			err = m.noteAll(ctx, db, look{}, f, f.Missing(), m.recordsWhere(f, column+" IS NULL"))
		case f.Points() && f.Kind == value.Text && old != nil && old.Kind == value.Text && old.Type != f.Type:
			err = m.noteAll(ctx, db, look{}, f, f.Dangling(), m.recordsWhere(f, column+" <> '' AND "+m.dangles(f, column+` COLLATE "C"`)))
		}
		if err != nil {
			return err
		}
	}
	if m.hasNewParent() && m.isStoredAlready(m.New.Parent) {
		return m.findUnrooted(ctx, db, look{}, m.New.Parent.SQL("t"))
	}
	return nil
}

func (m *migration) hasNewParent() bool {
	return m.New.Parent != nil && (m.Old.Parent == nil || m.Old.Parent.ID != m.New.Parent.ID || slices.Contains(m.shadowed, m.New.Parent))
}

// findCycles notes the records that keep a new parent field from making a tree. A cycle that the
// first look did not find leads through a record that was saved since.
func (m *migration) findCycles(ctx context.Context, db pg.Querier, l look) error {
	if !m.hasNewParent() {
		return nil
	}
	table, parent := m.New.Table, m.future(m.New.Parent)
	if l.ids == nil {
		return m.findUnrooted(ctx, db, l, parent)
	}
	return m.noteAll(ctx, db, l, m.New.Parent, save.ErrCycle.New(), `
		WITH RECURSIVE above (id, number, ancestor) AS (
			SELECT t.id, t.number, `+parent+` FROM `+table+` t WHERE t.id = ANY($1::uuid[])
			UNION SELECT above.id, above.number, (SELECT `+parent+` FROM `+table+` t WHERE t.id = above.ancestor) FROM above)
		SELECT id, number FROM above WHERE ancestor = id`, pg.IDs(l.ids))
}

// findUnrooted notes the records that no root leads down to.
func (m *migration) findUnrooted(ctx context.Context, db pg.Querier, l look, parent string) error {
	table := m.New.Table
	return m.noteAll(ctx, db, l, m.New.Parent, save.ErrCycle.New(), `
		WITH RECURSIVE rooted (id) AS (
			SELECT id FROM `+table+` t WHERE `+parent+` IS NULL
			UNION ALL SELECT t.id FROM `+table+` t JOIN rooted ON `+parent+` = rooted.id)
		SELECT id, number FROM `+table+` r WHERE NOT EXISTS (SELECT FROM rooted WHERE rooted.id = r.id)`)
}

// counter is one year of a number series.
type counter struct {
	name string
	year int
}

// findLastNumbers notes the highest numbers that records have already in a field with a new series.
func (m *migration) findLastNumbers(ctx context.Context, db pg.Querier, l look) error {
	return flush(ctx, db)(func(batch *pgx.Batch) {
		for _, f := range m.New.Fields {
			if old := m.Old.ColumnByID(f.ID); f.Series == nil || old == nil || same(old.Series, f.Series) {
				continue
			}
			v, year := m.future(f), "NULLIF("+pg.Literal(value.OfText(f.Numbering.YearPattern))+", '')"
			number := pg.Literal(value.OfText(f.Numbering.NumberPattern))
			among, args := l.among("t.id")
			l.plan(batch)
			batch.Queue(`
				SELECT COALESCE(substring(`+v+` FROM `+year+`)::integer, 0), max(substring(`+v+` FROM `+number+`)::bigint)
				FROM `+m.New.Table+` t WHERE `+among+` AND `+v+` ~ `+number+` GROUP BY 1`, args...).Query(func(rows pgx.Rows) error {
				c, last := counter{name: save.CounterName(m.New, f)}, int64(0)
				_, err := pgx.ForEachRow(rows, []any{&c.year, &last}, func() error { m.lastNumbers[c] = max(m.lastNumbers[c], last); return nil })
				return err
			})
		}
	})
}

// continueSeries lets each new series go on after those numbers.
func (m *migration) continueSeries(batch *pgx.Batch) {
	for c, last := range m.lastNumbers {
		batch.Queue(`
			INSERT INTO purlin.series AS s (field, year, last) VALUES ($1, $2, $3)
			ON CONFLICT (field, year) DO UPDATE SET last = greatest(s.last, excluded.last)`, c.name, c.year, last)
	}
}
