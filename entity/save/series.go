package save

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/value"
)

// counter is one row of purlin.series.
type counter struct {
	field  string
	period int
}

// draw is what a batch needs of one counter.
type draw struct {
	field *field.Field
	// saves need a number each. floor is what the counter must have reached before that.
	saves []*Save
	floor int64
}

// CounterName returns the name under which a field's series is counted.
func CounterName(d *model.Definition, f *field.Field) string { return d.ID + " " + f.ID }

func yearOf(s *Save) int {
	return s.New[model.SlotUpdatedAt].Time().In(s.View.Catalog.Settings.Zone).Year()
}

// errRefusedLate reports that a save was refused with its number drawn, which only a rollback gives back.
var errRefusedLate = errors.New("a save was refused for its number")

// isDue reports whether a save of this row draws a number for the field.
func (s *Save) isDue(f *field.Field, row model.Row) bool {
	series := f.Numbering
	return series != nil && row[f.Slot].IsNull() && (series.When == nil || series.When.Holds(s.View.Env(s.Call, row, nil)))
}

// awaited returns the slots that have their final values only after the draw: the numbers, and
// what is computed from them. The checks that read them wait until then.
func (s *Save) awaited(row model.Row) (slots []int) {
	for _, f := range s.View.Fields {
		if s.isDue(f, row) {
			slots = append(slots, f.Slot)
		}
	}
	for _, effect := range s.View.Effects {
		if effect.Computed && slices.ContainsFunc(slots, func(slot int) bool { return slices.Contains(effect.Value.Slots, slot) }) {
			slots = append(slots, effect.Field.Slot)
		}
	}
	return slots
}

// drawNumbers runs after the hooks, so that none runs while a counter is locked, and counts in the
// saves' own transaction. So a number is used exactly when its save commits.
func (b *batch) drawNumbers(ctx context.Context, saves []*Save) error {
	draws, numbered := planDraws(saves)
	if len(draws) == 0 {
		return nil
	}
	undoesItem := b.units[0].Mode == Each && b.units[0].oneByOne
	if undoesItem {
		b.tx.Batch.Queue(`SAVEPOINT numbers`)
	}
	for _, c := range slices.SortedFunc(maps.Keys(draws), func(a, b counter) int { return cmp.Or(cmp.Compare(a.field, b.field), a.period-b.period) }) {
		draws[c].queue(b.tx.Batch, c)
	}
	err := b.tx.Flush(ctx)
	if err == nil {
		err = b.logic(ctx, numbered, func(_ *Save, e *model.Edit) {
			e.Compute(true)
			e.CheckValues()
			e.CheckConditions()
		})
	}
	switch {
	case err != nil || !slices.ContainsFunc(numbered, func(s *Save) bool { return !s.writes() }):
		return err
	case undoesItem:
		b.tx.Batch.Queue(`ROLLBACK TO numbers`)
		return nil
	}
	return errRefusedLate
}

// queue advances the counter, and gives the saves their numbers.
func (d *draw) queue(batch *pgx.Batch, c counter) {
	if series := d.field.Series; !series.Yearly {
		d.floor = max(d.floor, series.Start-1)
	} else if series.Start > 1 && len(d.saves) > 0 && c.period == d.saves[0].Call.Now.In(d.saves[0].View.Catalog.Settings.Zone).Year() {
		// Start raises only one year's counter. A row of its own notes that it has.
		batch.Queue(`
			WITH first AS (INSERT INTO purlin.series (field, year, last) VALUES ($1 || ' from ' || $3::bigint, 0, $3) ON CONFLICT DO NOTHING RETURNING 1)
			INSERT INTO purlin.series AS s (field, year, last) SELECT $1, $2, $3 - 1 FROM first
			ON CONFLICT (field, year) DO UPDATE SET last = greatest(s.last, excluded.last)`, c.field, c.period, series.Start)
	}
	batch.Queue(`
		INSERT INTO purlin.series AS s (field, year, last) VALUES ($1, $2, $3::bigint + $4::bigint)
		ON CONFLICT (field, year) DO UPDATE SET last = greatest(s.last, $3) + $4 RETURNING last`,
		c.field, c.period, d.floor, len(d.saves),
	).QueryRow(func(row pgx.Row) error {
		var last int64
		err := row.Scan(&last)
		for i, s := range d.saves {
			s.New[d.field.Slot] = value.OfText(d.field.Numbering.Write(last-int64(len(d.saves)-1-i), yearOf(s)))
		}
		return err
	})
}

func planDraws(saves []*Save) (draws map[counter]*draw, numbered []*Save) {
	of := func(s *Save, f *field.Field, period int) *draw {
		c := counter{CounterName(s.View.Definition, f), period}
		if draws == nil {
			draws = map[counter]*draw{}
		}
		if draws[c] == nil {
			draws[c] = &draw{field: f}
		}
		return draws[c]
	}
	for _, s := range saves {
		for _, f := range s.View.Fields {
			series := f.Numbering
			if series == nil || !s.Kind.SetsValues() {
				continue
			}
			if s.isDue(f, s.New) {
				d := of(s, f, series.Period(yearOf(s)))
				d.saves, numbered = append(d.saves, s), append(numbered, s)
			} else if number, period, follows := series.Read(s.New[f.Slot].Text()); follows && s.changes(f) { // The series goes on after it.
				d := of(s, f, period)
				d.floor = max(d.floor, number)
			}
		}
	}
	return draws, slices.Compact(numbered)
}

// tryNumbers makes the checks that a dry run has left for its numbers. It shows none of those, since
// the save itself may get others.
func (b *batch) tryNumbers(ctx context.Context, s *Save) error {
	if !s.writes() || len(s.awaited(s.New)) == 0 {
		return nil
	}
	shown := slices.Clone(s.New)
	err := b.drawNumbers(ctx, []*Save{s})
	if s.New = shown; errors.Is(err, errRefusedLate) {
		return nil
	}
	return err
}

// keepGapless refuses a number that a hook set or changed. Only an import brings its own.
func (s *Save) keepGapless(e *model.Edit) {
	for _, f := range e.Fields {
		if !f.IsGapless() || !s.edited || s.Past != nil {
			continue
		}
		if v := e.New[f.Slot]; e.Old == nil && !v.IsNull() || e.Old != nil && v != e.Old[f.Slot] {
			e.Report(model.Path{Field: f}, field.ErrReadOnly.Msgf("%s is numbered without gaps, and cannot be set.", f.Label()))
		}
	}
}
