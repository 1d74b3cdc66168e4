package model

import (
	"fmt"
	"maps"
	"slices"

	"github.com/google/uuid"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/strictjson"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// Path is a field of a record or, with Cell set, of one of its rows.
type Path struct {
	Field *field.Field
	Row   int
	Cell  *field.Field
}

// Report takes a refusal of the value at a path.
type Report func(Path, *fault.Error)

// PathName writes a path by the view's keys, as in "lines[2].qty".
func (v *View) PathName(p Path) string {
	switch {
	case p.Field == nil:
		return ""
	case p.Cell == nil:
		return v.KeyOf(p.Field)
	default:
		return fmt.Sprintf("%s[%d].%s", v.KeyOf(p.Field), p.Row, v.KeyOf(p.Cell))
	}
}

// Given is what a request has for one field: a value, a table's rows, or why it is neither.
type Given struct {
	Field   *field.Field
	Value   value.Value
	Rows    []GivenRow
	Problem *fault.Error
}

// GivenRow is one row of a table in a request.
type GivenRow struct {
	ID value.Value
	// Named is set if the request gave the id.
	Named bool
	Cells []Given
}

type sentRow struct {
	ID     uuid.UUID `json:"Id"`
	Values entitywire.Values
}

// Read parses values, in the order of their fields. Its error is for unknown keys.
func (v *View) Read(values entitywire.Values) ([]Given, *fault.Error) { return v.ReadFor(nil, values) }

// ReadFor is Read for one row of a table or, with nil, for the record.
func (v *View) ReadFor(table *field.Field, values entitywire.Values) ([]Given, *fault.Error) {
	var unknown fault.List
	given := v.read(table, values, "", &unknown)
	return given, unknown.Fault()
}

func (v *View) read(table *field.Field, values entitywire.Values, path string, unknown *fault.List) []Given {
	fields := v.Fields
	if table != nil {
		fields = table.Rows.Fields
	}
	given := make([]Given, 0, min(len(values), len(fields)))
	for _, f := range fields {
		raw, sent := values[v.KeyOf(f)]
		if !sent || v.KeyOf(f) == "" {
			continue
		}
		g := Given{Field: f}
		switch {
		case f.Rows != nil:
			g.Rows, g.Problem = v.readRows(f, raw, unknown)
		case f.ReadOnly && f.OfModule():
			g.Problem = field.ErrReadOnly.Msgf("%s changes only through the routes of its %s.", f.Label(), v.Family.Noun)
		case f.Via != "":
			g.Problem = field.ErrReadOnly.Msgf("%s lists other records. Set their %s instead.", f.Label(), f.Via)
		default:
			g.Value, g.Problem = f.Parse(raw)
		}
		given = append(given, g)
	}
	if len(given) < len(values) {
		for _, key := range slices.Sorted(maps.Keys(values)) {
			if f := v.Find(v.prefix(table) + key); (f == nil || f.Type == "" || f.Owner != table) && !v.outlived(v.prefix(table)+key) {
				unknown.Add(v.Unknown(v.prefix(table) + key).At(path + key))
			}
		}
	}
	return given
}

// outlived reports whether the view's build has a field that is gone since. The build does not
// use it, or it could not have gone, but its structs still send the zero value.
func (v *View) outlived(path string) bool {
	return v.names != nil && v.names.Entities[v.Key].Fields[path].ID != "" && !v.hides(v.names.Entities[v.Key].Fields[path].ID)
}

func (v *View) hides(fieldID string) bool {
	f := v.ColumnByID(fieldID)
	return f != nil && !v.Sees(f)
}

func (v *View) readRows(f *field.Field, raw []byte, unknown *fault.List) ([]GivenRow, *fault.Error) {
	var sent []sentRow
	if problem := strictjson.Decode(raw, &sent); problem != nil {
		return nil, field.ErrType.Msgf("%s must be a list of {Id, Values}, where Id is optional. %s", f.Label(), problem.Problems[0].Message)
	}
	if len(sent) > field.MaxRows {
		return nil, field.ErrRows.Msgf("%s may have %d rows at most.", f.Label(), field.MaxRows)
	}
	rows := make([]GivenRow, len(sent))
	for i, row := range sent {
		if rows[i].Named = row.ID != uuid.Nil; !rows[i].Named {
			row.ID = uuid.Must(uuid.NewV7())
		}
		rows[i].ID, rows[i].Cells = value.OfID(row.ID), v.read(f, row.Values, fmt.Sprintf("%s[%d].", v.KeyOf(f), i), unknown)
	}
	return rows, nil
}

// EachValue calls visit for every given value that could be read, those of rows included.
func EachValue(given []Given, visit func(Path, Given)) {
	for _, g := range given {
		if g.Problem == nil && g.Field.Rows == nil {
			visit(Path{Field: g.Field}, g)
		}
		for i, row := range g.Rows {
			EachValue(row.Cells, func(_ Path, cell Given) { visit(Path{g.Field, i, cell.Field}, cell) })
		}
	}
}

// Assignment says how given values are put into a row.
type Assignment struct {
	// Fresh is set if the record is new, so that even a value equal to the default is the writer's own.
	Fresh bool
	// RowsByPlace makes a row with no id the one that is at its place now.
	RowsByPlace bool
	Report      Report
}

// Assign writes given values. A table gets exactly the given rows: one whose id it has keeps the
// values that are left out. Writing another value takes a field over from the effect that set it.
func (a Assignment) Assign(shape *field.Shape, row Row, given []Given) {
	for _, g := range given {
		v := g.Value
		if g.Problem != nil {
			a.Report(Path{Field: g.Field}, g.Problem.Clone())
			continue
		} else if g.Field.Rows != nil {
			v = a.rows(g, row[g.Field.Slot].Rows())
		}
		if a.Fresh || v != row[g.Field.Slot] {
			shape.SetOwned(row, g.Field, false)
		}
		row[g.Field.Slot] = v
	}
}

func (a Assignment) rows(g Given, old [][]value.Value) value.Value {
	byID, rows := rowsByID(old), make([][]value.Value, len(g.Rows))
	for i, given := range g.Rows {
		rows[i] = slices.Clone(byID[given.ID])
		if a.RowsByPlace && !given.Named && i < len(old) && !slices.ContainsFunc(g.Rows, func(r GivenRow) bool { return r.ID == old[i][SlotID] }) {
			rows[i] = old[i]
		}
		cells := Assignment{Fresh: rows[i] == nil, Report: func(p Path, problem *fault.Error) { a.Report(Path{g.Field, i, p.Field}, problem) }}
		if cells.Fresh {
			rows[i] = g.Field.Rows.Blank(given.ID)
		}
		cells.Assign(g.Field.Rows, rows[i], given.Cells)
	}
	return value.OfRows(rows)
}

func rowsByID(rows [][]value.Value) map[value.Value][]value.Value {
	byID := make(map[value.Value][]value.Value, len(rows))
	for _, row := range rows {
		byID[row[SlotID]] = row
	}
	return byID
}
