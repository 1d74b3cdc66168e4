package schema

import (
	"bytes"
	"slices"

	"encoding/json/v2"

	"github.com/google/uuid"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// maxOffenders is how many records a finding names.
const maxOffenders = 20

// migration is what a change does to one definition's stored records.
type migration struct {
	*Plan
	model.Change
	// checked holds the fields whose stored values must be checked, and shadowed the columns that
	// get new values. blank holds the new columns that start as empty shadows, to be indexed ahead.
	checked, shadowed, blank []*field.Field
	// conditionsChange is set if a rule or a condition is new or different.
	conditionsChange bool
	// seen is the place in the change log up to which every record has been looked at.
	seen     int64
	findings []entitywire.Finding
	// counted holds the record that each finding counted last.
	counted map[int]uuid.UUID
	// tallies is set in a preview, and lastNumbers filled while the change is prepared.
	tallies     []*tally
	lastNumbers map[counter]int64
}

func same(a, b any) bool {
	x, _ := json.Marshal(a) // They are parts of declarations, which were read from JSON.
	y, _ := json.Marshal(b)
	return bytes.Equal(x, y)
}

// limits returns the part of a declaration that a scan holds stored values against.
func limits(f *field.Field) entitywire.Field {
	declared := model.Limits(f.Field, f.TargetID)
	declared.Required, declared.Unique = f.Required, f.Unique && f.Owner != nil
	return declared
}

func newMigration(p *Plan, change model.Change) *migration {
	m := &migration{Plan: p, Change: change, counted: map[int]uuid.UUID{}, lastNumbers: map[counter]int64{}}
	m.conditionsChange = !same(m.Was.Rules, m.New.Declared.Rules) || !same(m.Was.Statements, m.New.Declared.Statements)
	for _, f := range m.New.AllFields() {
		old := m.Old.ColumnByID(f.ID)
		switch {
		case !m.isScanned(f):
			continue
		case old == nil:
			old = field.System("", "", value.Null, false)
			if f.Required && f.Initial.IsNull() {
				m.checked = append(m.checked, f)
			} else if f.Required && f.Type == entitywire.Markdown {
				m.shadow(f.Parts[0])
			}
		case !same(limits(old), limits(f)):
			m.checked = append(m.checked, f)
			if old.SQLType() != f.SQLType() || old.Semantic != f.Semantic || f.Kind == value.JSON && (old.Type != f.Type || old.Places != f.Places) ||
				old.HoldsFreeText() && !f.HoldsFreeText() {
				m.shadow(f)
			}
			if f.Type == entitywire.Markdown && old.Type != f.Type {
				m.shadow(f.Parts[0])
			}
		}
		m.conditionsChange = m.conditionsChange || f.Eligible != old.Eligible || f.RequiredWhen != old.RequiredWhen
	}
	m.planRecomputing()
	return m
}

// isScanned is false for a field whose values are as they were when it was removed, or whose table is new.
func (m *migration) isScanned(f *field.Field) bool {
	return !m.isRestored(f) && (f.Owner == nil || m.Old.ColumnByID(f.Owner.ID) != nil)
}

func (m *migration) shadow(columns ...*field.Field) {
	for _, column := range columns {
		if column.Column != "" && !slices.Contains(m.shadowed, column) {
			m.shadowed = append(m.shadowed, column)
		}
	}
}

// planRecomputing has all computed fields computed anew, as one may feed another, if the expression
// of one or the type of a value changes.
func (m *migration) planRecomputing() {
	computed := slices.DeleteFunc(m.New.AllFields(), func(f *field.Field) bool { return f.Computed == "" || !m.isScanned(f) })
	if len(m.shadowed) == 0 && same(m.Was.Statements, m.New.Declared.Statements) &&
		!slices.ContainsFunc(computed, func(f *field.Field) bool { return f.Computed != m.WasComputed(f) }) {
		return
	}
	for _, f := range computed {
		m.checked = append(m.checked, f)
		m.shadow(append([]*field.Field{f, m.New.ShapeOf(f).Owned()}, f.Parts...)...)
	}
}

// convert turns a record, or one of its rows, from how it is stored into how it will be.
func (m *migration) convert(from, to *field.Shape, old model.Row, report model.Report) model.Row {
	row := make(model.Row, len(to.Columns))
	copy(row[:to.Owned().Slot+1], old) // The host's own columns.
	for _, f := range to.Fields {
		i := slices.IndexFunc(from.Fields, func(was *field.Field) bool { return was.ID == f.ID })
		if i < 0 {
			if f.Required {
				row[f.Slot] = f.Initial
				to.SetOwned(row, f, f.Computed != "")
			}
			continue
		}
		was := from.Fields[i]
		switch v := old[was.Slot]; {
		case f.Rows != nil:
			rows := v.Rows()
			for place, cells := range rows {
				rows[place] = m.convert(was.Rows, f.Rows, cells, func(p model.Path, problem *fault.Error) {
					report(model.Path{Field: f, Row: place, Cell: p.Field}, problem)
				})
			}
			row[f.Slot] = value.OfRows(rows)
		case was.Type == f.Type && !slices.Contains(m.shadowed, f):
			row[f.Slot] = v
		default:
			var problem *fault.Error
			if row[f.Slot], problem = f.Convert(was, v); problem != nil {
				report(model.Path{Field: f}, problem)
			}
		}
	}
	return row
}

// stored implements query.Linked.Stored: other definitions, too, are read as they are and then converted.
func (p *Plan) stored(d *model.Definition) (*model.Definition, func(model.Row) model.Row) {
	old := p.old.ByID(d.ID)
	m := &migration{}
	if i := slices.IndexFunc(p.migrations, func(m *migration) bool { return m.New == d }); i >= 0 {
		m = p.migrations[i]
	}
	return old, func(row model.Row) model.Row {
		return m.convert(old.Shape, d.Shape, row, func(model.Path, *fault.Error) {})
	}
}

// note counts a record under the finding for one of its problems.
func (m *migration) note(row model.Row, f *field.Field, problem *fault.Error, blocking bool) {
	finding := entitywire.Finding{Definition: m.New.Key, Code: problem.Problems[0].Code, Message: problem.Problems[0].Message, Blocking: blocking}
	if f != nil {
		finding.Field = f.Path()
	}
	switch finding.Code { // Their own messages would show a value to someone who may not view the record.
	case field.ErrOption.Name:
		finding.Message = f.Label() + " has a value that is not among its options."
	case field.ErrSchema.Name:
		finding.Message = f.Label() + " has a value that does not fit its schema."
	}
	i := slices.IndexFunc(m.findings, func(other entitywire.Finding) bool { return other.Field == finding.Field && other.Code == finding.Code })
	if i < 0 {
		i, m.findings = len(m.findings), append(m.findings, finding)
	}
	if m.counted[i] == row.ID() { // Another of its rows has the same problem.
		return
	}
	m.counted[i] = row.ID()
	if m.findings[i].Count++; m.findings[i].Count <= maxOffenders {
		m.findings[i].Records = append(m.findings[i].Records, entitywire.Offender{ID: row.ID(), Number: m.Old.Number(row)})
	}
}
