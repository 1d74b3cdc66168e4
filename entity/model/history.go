package model

import (
	"bytes"
	"fmt"

	"encoding/json/jsontext"
	"encoding/json/v2"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// LogPrefix starts the kind of a record's entries in the change log. The kind of save follows.
const LogPrefix = "record."

// logged calls visit for each column that history holds.
func (d *Definition) logged(visit func(*field.Field)) {
	visit(d.Columns[SlotArchivedAt])
	for _, f := range d.Fields {
		if !f.IsResponsibility() {
			visit(f)
		}
	}
}

// Diff writes the detail of a change: {"FIELD ID": [old, new]}. Either row may be nil.
func (d *Definition) Diff(before, after Row) []byte {
	detail := append(make([]byte, 0, 256), '{')
	d.logged(func(f *field.Field) {
		var was, is value.Value
		if before != nil {
			was = before[f.Slot]
		}
		if after != nil {
			is = after[f.Slot]
		}
		if was != is {
			detail = d.stored.AppendValue(append(AppendName(Separate(detail), f.ID), '['), f, was)
			detail = append(d.stored.AppendValue(append(detail, ','), f, is), ']')
		}
	})
	return append(detail, '}')
}

// eachChange reads a detail, and calls visit for each change to a field that still exists.
func (d *Definition) eachChange(detail []byte, visit func(f *field.Field, was, is jsontext.Value)) error {
	var diff map[string][2]jsontext.Value
	if err := json.Unmarshal(detail, &diff); err != nil {
		return fmt.Errorf("read an entry of a record's history: %w", err)
	}
	d.logged(func(f *field.Field) {
		if pair, changed := diff[f.ID]; changed {
			visit(f, pair[0], pair[1])
		}
	})
	return nil
}

// Changes reads a detail by the view's keys. Values keep the type that they had then.
func (v *View) Changes(detail []byte) (map[string]entitywire.FieldChange, error) {
	changes := map[string]entitywire.FieldChange{}
	return changes, v.eachChange(detail, func(f *field.Field, was, is jsontext.Value) {
		// A table may have changed only in what is hidden.
		if change := (entitywire.FieldChange{Old: v.rekey(f, was), New: v.rekey(f, is)}); v.KeyOf(f) != "" && !bytes.Equal(change.Old, change.New) {
			changes[v.KeyOf(f)] = change
		}
	})
}

// loggedRows reads the rows that Diff wrote.
func loggedRows(raw []byte) (rows []sentRow) {
	_ = json.Unmarshal(raw, &rows) // A table never changes its type, so they are rows.
	return rows
}

// rekey turns the field ids in a table's rows into the view's keys.
func (v *View) rekey(f *field.Field, raw jsontext.Value) jsontext.Value {
	if f.Rows == nil {
		return raw
	}
	rows := loggedRows(raw)
	for i, row := range rows {
		rows[i].Values = entitywire.Values{}
		for _, cell := range f.Rows.Fields {
			if logged, ok := row.Values[cell.ID]; ok && v.KeyOf(cell) != "" {
				rows[i].Values[v.KeyOf(cell)] = logged
			}
		}
	}
	raw, _ = json.Marshal(rows, json.Deterministic(true)) // It holds only what was just read.
	return raw
}

// Undo gives the row the values that it had before a change.
func (d *Definition) Undo(row Row, detail []byte) error {
	return d.eachChange(detail, func(f *field.Field, was, _ jsontext.Value) { restore(row, f, was) })
}

// restore leaves a value empty if the field has since taken a type that cannot hold it.
func restore(row Row, f *field.Field, raw jsontext.Value) {
	if f.Rows != nil {
		var rows [][]value.Value
		for _, logged := range loggedRows(raw) {
			cells := make(Row, len(f.Rows.Columns))
			cells[SlotID] = value.OfID(logged.ID)
			for _, cell := range f.Rows.Fields {
				restore(cells, cell, logged.Values[cell.ID])
			}
			rows = append(rows, cells)
		}
		row[f.Slot] = value.OfRows(rows)
		return
	}
	row[f.Slot] = f.Recall(raw)
	for _, part := range f.Parts {
		if part.Derive != nil {
			row[part.Slot] = part.Derive(row[f.Slot])
		}
	}
}
