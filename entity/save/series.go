package save

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/fault"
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

// drawNumbers runs when nothing can refuse the saves but PostgreSQL, and counts in their own
// transaction. So a number is used exactly when its save commits.
func (b *batch) drawNumbers(ctx context.Context, saves []*Save) error {
	draws := planDraws(saves)
	if len(draws) == 0 {
		return nil
	}
	inOrder := slices.SortedFunc(maps.Keys(draws), func(a, b counter) int { return cmp.Or(cmp.Compare(a.field, b.field), a.period-b.period) })
	for _, c := range inOrder {
		d := draws[c]
		b.tx.Batch.Queue(`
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
	if err := b.tx.Flush(ctx); err != nil {
		return err
	}
	var problems fault.List
	for _, d := range draws {
		for _, s := range d.saves { // A computed field may hold the number.
			edit := &model.Edit{Definition: s.View.Definition, Call: s.Call, Old: s.Old, New: s.New}
			edit.Report = func(path model.Path, problem *fault.Error) { problems.Add(problem.At(s.View.Name(path))) }
			edit.Compute(true)
			edit.CheckValues()
		}
	}
	return problems.Err()
}

func planDraws(saves []*Save) (draws map[counter]*draw) {
	of := func(s *Save, f *field.Field, period int) *draw {
		c := counter{CounterName(s.View.Definition, f), period}
		if draws == nil {
			draws = map[counter]*draw{}
		}
		if draws[c] == nil {
			draws[c] = &draw{field: f, floor: max(f.Series.Start, 1) - 1}
		}
		return draws[c]
	}
	for _, s := range saves {
		for _, f := range s.View.Fields {
			series := f.Numbering
			if series == nil || !s.Kind.SetsValues() {
				continue
			}
			if v := s.New[f.Slot]; v.IsNull() && (series.When == nil || series.When.Holds(s.View.Env(s.Call, s.New, nil))) {
				d := of(s, f, series.Period(yearOf(s)))
				d.saves = append(d.saves, s)
			} else if number, period, follows := series.Read(v.Text()); follows && s.changes(f) { // The series goes on after it.
				d := of(s, f, period)
				d.floor = max(d.floor, number)
			}
		}
	}
	return draws
}

// keepGapless refuses a number that a hook set or changed. Only an import brings its own.
func (s *Save) keepGapless(e *model.Edit) {
	for _, f := range e.Fields {
		if f.Series == nil || !f.Series.Gapless || !s.edited || s.Past != nil {
			continue
		}
		if v := e.New[f.Slot]; e.Old == nil && !v.IsNull() || e.Old != nil && v != e.Old[f.Slot] {
			e.Report(model.Path{Field: f}, field.ErrReadOnly.Msgf("%s is numbered without gaps, and cannot be set.", f.Label()))
		}
	}
}
