package transfer

import (
	"cmp"
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"encoding/json/jsontext"
	"encoding/json/v2"

	"github.com/google/uuid"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/entity/query"
	"github.com/purlin/purlin/entity/save"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/sdk/wire/transferwire"
	"github.com/purlin/purlin/transfer/sheet"
	"github.com/purlin/purlin/transfer/spelling"
)

// ErrRow reports a row that is wrong as a whole.
var ErrRow = fault.Refused("import.row.invalid", "A row has a cell with no header, holds totals, repeats an earlier row's key, or is of a record that cannot be made.")

var null = []byte("null")

// draft is a row whose cells have been read. What an empty cell means depends on whether its record exists.
type draft struct {
	row    entry
	id     uuid.UUID
	key    value.Value
	values entitywire.Values
	// empty holds the fields whose cells are, and parts the given parts of each Money and Address.
	empty    []*field.Field
	parts    map[*field.Field]entitywire.Values
	archived bool
	problems fault.List
}

func (im *importer) draft(ctx context.Context, call *op.Call, rows []entry) ([]draft, error) {
	for _, c := range im.used {
		if err := im.lookUp(ctx, call, c, rows); err != nil {
			return nil, err
		}
	}
	drafts, ids, keys := make([]draft, len(rows)), map[uuid.UUID]bool{}, map[value.Value]bool{}
	for i, row := range rows {
		d := &drafts[i]
		d.row, d.values = row, make(entitywire.Values, len(im.used))
		if problem := cmp.Or(im.strayCell(row), im.totals(row)); problem != nil {
			d.problems.Add(problem)
			continue
		}
		for _, c := range im.used {
			d.problems.Add(im.take(d, c, im.table.Cell(row.Row, c.place)))
		}
		if d.problems.Fault() == nil {
			d.problems.Add(im.checkKeys(d, ids, keys))
		}
	}
	return drafts, nil
}

// strayCell refuses a value with no header. It often comes of a separator in a cell, which has shifted the others.
func (im *importer) strayCell(row entry) *fault.Error {
	for i, cell := range row.Cells {
		if (i >= len(im.columns) || im.columns[i].field == nil && !im.columns[i].skipped) && !cell.IsBlank() {
			return ErrRow.Msgf("The row has %s in column %s, which has no header. A cell that holds the separator must stand in quotes.",
				fault.Quote(cell.Text), sheet.ColumnName(i))
		}
	}
	return nil
}

var totalLabel = regexp.MustCompile(`(?i)^\s*(grand ?total|totals?|sum|summe|gesamt(summe|ergebnis)?|total général|totale|totaal|suma|soma)\s*:?\s*$`)

// totals refuses a last row that has such a word, and otherwise just numbers.
func (im *importer) totals(row entry) *fault.Error {
	if row.index != im.table.Rows-1 || row.index == 0 || im.table.Format == transferwire.JSONLines {
		return nil
	}
	labels, numbers := 0, 0
	for i, cell := range row.Cells[:min(len(row.Cells), len(im.columns))] {
		switch readings, _ := spelling.Number(strings.TrimSpace(cell.Text)); {
		case totalLabel.MatchString(cell.Text):
			labels++
		case readings.Valid() != 0 && (im.columns[i].field == nil || im.columns[i].family() == spelling.Separators):
			numbers++
		}
	}
	if labels != 1 || numbers == 0 || labels+numbers < sheet.Filled(row.Cells) {
		return nil
	}
	return ErrRow.Msgf("The row looks like the totals of the others. If it is a record, put it above another row.")
}

func (im *importer) take(d *draft, c *column, cell sheet.Cell) *fault.Error {
	f := c.field
	encoded, code, err := null, field.ErrType, error(nil)
	switch isEmpty := cell.Kind != sheet.Null && c.textOf(cell) == "" && (cell.Kind != sheet.Verbatim || f.Type != entitywire.JSON); {
	case cell.Kind == sheet.Broken:
		return code.Msgf("%s %s.", f.Label(), cell.Text).At(c.Field)
	case cell.Kind == sheet.Absent, isEmpty && im.req.SkipEmpty, f.Type == "" && cell.IsBlank():
		return nil
	case isEmpty && c.part == nil:
		d.empty = append(d.empty, f)
		return nil
	case isEmpty, cell.Kind == sheet.Null:
	case f.Slot == model.SlotArchivedAt:
		d.archived = true
		return nil
	case c.points(cell):
		code = field.ErrReference
		encoded, err = im.pointer(c, c.textOf(cell))
	default:
		encoded, err = im.convert(c, cell)
	}
	if err != nil {
		return code.Msgf("%s is %s, which %v.", f.Label(), fault.Quote(c.textOf(cell)), err).At(c.Field)
	} else if encoded == nil {
		return nil
	}
	return im.put(d, c, encoded)
}

func (im *importer) put(d *draft, c *column, encoded []byte) (problem *fault.Error) {
	f := c.field
	if c == im.match || f.Slot == model.SlotID {
		var v value.Value
		if v, problem = f.Parse(encoded); problem != nil {
			return problem.At(c.Field)
		} else if f.Slot == model.SlotID {
			d.id = v.UUID()
		}
		if c == im.match {
			d.key = v
		}
	}
	switch {
	case f.Type == "", f.Computed != "":
	case c.part != nil:
		d.partsOf(f)[c.part.Key] = encoded
	case f.Type == entitywire.Money && encoded[0] == '{': // An amount alone keeps the currency of its record.
		parts := d.partsOf(f)
		_ = json.Unmarshal(encoded, &parts) // It is a well-formed object.
	case f.Rows != nil:
		d.values[c.key] = withoutComputed(im.view, f, encoded)
	default:
		d.values[c.key] = encoded
	}
	return nil
}

func (d *draft) partsOf(f *field.Field) entitywire.Values {
	if d.parts == nil {
		d.parts = map[*field.Field]entitywire.Values{}
	}
	if d.parts[f] == nil {
		d.parts[f] = entitywire.Values{}
	}
	return d.parts[f]
}

// withoutComputed takes out of a table's rows what the host works out.
func withoutComputed(view *model.View, table *field.Field, encoded []byte) []byte {
	var rows []struct {
		ID     jsontext.Value `json:"Id,omitzero"`
		Values entitywire.Values
	}
	computed := slices.DeleteFunc(slices.Clone(table.Rows.Fields), func(f *field.Field) bool { return f.Computed == "" })
	if len(computed) == 0 || json.Unmarshal(encoded, &rows, json.RejectUnknownMembers(true)) != nil {
		return encoded
	}
	for _, row := range rows {
		for _, f := range computed {
			delete(row.Values, view.KeyOf(f))
		}
	}
	encoded, _ = json.Marshal(rows) // It has just been read.
	return encoded
}

// checkKeys refuses a row that cannot be matched, or is of the same record as an earlier one.
func (im *importer) checkKeys(d *draft, ids map[uuid.UUID]bool, keys map[value.Value]bool) *fault.Error {
	switch m := im.match; {
	case m != nil && d.key.IsNull() && m.field.Type != "" && m.field.Series == nil:
		return field.ErrRequired.Msgf("Each row needs its %s, to be matched by.", m.field.Label()).At(m.Field)
	case keys[d.key]:
		return repeated([]*column{m}, ErrRow)
	case ids[d.id]:
		return ErrRow.Msgf("An earlier row has this Id.").At("Id")
	}
	for _, r := range im.repeats {
		if r.has(d.row.index) {
			return repeated(r.columns, r.code)
		}
	}
	if d.id != uuid.Nil {
		ids[d.id] = true
	}
	if !d.key.IsNull() {
		keys[d.key] = true
	}
	return nil
}

// valuesFor gives what is saved to a new record or, if old is not nil, to that one. An empty cell leaves a new
// record its default, so it clears nothing that a first run of the same file would have made.
func (d *draft) valuesFor(view *model.View, old model.Row) entitywire.Values {
	if d.parts == nil && (old == nil || d.empty == nil) {
		return d.values
	}
	values := maps.Clone(d.values)
	for _, f := range d.empty {
		if old != nil && !field.IsBlank(old[f.Slot]) && old[f.Slot] != f.Initial && f.Series == nil && !f.IsResponsibility() && !view.IsOwned(old, f) {
			values[view.KeyOf(f)] = null
		}
	}
	for f, given := range d.parts {
		parts := entitywire.Values{}
		if old != nil && !old[f.Slot].IsNull() {
			_ = json.Unmarshal([]byte(old[f.Slot].Text()), &parts) // The host wrote it.
		}
		maps.Copy(parts, given)
		maps.DeleteFunc(parts, func(_ string, part jsontext.Value) bool { return string(part) == "null" })
		if len(parts) > 0 || old != nil && old[f.Slot] != f.Initial {
			values[view.KeyOf(f)], _ = json.Marshal(parts, json.Deterministic(true)) // Each part is well-formed.
		}
	}
	return values
}

// request gives a mutation for every draft, also a refused one, so that the journal has the outcome of each row.
func (im *importer) request(call *op.Call, drafts []draft) save.Request {
	if im.match == nil {
		return save.Request{Mutations: im.mutations(drafts, nil)}
	}
	return save.Request{Exclusive: []*model.Definition{im.view.Definition}, Plan: func(ctx context.Context, db pg.Querier) ([]*save.Mutation, error) {
		f, keys, matches := im.match.field, pg.NewArray(len(drafts)), make(map[value.Value]model.Row, len(drafts))
		needed := map[*field.Field]bool{}
		for _, d := range drafts {
			if d.problems.Fault() == nil && !d.key.IsNull() {
				keys.Add(d.key)
			}
			for _, f := range slices.AppendSeq(slices.Clip(d.empty), maps.Keys(d.parts)) {
				needed[f] = true
			}
		}
		if owned := im.view.Owned(); owned != nil {
			needed[owned] = true
		}
		err := query.Matches(ctx, db, call, im.view, f, keys, slices.Collect(maps.Keys(needed)), func(row model.Row) { matches[row[f.Slot]] = row })
		return im.mutations(drafts, matches), err
	}}
}

func (im *importer) mutations(drafts []draft, matches map[value.Value]model.Row) []*save.Mutation {
	all, mutations := make([]save.Mutation, len(drafts)), make([]*save.Mutation, len(drafts))
	matched := map[uuid.UUID]bool{}
	for _, row := range matches {
		matched[row.ID()] = true
	}
	for i := range drafts {
		d, m := &drafts[i], &all[i]
		m.Kind, m.View, mutations[i] = entitywire.SaveCreate, im.view, m
		switch old := matches[d.key]; {
		case d.problems.Fault() != nil:
			m.Refusal = d.problems.Fault()
		case old != nil:
			m.Kind, m.ID, m.Values, m.Match = entitywire.SaveUpdate, old.ID(), d.valuesFor(im.view, old), save.Duplicate(im.view, im.match.field)
		case !d.key.IsNull() && im.match.field.Slot == model.SlotNumber:
			m.Refusal = ErrRow.Msgf("No record has this Number. Leave it empty for a new one.").At(im.match.Field)
		case d.archived:
			m.Refusal = ErrRow.Msgf("The row is of an archived record. To make it an active one, leave out the column ArchivedAt.").At("ArchivedAt")
		case matched[d.id]:
			m.Refusal = save.ErrDuplicate.Msgf("Another record has this id.").At("Id")
		default:
			m.ID, m.Values = d.id, d.valuesFor(im.view, nil)
		}
	}
	return mutations
}
